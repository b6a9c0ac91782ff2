"""Lemmas from a word's spelling and its predicted tags.

A word that training saw gets the lemma that it had. Any other is edited like the known words with
the same tags and the longest ending in common. An address, a URL or a phone number is never
learned, and is its own lemma.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints
from ..trees import NONE
from .characters import lower_word, plain_spelling
from .lemma_index import LemmaIndex
from .private import is_private

LONGEST_COMPARED = 100  # beyond that a "word" is noise, and comparing two takes quadratic time

TagTuple = tuple[str, ...]  # UPOS first


def marks_typo(feats: str) -> bool:
    """Say whether a word is misspelt or cut in two, so that its lemma is another word's."""
    return "Typo=Yes" in feats.split("|")


class Edit(NamedTuple):
    """Change the case, then replace the beginning and the ending."""

    lowers: bool
    old_start: str
    new_start: str
    old_end: str
    new_end: str

    @classmethod
    @lru_cache(maxsize=2**17)
    def between(cls, form: str, lemma: str) -> "Edit":
        """Find the edit that keeps the longest stretch that the form and the lemma share.

        From "Gemacht" to "machen", it lowers the case, drops "ge", and replaces "t" with "en".
        """
        lowers = lemma == lower_word(lemma)
        form = lower_word(form) if lowers else form
        if form == lemma:
            return cls(lowers, "", "", "", "")
        i = j = size = 0
        if max(len(form), len(lemma)) <= LONGEST_COMPARED:
            i, j, size = SequenceMatcher(a=form, b=lemma, autojunk=False).find_longest_match()
        return cls(lowers, form[:i], lemma[:j], form[i + size :], lemma[j + size :])

    def apply(self, form: str) -> str:
        stem = form[len(self.old_start) : len(form) - len(self.old_end)]
        lemma = (self.new_start + stem + self.new_end).strip()
        return lower_word(lemma) if self.lowers else lemma


class Lemmatizer:
    def __init__(self) -> None:
        # How often each form with each set of tags had each edit.
        self._counts: dict[tuple[str, TagTuple, Edit], int] = {}
        self._most_loaded = 0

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
        known, edits = index.compiled.look_up(words, groups)
        lemmas = index.lemmas[np.maximum(known, 0)].tolist()
        unknown = (known == NONE).nonzero()[0]
        for i, edit in zip(unknown.tolist(), edits[unknown].tolist(), strict=True):
            lemma = word = words[i]
            if edit != NONE:
                lemma = index.edits[edit].apply(word)
            lemmas[i] = word if lemma != word and is_private(word) else lemma
        return lemmas

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self._counts)

    def to_data(self) -> dict[str, Any]:
        """Return columns of plain data, which compress well."""
        entries = sorted((tags, edit, form) for form, tags, edit in self._counts)
        tag_numbers = _number(tags for tags, _, _ in entries)
        edit_numbers = _number(edit for _, edit, _ in entries)
        return {
            "tags": [list(tags) for tags in tag_numbers],
            "edits": [list(edit) for edit in edit_numbers],
            "forms": [form for _, _, form in entries],
            "tags_of": [tag_numbers[tags] for tags, _, _ in entries],
            "edit_of": [edit_numbers[edit] for _, edit, _ in entries],
            "counts": [self._counts[form, tags, edit] for tags, edit, form in entries],
        }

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
        return lemmatizer


def _number(values: Iterable[Any], start: int = 0) -> dict[Any, int]:
    """Number the different values in the order of their first appearance."""
    return {value: number for number, value in enumerate(dict.fromkeys(values), start)}


class _Index:
    """The counts as they are arranged for look-up, with the commonest entries first."""

    def __init__(self, counts: dict[tuple[str, TagTuple, Edit], int]) -> None:
        entries = sorted(counts, key=lambda entry: (counts[entry], entry), reverse=True)
        forms, tags, edits = zip(*entries, strict=True)
        self.lemmas = np.array([*map(Edit.apply, edits, forms)], object)
        self.edits = sorted(set(edits))
        # A group is a whole set of tags or a UPOS alone. The number 0 is for any that is unknown.
        self.groups = _number(sorted(set(tags) | {x[:1] for x in tags}), start=1)
        # Which of their tags the known words have, the fullest first.
        self.patterns = sorted({tuple(map(bool, x)) for x in set(tags)}, reverse=True)
        edit_numbers = _number(self.edits)
        self.compiled = LemmaIndex(
            forms,
            np.array([(self.groups[x], self.groups[x[:1]]) for x in tags]),
            np.array([edit_numbers[edit] for edit in edits]),
            [affix for edit in self.edits for affix in (edit.old_start, edit.old_end)],
            np.array([(x.lowers, len((x.new_start + x.new_end).strip())) for x in self.edits]),
        )

    def groups_of(self, tags: Sequence[TagTuple]) -> Ints:
        """Find a group for each pattern: a word learned without some tag fits any value of it."""
        groups = np.empty((len(tags), 2, len(self.patterns)), np.int64)
        for column, pattern in enumerate(self.patterns):
            for row, its_tags in enumerate(tags):
                seen = tuple(tag if has else "" for tag, has in zip(its_tags, pattern, strict=True))
                groups[row, :, column] = self.groups.get(seen, 0), self.groups.get(seen[:1], 0)
        return groups
