"""What a treebank shows of its language's spelling: abbreviations, clitics and contractions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .characters import HAN, HANGUL, UNSPACED, lower, plain_spelling, read_characters
from .marks import INNER_MARKS, NUMBER_AND_LETTERS
from .private import is_private
from .segmenter import TOKEN, WORD, SplitText

# A word that has a mark of its own at one end: "etc.", "Yahoo!", "l'" or "'em".
_MARKED_WORD = re.compile(r"(?P<before>\w(?:[\w./'-]*\w)?)[.!']|'(?P<after>\w+)")
# A word keeps its mark unless it is more than so many times as common without it.
_BARE_RATIO = 4
# A clitic must follow so many different words, or be cut off so many times.
_FEWEST_HOSTS, _FEWEST_USES = 3, 20
# Words may be cut by their look if the treebank cuts this share of those that it has just once.
_OPEN_SHARE = 0.02
# A word opens sentences if it follows this share of the stops, and this many of them.
_OPENER_SHARE, _FEWEST_OPENINGS = 0.003, 5


@dataclass(frozen=True)
class Spellings:
    """Every field is saved. Format 1 had none of them, and gets the defaults."""

    # Words that keep a mark, as `word_key` gives them. With None, the classifier is asked.
    marked_words: list[str] | None = None
    # Whether a capital keeps a stop after it, as an initial.
    has_initials: bool = True
    # Whether ".." is two tokens.
    parts_two_stops: bool = False
    # Endings that are cut from any word, such as "'s", each with its label, TOKEN or WORD.
    clitics: dict[str, int] = field(default_factory=dict)
    # The letters after which a lone apostrophe is a WORD, as the "s" of "owls'".
    possessive_letters: str = ""
    # Runs of letters that are several words, in lower case: the text and label of each word.
    contractions: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    # Whether the classifier may cut other runs of letters, as for the enclitics of Spanish.
    cuts_words: bool = True
    # Letters that are cut from a number, such as "km", in lower case, each with its label. With
    # None, the classifier is asked.
    units: dict[str, int] | None = None
    # The marks of `INNER_MARKS` that the treebank keeps in its words.
    inner_marks: str = ""
    # Words that often begin a sentence, in lower case.
    openers: list[str] = field(default_factory=list)
    # Whether the classifier has learned a script with no spaces.
    knows_unspaced: bool = True

    def __post_init__(self) -> None:
        # Compiled code trusts that there is a label for each character.
        for spelling, words in self.contractions.items():
            if "".join(form for form, _ in words) != spelling or not all(form for form, _ in words):
                raise ValueError(f"the contraction {spelling!r} is not spelt by its words")


class _Word(NamedTuple):
    form: str
    label: int
    touches: bool  # whether it follows the word before with no space


def word_key(word: str) -> str:
    """Write every digit as 0, so that the ordinal "12." of Danish stands for "47." too."""
    return re.sub(r"\d", "0", word)


def count_unspaced(text: str) -> int:
    """Count the characters of scripts that put no spaces between words."""
    kinds = read_characters(text).kinds
    return int(((kinds >= HAN) & (kinds <= UNSPACED) & (kinds != HANGUL)).sum())


def learn_spellings(texts: Sequence[SplitText]) -> Spellings:
    words = [word for text in texts for word in _read_words(text)]
    all_text = " ".join(text for text, _ in texts)
    contractions, cuts_words = _find_contractions(words)
    return Spellings(
        marked_words=_find_marked_words(words),
        has_initials=_has_initials(words),
        parts_two_stops=_parts_two_stops(words),
        clitics=_find_clitics(words),
        possessive_letters=_find_possessive_letters(words),
        contractions=contractions,
        cuts_words=cuts_words,
        units=_find_units(words),
        inner_marks=_find_inner_marks(words, all_text),
        openers=_find_openers(words),
        knows_unspaced=count_unspaced(all_text) > len(all_text) / 10,
    )


def _read_words(split_text: SplitText) -> Iterator[_Word]:
    text, spans = split_text
    last_stop = -1
    for start, stop, label in spans:
        yield _Word(plain_spelling(text[start:stop]), label, start == last_stop)
        last_stop = stop


def _find_marked_words(words: list[_Word]) -> list[str]:
    """List the words that keep their mark, in each case that is not an ordinary word."""
    counts = Counter(word_key(word.form) for word in words)
    # Treebanks part an abbreviation from a stop that ends the sentence, so that is no evidence
    # against it. Only numbers are judged by such stops, since most of them have no mark at all.
    before_stop = Counter(word_key(x.form) for x, after in pairwise(words) if after.form == ".")
    marked = set()
    for form, count in counts.items():
        match = _MARKED_WORD.fullmatch(form)
        if match is None or is_private(form):
            continue
        stem = match["before"] or match["after"]
        if stem.isdigit():
            if form.endswith(".") and count > before_stop[stem]:
                marked.add(form)
        elif form.startswith("'"):
            # Before a capital, the mark is more likely to open a quotation.
            if form.islower() and count * _BARE_RATIO >= counts[stem]:
                marked.add(form)
        elif form.endswith("."):
            if count * _BARE_RATIO >= counts[stem] - min(before_stop[stem], count * _BARE_RATIO):
                marked.add(form)
                cases = form.lower(), form.capitalize(), form.upper()
                marked.update(x for x in cases if len(stem) > 1 and not counts[x[:-1]])
        elif count > 1 and count * _BARE_RATIO >= counts[stem]:
            marked.update([form, form.capitalize(), form.upper()])
    return sorted(marked)


def _has_initials(words: list[_Word]) -> bool:
    """Say yes, unless the treebank often parts a capital from its stop and never joins them."""
    parted = sum(
        len(x.form) == 1 and x.form.isupper() and y.form == "." for x, y in pairwise(words)
    )
    joined = any(len(x.form) == 2 and x.form.isupper() and x.form[1] == "." for x in words)
    return joined or parted < _FEWEST_USES


def _parts_two_stops(words: list[_Word]) -> bool:
    parted = sum(x.form == y.form == "." and y.touches for x, y in pairwise(words))
    return parted > sum(word.form == ".." for word in words)


def _find_clitics(words: list[_Word]) -> dict[str, int]:
    hosts = defaultdict(set)
    labels = defaultdict(list)
    for host, word in pairwise(words):
        is_ending = re.fullmatch(r"[^\W\d]?'[^\W\d]+", word.form)
        if is_ending and word.touches and host.form.isalpha():
            hosts[lower(word.form)].add(host.form)
            labels[lower(word.form)].append(word.label)
    forms = [lower(word.form) for word in words if "'" in word.form]
    clitics = {}
    for ending in sorted(hosts):
        uncut = sum(form.endswith(ending) and form != ending for form in forms)
        is_common = len(hosts[ending]) >= _FEWEST_HOSTS or len(labels[ending]) >= _FEWEST_USES
        if is_common and len(labels[ending]) > uncut:
            clitics[ending] = max((TOKEN, WORD), key=labels[ending].count)
    return clitics


def _find_possessive_letters(words: list[_Word]) -> str:
    votes: Counter[str] = Counter()
    for host, word in pairwise(words):
        if word.form == "'" and word.touches and host.form[-1:].isalpha():
            votes[lower(host.form[-1])] += 1 if word.label == WORD else -1
    return "".join(sorted(letter for letter, vote in votes.items() if vote > 1))


def _find_contractions(words: list[_Word]) -> tuple[dict[str, list[tuple[str, int]]], bool]:
    """Find the runs of letters that are mostly cut, and say whether unseen ones will be too."""
    runs: list[list[tuple[str, int]]] = []
    in_run = False
    for word in words:
        has_letters = word.form[:1].isalpha() and not count_unspaced(word.form[0])
        if has_letters and in_run and word.touches:
            runs[-1].append((lower(word.form), word.label))
        elif has_letters:
            runs.append([(lower(word.form), TOKEN)])
        in_run = has_letters and word.form[-1] not in ".'-"
    ways: dict[str, Counter] = defaultdict(Counter)
    for run in runs:
        spelling = "".join(form for form, _ in run)
        if "'" not in spelling:
            ways[spelling][tuple(run)] += 1

    contractions = {}
    rare = {}
    for spelling, counts in ways.items():
        ((commonest, count),) = counts.most_common(1)
        if counts.total() == 1:
            rare[spelling] = [form for form, _ in commonest]
        elif len(commonest) > 1 and count > counts.total() / 2 and spelling.isalpha():
            contractions[spelling] = list(commonest)
    return contractions, _cuts_new_words(rare)


def _cuts_new_words(rare: dict[str, list[str]]) -> bool:
    """Judge by the words of the runs that were seen once, since new runs will be like them."""
    cut = [words for words in rare.values() if len(words) > 1]
    if len(cut) > _OPEN_SHARE * len(rare):
        return True
    # A rarer ending counts if it is mostly cut off, as the Latin "que" is and the English "s" not.
    return any(
        count >= _FEWEST_HOSTS and count > sum(run.endswith(ending) for run in rare) / 2
        for ending, count in Counter(words[-1] for words in cut).most_common(10)
    )


def _find_units(words: list[_Word]) -> dict[str, int]:
    labels = defaultdict(list)
    for number, word in pairwise(words):
        if word.touches and number.form[-1:].isdigit() and word.form.isalpha():
            labels[lower(word.form)].append(word.label)
    matches = (NUMBER_AND_LETTERS.fullmatch(word.form) for word in words)
    uncut = Counter(lower(match[1]) for match in matches if match)
    return {
        unit: max((TOKEN, WORD), key=labels[unit].count)
        for unit in sorted(labels)
        if len(labels[unit]) > uncut[unit]
    }


def _find_inner_marks(words: list[_Word], text: str) -> str:
    forms = " ".join(word.form for word in words if not is_private(word.form))
    return "".join(
        mark
        for mark, pattern in INNER_MARKS.items()
        if len(re.findall(pattern, forms)) > len(re.findall(pattern, text)) / 2
    )


def _find_openers(words: list[_Word]) -> list[str]:
    counts = Counter(lower(word.form) for last, word in pairwise(words) if last.form == ".")
    fewest = max(_FEWEST_OPENINGS, _OPENER_SHARE * counts.total())
    return sorted(form for form, count in counts.items() if count >= fewest and form.isalpha())
