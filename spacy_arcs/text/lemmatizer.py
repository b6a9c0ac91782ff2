"""Lemmas from a word's spelling and its predicted tags.

A word that training saw gets the lemma that it had. Any other is edited like the known words with
the same tags and the longest ending in common.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

from .characters import lower, plain_spelling

_MOST_VOTERS = 24
_LONGEST_ENDING = 12
_LONGEST_EDITED = 100  # beyond that a "word" is a URL or noise, and comparing is slow

Tags = tuple[str, ...]  # UPOS first


class Edit(NamedTuple):
    """Change the case, then replace the beginning and the ending. Both must fit."""

    lowers: bool
    old_start: str
    new_start: str
    old_end: str
    new_end: str

    @classmethod
    @lru_cache(maxsize=2**17)
    def between(cls, form: str, lemma: str) -> "Edit":
        lowers = lemma == lower(lemma)
        form = lower(form) if lowers else form
        if form == lemma:
            return cls(lowers, "", "", "", "")
        i = j = size = 0
        if len(form) <= _LONGEST_EDITED:
            i, j, size = SequenceMatcher(None, form, lemma, False).find_longest_match()
        return cls(lowers, form[:i], lemma[:j], form[i + size :], lemma[j + size :])

    def apply(self, form: str) -> str:
        """The lemma, or "" if the edit does not fit."""
        lowers, old_start, new_start, old_end, new_end = self
        form = lower(form) if lowers else form
        stop = len(form) - len(old_end)
        if stop < len(old_start) or not (form.endswith(old_end) and form.startswith(old_start)):
            return ""
        return (new_start + form[len(old_start) : stop] + new_end).strip()


class Lemmatizer:
    def __init__(self) -> None:
        # How often each form with each set of tags had each edit.
        self._counts: dict[tuple[str, Tags, Edit], int] = {}
        self._most_loaded = 0
        self._index: _Index | None = None

    def __bool__(self) -> bool:
        return bool(self._counts)

    def learn(self, words: Iterable[tuple[str, Tags, str, int]]) -> None:
        """Count each (form, tags, lemma, count).

        What is counted since loading outvotes what was loaded, so that fine-tuning can correct it.
        """
        for form, tags, lemma, count in words:
            form = plain_spelling(form)
            entry = form, tags, Edit.between(form, lemma)
            self._counts[entry] = max(self._counts.get(entry, 0), self._most_loaded) + count
            self._index = None

    def lemmatize(self, form: str, tags: Tags) -> str:
        if self._index is None:
            self._index = _Index(self._counts)
        return self._index.lemmatize(plain_spelling(form), tags)

    def to_data(self) -> dict[str, Any]:
        """Columns of plain data, which compress well."""
        entries = sorted(self._counts, key=lambda entry: (entry[1], entry[2], entry[0]))
        tags = {value: i for i, value in enumerate(dict.fromkeys(entry[1] for entry in entries))}
        edits = {value: i for i, value in enumerate(dict.fromkeys(entry[2] for entry in entries))}
        return {
            "tags": [list(value) for value in tags],
            "edits": [list(value) for value in edits],
            "forms": [entry[0] for entry in entries],
            "tags_of": [tags[entry[1]] for entry in entries],
            "edit_of": [edits[entry[2]] for entry in entries],
            "counts": [self._counts[entry] for entry in entries],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Lemmatizer":
        lemmatizer = cls()
        tags, edits = [tuple(x) for x in data["tags"]], [Edit(*x) for x in data["edits"]]
        columns = map(tags.__getitem__, data["tags_of"]), map(edits.__getitem__, data["edit_of"])
        entries = zip(data["forms"], *columns, strict=True)
        lemmatizer._counts = dict(zip(entries, data["counts"], strict=True))
        lemmatizer._most_loaded = max(data["counts"], default=0)
        return lemmatizer


class _Index:
    """The known words in groups: by all their tags, and by UPOS alone."""

    def __init__(self, counts: dict[tuple[str, Tags, Edit], int]) -> None:
        self._edits: dict[Tags, dict[str, Edit]] = defaultdict(dict)
        for form, tags, edit in sorted(counts, key=lambda entry: (counts[entry], entry)):
            self._edits[tags][form] = self._edits[tags[:1]][form] = edit
        self._endings: dict[tuple[Tags, bool], tuple[list[str], list[Edit]]] = {}
        self._votes: dict[tuple[Tags, bool, str], list[Edit]] = {}

    def lemmatize(self, form: str, tags: Tags) -> str:
        lowered = lower(form)
        for group in tags, tags[:1]:
            edits = self._edits[group]
            for spelling in form, lowered, lowered.capitalize():
                if spelling in edits and (lemma := edits[spelling].apply(spelling)):
                    return lemma
        for group in tags, tags[:1]:
            for edit in self._edits_by_ending(group, form != lowered, lowered):
                if lemma := edit.apply(form):
                    return lemma
        return form

    def _edits_by_ending(self, group: Tags, has_capital: bool, lowered: str) -> Iterable[Edit]:
        """The edits of ever less similar words, the commonest first."""
        if (group, has_capital) not in self._endings:
            known = self._edits[group].items()
            pairs = sorted((lower(f)[::-1], e) for f, e in known if (f != lower(f)) == has_capital)
            self._endings[group, has_capital] = [p[0] for p in pairs], [p[1] for p in pairs]
        words, edits = self._endings[group, has_capital]
        backwards = lowered[: -_LONGEST_ENDING - 1 : -1]
        place = bisect_left(words, backwards)
        before, after = (
            words[place - 1] if place else "",
            words[place] if place < len(words) else "",
        )
        for size in range(len(backwards), -1, -1):
            ending = backwards[:size]
            if before.startswith(ending) or after.startswith(ending):
                key = group, has_capital, ending
                if key not in self._votes:
                    first, stop = (
                        bisect_left(words, ending),
                        bisect_left(words, ending + "\U0010ffff"),
                    )
                    voters = edits[first : stop : (stop - first) // _MOST_VOTERS + 1]
                    self._votes[key] = sorted(dict.fromkeys(voters), key=voters.count, reverse=True)
                yield from self._votes[key]
