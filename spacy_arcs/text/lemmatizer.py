"""Lemmas from a word's spelling and its predicted tags.

A form that training saw with the same tags gets the lemma that it had. Any other is edited like
the known forms with the same tags and ending, with a strong preference for an edit that gives a
known word. An address, a URL or a phone number is never learned, and is its own lemma.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ..arrays import Bools, Ints
from ..trees import NONE
from .characters import lower_word, plain_spelling
from .edits import Edit, number_distinct
from .hashing import distinct
from .lemma_index import NO_CHANGE, LemmaIndex
from .lemma_tables import ANY_UPOS, BY_UPOS, NO_GROUP, CodePoints, KnownForms, KnownWords, Votes
from .lexicon import Lexicon, LexiconEntry
from .private import is_private

_NAME = "PROPN"
_MOST_INFLECTED_NAMES = 0.1  # if a smaller share of the names change, no new name does
_MOST, _NEARLY_ALL = 0.75, 0.975  # shares of the forms with a capital whose lemma has none
_LONGEST_ACRONYM = 4

TagTuple = tuple[str, ...]  # UPOS first


def marks_typo(feats: str) -> bool:
    """Say whether a word is misspelt or cut in two, so that its lemma is another word's."""
    return "Typo=Yes" in feats.split("|")


class Lemmatizer:
    def __init__(self) -> None:
        # How often each form with each set of tags had each edit.
        self._counts: dict[tuple[str, TagTuple, Edit], int] = {}
        self._most_loaded = 0
        self._lexicon = Lexicon()

    def __bool__(self) -> bool:
        return bool(self._counts)

    def learn(self, words: Iterable[tuple[str, TagTuple, str, int]]) -> None:
        """Count each (form, tags, lemma, count).

        What is counted since loading outvotes what was loaded, so that fine-tuning can correct it.
        """
        for form, tags, lemma, count in words:
            form = plain_spelling(form)
            if is_private(form) or is_private(lemma):
                continue
            entry = form, tags, Edit.between(form, lemma)
            self._counts[entry] = max(self._counts.get(entry, 0), self._most_loaded) + count
        self.__dict__.pop("_index", None)

    def add_lexicon(self, entries: Iterable[LexiconEntry]) -> None:
        self._lexicon.add(entries)
        self.__dict__.pop("_index", None)

    def clean(self) -> None:
        """Bring a format-1 table to what `learn` would now make of its words.

        Those tables took in typos and private strings, and lowered a final "Σ" to "σ".
        """
        counts: Counter[tuple[str, TagTuple, Edit]] = Counter()
        for (form, tags, edit), count in self._counts.items():
            lemma = edit.apply(form)
            if not (is_private(form) or is_private(lemma) or marks_typo(tags[-1])):
                counts[form, tags, Edit.between(form, lemma) if "Σ" in form else edit] += count
        self._counts = dict(counts)
        self.__dict__.pop("_index", None)

    def groups(self, tags: Sequence[TagTuple]) -> Ints:
        """Number these sets of tags for `lemmatize`. The numbers hold until more is learned."""
        return self._index.groups_of(tags)

    def lemmatize(self, forms: Iterable[str], groups: Ints) -> list[str]:
        index = self._index
        words = [x if x.isascii() and x.isalnum() else plain_spelling(x) for x in forms]
        found = index.compiled.look_up(words, groups)
        lemmas = []
        for i, (form, edit, known_word) in enumerate(found.tolist()):
            if form != NONE:
                lemmas.append(index.lemmas[form])
                continue
            lemma = word = words[i]
            if edit != NONE:
                lemma = index.edits[edit].apply(word)
                if not word.islower():
                    lemma = index.choose_case(word, lemma, edit, known_word, groups[i])
            lemmas.append(word if lemma != word and is_private(word) else lemma)
        return lemmas

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self._counts, self._lexicon)

    def to_data(self) -> dict[str, Any]:
        """Return columns of plain data, which compress well."""
        entries = sorted((tags, edit, form) for form, tags, edit in self._counts)
        tag_numbers = number_distinct(tags for tags, _, _ in entries)
        edit_numbers = number_distinct(edit for _, edit, _ in entries)
        data: dict[str, Any] = {
            "tags": [list(tags) for tags in tag_numbers],
            "edits": [list(edit) for edit in edit_numbers],
            "forms": [form for _, _, form in entries],
            "tags_of": [tag_numbers[tags] for tags, _, _ in entries],
            "edit_of": [edit_numbers[edit] for _, edit, _ in entries],
            "counts": [self._counts[form, tags, edit] for tags, edit, form in entries],
        }
        if self._lexicon:
            data["lexicon"] = self._lexicon.to_data()
        return data

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Lemmatizer":
        lemmatizer = cls()
        tags = [tuple(values) for values in data["tags"]]
        edits = [Edit(*fields) for fields in data["edits"]]
        tags_of = [tags[number] for number in data["tags_of"]]
        edit_of = [edits[number] for number in data["edit_of"]]
        entries = zip(data["forms"], tags_of, edit_of, strict=True)
        lemmatizer._counts = dict(zip(entries, data["counts"], strict=True))
        lemmatizer._most_loaded = max(data["counts"], default=0)
        if "lexicon" in data:
            lemmatizer._lexicon = Lexicon.from_data(data["lexicon"])
        return lemmatizer


