"""Cutting each chunk of a text, the run between two spaces, with no regard to its neighbours.

A chunk is read from left to right as marks, clitics and *cores*. `("Coca-Cola's")` has the one core
`Coca-Cola`. Nothing but a core's own characters decides how it is cut, so a name has the same
tokens in any sentence, and within any punctuation.

Labels are bytes here, one for each character, so that those of neighbours are quick to join.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Ints
from . import characters, marks
from .characters import lower, plain_spelling, read_characters
from .protected import protect, protected_spans
from .segmenter import (
    INSIDE,
    TOKEN,
    UNDECIDED,
    UNDECIDED_BYTE,
    WORD,
    Segmenter,
    SplitText,
    train_segmenter,
)
from .spellings import Spellings, count_unspaced, learn_spellings, word_key

MOST_REMEMBERED = 200_000  # chunks
LONGEST_REMEMBERED = 80  # in characters
_LONGEST_ABBREVIATION = 24

_BYTES = {label: bytes([label]) for label in (INSIDE, TOKEN, WORD)}
_TOKEN, _INSIDE = _BYTES[TOKEN], _BYTES[INSIDE]
_LABELS_OF_WORD = re.compile(b"." + _INSIDE + b"*")
_FIRST_WORD = re.compile(r"[^\W_]*")
_WORD_ENDS = frozenset(".!+#")
_CLOSERS = frozenset(".!?%)]}'\"»*_`™®")
_DOMAINS = ("com", "net", "org")


class Cutter:
    """This labels text by a treebank's spellings, and asks its classifier what they leave open."""

    def __init__(self, segmenter: Segmenter, spellings: Spellings) -> None:
        self.segmenter = segmenter
        self.spellings = spellings
        self._marked_words = frozenset(spellings.marked_words or ())
        self._openers = frozenset(spellings.openers)
        self._clitic = marks.clitic_pattern(spellings.clitics)
        self._core = marks.core_pattern(self._clitic, spellings.inner_marks)
        self._remembered: dict[str, bytes] = {}

    def label(self, text: str) -> Ints:
        """Make the `labels` of `Segmenter.split`, with one item to spare.

        UNDECIDED is left only in scripts with no spaces, and after a space that a word may hold.
        """
        recall = self._remembered.get
        labels = [recall(chunk) or self._remember(chunk) for chunk in text.split(" ")]
        return np.frombuffer(bytearray(_TOKEN.join(labels) + _TOKEN), np.int8)

    def needs_context(self, text: str) -> bool:
        """Say whether a text has a script with no spaces, which the classifier must see whole."""
        return self.spellings.knows_unspaced and not text.isascii() and count_unspaced(text) > 0

    def find_words(self, chunk: str) -> list[bytes]:
        """Return the labels of each word of a chunk, if neither it nor its spaces need context."""
        labels = self._cut_chunk(chunk)
        if not chunk.isascii():
            is_mark = read_characters(chunk).kinds == characters.MARK
            labels = np.where(is_mark, np.int8(INSIDE), np.frombuffer(labels, np.int8)).tobytes()
        return _LABELS_OF_WORD.findall(labels)

    def find_cores(self, split_text: SplitText) -> Iterator[SplitText]:
        """Yield each core of a training text that the classifier has a say in, with its words."""
        text, words = split_text
        word_labels = {start: label for start, _, label in words}
        for chunk in re.finditer(r"\S+", text):
            if protected_spans(chunk[0]) or self.needs_context(chunk[0]):
                continue
            for core in self._core.finditer(chunk[0].replace("’", "'")):
                start, length = chunk.start() + core.start(), len(core[0])
                if not self._stays_whole(core[0]) and UNDECIDED in self._settle(core[0]):
                    cuts = [i for i in range(1, length) if start + i in word_labels]
                    labels = [TOKEN, *(word_labels[start + i] for i in cuts)]
                    yield core[0], list(zip([0, *cuts], [*cuts, length], labels, strict=True))

    def _remember(self, spaced: str) -> bytes:
        """Label a run between two plain spaces, which may hold other whitespace."""
        if spaced.isprintable():
            labels = self._cut_chunk(spaced)
        else:
            labels = _TOKEN.join(map(self._cut_chunk, re.split(r"\s", spaced)))
        if len(spaced) <= LONGEST_REMEMBERED:
            if len(self._remembered) >= MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[spaced] = labels
        return labels

    def _cut_chunk(self, chunk: str) -> bytes:
        if not chunk:
            return b""
        if chunk.isascii():
            labels = self._cut_plain(chunk)
        elif self.needs_context(chunk):
            return protect(chunk)[:-1].tobytes()
        else:
            labels = self._cut_respelled(chunk)
        if self.segmenter.joins_spaces and not protected_spans(chunk):
            return UNDECIDED_BYTE + labels[1:]
        return labels

    def _cut_respelled(self, chunk: str) -> bytes:
        """Cut a chunk as if its quotes were straight and its accents composed."""
        plain = plain_spelling(chunk)
        plain_labels = self._cut_plain(plain)
        if len(plain) == len(chunk):
            return plain_labels
        begins_glyph = read_characters(chunk).kinds != characters.MARK
        begins_plain_glyph = read_characters(plain).kinds != characters.MARK
        if begins_glyph.sum() != begins_plain_glyph.sum():
            return self._cut_plain(chunk)
        labels = np.full(len(chunk), INSIDE, np.int8)
        labels[begins_glyph] = np.frombuffer(plain_labels, np.int8)[begins_plain_glyph]
        labels[0] = TOKEN
        return labels.tobytes()

    def _cut_plain(self, chunk: str) -> bytes:
        """Cut a chunk at its URLs, addresses and emoji, and then cut what lies between them."""
        # Most chunks are letters, with a comma or a stop at most, and need no search.
        if chunk.isalpha():
            return self._classify(chunk)
        if chunk[-1] in ",." and chunk[:-1].isalpha():
            return self._cut_core(chunk[:-1], chunk[-1]).ljust(len(chunk), _TOKEN)
        labels = bytearray()
        for start, stop in sorted(protected_spans(chunk), key=lambda span: (span[0], -span[1])):
            if start >= len(labels):
                self._cut_up_to(chunk, start, labels)
                labels += _whole(stop - start)
            elif stop > len(labels):
                labels += _INSIDE * (stop - len(labels))
        self._cut_up_to(chunk, len(chunk), labels)
        return bytes(labels)

    def _cut_up_to(self, chunk: str, stop: int, labels: bytearray) -> None:
        """Extend `labels` over the marks, clitics and cores that lie before `stop`."""
        while (start := len(labels)) < stop:
            before = chunk[start - 1 : start]
            follows_word = before.isalnum() or (before in _WORD_ENDS and labels[-1] == INSIDE)
            # After an opening mark, the same apostrophe begins a quotation: ('D-Day').
            may_be_clitic = follows_word or (before in _CLOSERS and _has_letter(chunk, start))
            if may_be_clitic and (clitic := self._clitic.match(chunk, start, stop)):
                label = self.spellings.clitics.get(lower(clitic[0]), TOKEN)
                labels += _whole(len(clitic[0]), label if follows_word else TOKEN)
            elif tag := marks.PREFIXED_WORD.match(chunk, start, stop):
                labels += _whole(len(tag[0]))
            elif chunk[start] == "'":
                labels += self._cut_apostrophe(chunk, start, stop)
            elif not marks.LEADING_STOP.match(chunk, start, stop) and (
                mark := marks.MARK.match(chunk, start, stop)
            ):
                is_parted = mark[0] == ".." and self.spellings.parts_two_stops
                labels += _TOKEN if is_parted else _whole(len(mark[0]))
            elif core := self._core.match(chunk, start, stop):
                labels += self._cut_core(core[0], chunk[core.end() : min(core.end() + 4, stop)])
            else:
                labels += _TOKEN

    def _cut_apostrophe(self, chunk: str, start: int, stop: int) -> bytes:
        """Label the token that begins with an apostrophe: a quote, a possessive, or as in "'em"."""
        if chunk.startswith("''", start, stop):
            return _TOKEN if self._clitic.match(chunk, start + 1, stop) else _whole(2)
        core = self._core.match(chunk, start + 1, stop)
        if core and self._is_marked_word("'" + core[0]) and not chunk.startswith("'", core.end()):
            return _whole(1 + len(core[0]))
        is_possessive = start > 0 and lower(chunk[start - 1]) in self.spellings.possessive_letters
        return _whole(1, WORD if is_possessive and chunk[0] != "'" else TOKEN)

    def _cut_core(self, core: str, after: str) -> bytes:
        """Label a core, and the first of the few characters `after` it if that is its own mark."""
        labels = b""
        if "." in core:
            *earlier, core = self._part_at_stops(core)
            labels = b"".join(self._cut_before_stop(word) for word in earlier)
        # Just three stops are an ellipsis, and none of them is the word's.
        is_ellipsis = after.startswith("...") and after != "...."
        if after.startswith(".") and not is_ellipsis:
            keeps_mark = self._ends_in_abbreviation(core)
        else:
            has_mark = after.startswith(("!", "'")) and not self._clitic.match(after)
            keeps_mark = has_mark and self._is_marked_word(core + after[0])
        if keeps_mark and self._is_marked_word(core + after[0]):
            return labels + _whole(len(core) + 1)
        return labels + self._cut_word(core) + (_INSIDE if keeps_mark else b"")

    def _cut_before_stop(self, word: str) -> bytes:
        return self._cut_word(word) + (_INSIDE if self._ends_in_abbreviation(word) else _TOKEN)

    def _part_at_stops(self, core: str) -> list[str]:
        """Split a core at each stop that lacks its space, as in "ended.The" or "Mr.Hale"."""
        if self._is_abbreviation(core):
            return [core]
        first, *parts = core.split(".")
        words = [[first]]
        for part in parts:
            # No abbreviation has more parts than this, and the work must not grow with the core.
            if self._lacks_space(".".join(words[-1][-6:]), part):
                words.append([])
            words[-1].append(part)
        return [".".join(word) for word in words]

    def _lacks_space(self, before: str, after: str) -> bool:
        """Say whether the stop between these two ends a word, unlike that of "Node.js"."""
        match = _FIRST_WORD.match(after)
        word = match[0] if match else ""
        is_decimal = before[-1:].isdigit() and word[:1].isdigit()
        if not before or is_decimal or lower(word) in _DOMAINS:
            return False
        is_capitalized = word.isalpha() and word.istitle() and len(word) > 1
        if self._ends_in_abbreviation(before):
            if len(before.rpartition(".")[2]) == 1 and before.isupper():  # "S.Ct" and "F.2d"
                return is_capitalized and not self._is_abbreviation(f"{before}.{word}")
            return is_capitalized or word.isdigit()
        # Two small letters may be a country's domain, and a capital after a digit is in a code.
        may_open = len(word) > 2 or word == "i" or (word.istitle() and not before[-1].isdigit())
        if may_open and lower(word) in self._openers and len(before) > 1:
            return True
        if word.isdigit():  # a footnote's number
            return len(after) <= 3 and len(before) > 3 and before.isalpha() and before[1:].islower()
        # A longer chain, such as "java.util.List", is a name.
        return is_capitalized and ("." not in before or before[-1].isdigit())

    def _ends_in_abbreviation(self, word: str) -> bool:
        """Say whether a stop after this word belongs to it, as in "Inc." and "ex-Gov."."""
        if self._is_abbreviation(word):
            return True
        if word.isalpha():
            return False
        ending = word[-_LONGEST_ABBREVIATION:]
        last = marks.LAST_LETTERS.search(ending)
        # The letters at the end of "Jay-Z" or "1st" are no abbreviation.
        if last is None or last.start() == 0 or len(last[0]) == 1:
            return False
        if ending[last.start() - 1].isdigit() and "." not in last[0]:
            return False
        return self._is_abbreviation(last[0])

    def _is_abbreviation(self, stem: str) -> bool:
        """Say whether this, with a stop, is a known abbreviation, an initial, or like "Ph.D."."""
        if len(stem) > _LONGEST_ABBREVIATION:
            return False
        if self._is_marked_word(stem + "."):
            return True
        if len(stem) == 1:
            # "I" is more often a word or a number: "So do I." and "Elizabeth I."
            return self.spellings.has_initials and stem.isupper() and stem != "I"
        if "." not in stem:
            return False
        parts = stem.replace(".-", ".").split(".")
        if not all(part.isalpha() for part in parts):
            return False
        if all(len(part) == 1 for part in parts):
            return True
        # In "Paul.I", a sentence lacks its space.
        has_initial = any(len(part) == 1 and part != "I" for part in parts)
        return has_initial and all(part.istitle() and len(part) <= 4 for part in parts)

    def _is_marked_word(self, word: str) -> bool:
        if self.spellings.marked_words is not None:
            return (word if word[:-1].isalpha() else word_key(word)) in self._marked_words
        # Format 1 has only the hashes of its words, and weights that were learned in context.
        if not self.segmenter.knows(word):
            return False
        sentence = f"{word} a"
        return bool(self.segmenter.split(sentence, protect(sentence))[0, 1] >= len(word))

    def _cut_word(self, word: str) -> bytes:
        """Cut a core that has no more marks to lose."""
        labels = self._classify(word)
        if labels.count(INSIDE) == len(word) - 1:
            return labels
        agreed = bytearray(labels + _TOKEN)
        links = [link.start() for link in re.finditer(r"[-/]|\+(?=\w)", word)]
        for link in links:
            if 0 < link < len(word) - 1 and not self._clings(word, agreed, link):
                agreed[link + 1] = agreed[link]
        # Each part of a compound is cut as it would be alone, so "AT&T-owned" holds "AT&T".
        recut = bytearray()
        for link in links:
            if agreed[link] == agreed[link + 1] == TOKEN:
                recut += self._classify(word[len(recut) : link]) + _TOKEN
        return bytes(recut + self._classify(word[len(recut) :]) if recut else agreed[:-1])

    def _clings(self, word: str, labels: bytearray, link: int) -> bool:
        """Say whether a hyphen or slash is at one end of a known word, such as the French "-il"."""
        if (labels[link] == INSIDE) == (labels[link + 1] == INSIDE):
            return False
        start, stop = link, link + 1
        while labels[start] == INSIDE and link - start < _LONGEST_ABBREVIATION:
            start -= 1
        while labels[stop] == INSIDE and stop - link < _LONGEST_ABBREVIATION:
            stop += 1
        return self.segmenter.knows(word[start:stop])

    def _classify(self, word: str) -> bytes:
        if not word:
            return b""
        contraction = self.spellings.contractions.get(lower(word))
        # A few capitals are more likely an acronym.
        if contraction and not (word.isupper() and word.isalpha() and len(word) <= 3):
            return b"".join(_whole(len(form), label) for form, label in contraction)
        if self._stays_whole(word):
            return _whole(len(word))
        settled = self._settle(word)
        if UNDECIDED not in settled:
            return bytes(settled)
        labels = np.array(settled, np.int8)
        self.segmenter.decide(word, labels)
        # What is left lies inside a glyph.
        return labels.tobytes().replace(UNDECIDED_BYTE, _INSIDE)

    def _stays_whole(self, word: str) -> bool:
        if self.spellings.cuts_words or not word.isalpha():
            return False
        return word.isascii() or marks.LETTER_RUN.fullmatch(word) is not None

    def _settle(self, word: str) -> list[int]:
        # A small treebank may have too few words like "don't" to show that "n't" is a clitic.
        may_hold_clitic = "'" in word and not self.spellings.clitics
        labels = marks.settle_by_shape(word, self.spellings.cuts_words or may_hold_clitic)
        if self.spellings.units is not None:
            for match in marks.NUMBER_AND_LETTERS.finditer(word):
                if labels[match.start(1)] == UNDECIDED:
                    labels[match.start(1)] = self.spellings.units.get(lower(match[1]), INSIDE)
        return labels


def train_cutter(texts: Sequence[SplitText]) -> Cutter:
    """Learn from texts, each with its words as `Segmenter.split` should return them."""
    spellings = learn_spellings(texts)
    find_cores = Cutter(Segmenter.untrained(), spellings).find_cores
    return Cutter(train_segmenter(texts, find_cores, whole=spellings.knows_unspaced), spellings)


def _has_letter(chunk: str, stop: int) -> bool:
    """Say whether a letter or a digit lies shortly before `stop`."""
    return any(character.isalnum() for character in chunk[max(0, stop - 6) : stop])


def _whole(length: int, label: int = TOKEN) -> bytes:
    """Label one word of this length."""
    return _BYTES[label].ljust(length, _INSIDE)
