"""The change that turns a form into its lemma."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

from .characters import lower_word

LONGEST_COMPARED = 100  # beyond that a "word" is noise, and comparing two takes quadratic time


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

    def without_case(self) -> "Edit":
        """Return what the edit does apart from changing the case."""
        old_start, new_start, old_end, new_end = map(lower_word, self[1:])
        if old_start == new_start:
            old_start = new_start = ""
        while old_end and new_end.startswith(old_end[0]):
            old_end, new_end = old_end[1:], new_end[1:]
        return Edit(False, old_start, new_start, old_end, new_end)


def number_distinct(values: Iterable[Any], start: int = 0) -> dict[Any, int]:
    """Number the different values in the order of their first appearance."""
    return {value: number for number, value in enumerate(dict.fromkeys(values), start)}