class _Index:
    """The counts and the lexicon as they are arranged for look-up."""

    def __init__(self, counts: dict[tuple[str, TagTuple, Edit], int], lexicon: Lexicon) -> None:
        # Sorting twice gives the commonest first, and ties in an order that saving does not change.
        entries = sorted(sorted(counts, reverse=True), key=counts.__getitem__, reverse=True)
        forms, tags, edits = zip(*entries, *lexicon.forms, strict=True)
        n_learned = len(entries)
        lemmas = self.lemmas = list(map(Edit.apply, edits, forms))

        # A group is a UPOS, or a whole set of tags.
        tag_sets = sorted(set(tags[:n_learned]))
        all_upos = ["", *(its_tags[0] for its_tags in tag_sets), *lexicon.words]
        self.groups = number_distinct([*all_upos, *tag_sets], start=ANY_UPOS)
        self.name_upos = self.groups.get(_NAME, NONE)
        levels = {
            its_tags: (self.groups[its_tags], self.groups[its_tags[0]]) for its_tags in tag_sets
        }
        levels |= {upos: (NO_GROUP, self.groups[upos]) for upos in lexicon.words}
        groups = np.fromiter(chain.from_iterable(map(levels.__getitem__, tags)), np.int64)
        groups = groups.reshape(-1, 2)
        # Which of their tags the known words have, the fullest first.
        self.patterns = sorted({tuple(map(bool, x)) for x in tag_sets}, reverse=True)

        # The case of a lemma is settled apart from its letters.
        caseless = {edit: edit.without_case() for edit in dict.fromkeys(edits)}
        numbers = number_distinct([Edit(False, "", "", "", ""), *caseless.values()], NO_CHANGE)
        self.edits = list(numbers)
        number_of = {edit: numbers[plain] for edit, plain in caseless.items()}
        edit_of = np.fromiter(map(number_of.__getitem__, edits), np.int64)

        self.words = lemmas[:n_learned]
        word_upos = [groups[:n_learned, BY_UPOS]]
        for upos, lines in lexicon.words.items():
            self.words += lines.split("\n")
            word_upos.append(np.full(lines.count("\n") + 1, self.groups[upos]))
        self.word_upos = np.concatenate(word_upos)

        spellings = CodePoints.of(forms)
        known = KnownForms.of(spellings, groups, edit_of)
        self.compiled = LemmaIndex(
            known,
            KnownWords.of(CodePoints.of(self.words), self.word_upos, n_learned),
            self._count_votes(spellings, groups[:n_learned], edit_of[:n_learned]),
            CodePoints.of([affix for edit in self.edits for affix in edit[1:]]),
            self._find_rare(known.exact_hashes[:n_learned], edit_of[:n_learned]),
            NONE
            if self._names_inflect(groups[:n_learned], edit_of[:n_learned])
            else self.name_upos,
        )
        with_capital = known.cases[:n_learned].nonzero()[0]
        lowers = [edits[form].lowers for form in with_capital.tolist()]
        self.lowering = self._share_lowered(groups[with_capital], lowers)

    def _count_votes(self, forms: CodePoints, groups: Ints, edit_of: Ints) -> Votes:
        removed = np.array([len(edit.old_end) for edit in self.edits])
        added = np.array([len(edit.new_end) for edit in self.edits])
        # Spelling out an abbreviation, such as "M" for "Marcus", says nothing of other forms.
        sizes = np.diff(forms.bounds[: len(groups) + 1])
        is_abbreviation = (removed[edit_of] == 0) & (added[edit_of] > sizes)
        voters = np.where(is_abbreviation[:, None], NO_GROUP, groups)
        return Votes.of(forms, voters, edit_of, removed)

    def _find_rare(self, form_hashes: Ints, edit_of: Ints) -> Bools:
        firsts, _ = distinct(form_hashes ^ edit_of.astype(np.uint64))
        return np.bincount(edit_of[firsts], minlength=len(self.edits)) < 2

    def _names_inflect(self, groups: Ints, edit_of: Ints) -> bool:
        edits = edit_of[groups[:, BY_UPOS] == self.name_upos]
        return bool(np.sum(edits != NO_CHANGE) > _MOST_INFLECTED_NAMES * len(edits))

    def _share_lowered(self, groups: Ints, lowers: list[bool]) -> list[float]:
        """Find for each group the share of its forms with a capital whose lemma has none.

        A set of tags has the share of its UPOS as one more vote, and a UPOS has that of all words.
        """
        size = len(self.groups) + 1
        totals = np.bincount(groups.ravel(), minlength=size) + 1
        lowered = np.bincount(groups.ravel(), np.repeat(lowers, 2), size)
        is_common = groups[:, BY_UPOS] != self.name_upos
        shares = (lowered + np.compress(is_common, lowers).sum() / max(is_common.sum(), 1)) / totals
        for tags, group in self.groups.items():
            if isinstance(tags, tuple):
                shares[group] = (lowered[group] + shares[self.groups[tags[0]]]) / totals[group]
        shares[NO_GROUP] = 0
        return shares.tolist()

    def groups_of(self, tags: Sequence[TagTuple]) -> Ints:
        """Find a group for each pattern: a word learned without some tag fits any value of it."""
        groups = np.full((len(tags), 2, len(self.patterns)), NO_GROUP, np.int64)
        for row, its_tags in enumerate(tags):
            seen = [
                tuple(tag if has else "" for tag, has in zip(its_tags, pattern, strict=True))
                for pattern in self.patterns
            ]
            levels: list[Sequence[TagTuple | str]] = [seen, [x[0] for x in seen]]
            for level, keys in enumerate(levels):
                numbers = [self.groups.get(key, NO_GROUP) for key in dict.fromkeys(keys)]
                groups[row, level, : len(numbers)] = numbers
        return groups

    def choose_case(self, form: str, lemma: str, edit: int, word: int, groups: Ints) -> str:
        """Settle the capitals of an edited form, given what the look-up found, and its groups."""
        lowered = lower_word(lemma)
        if lowered == lemma and lower_word(form) == form:
            return lemma
        tags, upos = groups[:, 0].tolist()
        lowering = self.lowering[tags or upos]
        if self.lowering[upos] > _NEARLY_ALL and upos != self.name_upos:
            return lowered
        is_capitals = form.isupper()
        if len(form) == 1 or not (is_capitals or form[1:].islower()):
            return lemma  # a symbol, or a spelling such as "mRNA"
        its_upos = NONE if word == NONE else self.word_upos[word]
        is_common_word = its_upos in (upos, ANY_UPOS) and upos != self.name_upos
        if is_capitals and len(form) <= _LONGEST_ACRONYM and not is_common_word:
            return form if self.edits[edit].old_end.islower() else lemma
        if is_common_word and lowering < 1 - _MOST:
            return lemma.capitalize()  # these tags keep a capital, even on an ordinary word
        if is_common_word or its_upos == self.name_upos != NONE:
            return self.words[word]
        if lowering > _MOST:
            return lowered
        return lemma if is_capitals else lemma.capitalize()
