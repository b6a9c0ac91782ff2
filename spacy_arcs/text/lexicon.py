"""Lemmas from outside the treebank: a list of words, and a table of their forms."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from .characters import plain_spelling
from .edits import Edit, number_distinct
from .private import is_private


class LexiconEntry(NamedTuple):
    """A line of a lexicon. A word that is listed without forms has no `form`."""

    form: str
    lemma: str
    upos: str  # blank for any


class Lexicon:
    def __init__(self) -> None:
        # The words of each UPOS, one to a line: a long list loads far quicker as one string.
        self.words: dict[str, str] = {}
        self.forms: list[tuple[str, str, Edit]] = []  # with their UPOS

    def __bool__(self) -> bool:
        return bool(self.words)

    def add(self, entries: Iterable[LexiconEntry]) -> None:
        """Take in all but private strings. A form's new lemmas replace its old ones."""
        words: defaultdict[str, set[str]] = defaultdict(set)
        forms: dict[tuple[str, str, Edit], None] = {}  # a set that keeps its order
        for entry in entries:
            form, lemma = plain_spelling(entry.form), plain_spelling(entry.lemma)
            if is_private(form) or is_private(lemma):
                continue
            words[entry.upos].add(lemma)
            if form:
                forms[form, entry.upos, Edit.between(form, lemma)] = None
        for upos, new in sorted(words.items()):
            new.update(self.words.get(upos, "").splitlines())
            self.words[upos] = "\n".join(sorted(new, key=_plainest_first))
        replaced = {(form, upos) for form, upos, _ in forms}
        self.forms = [*forms, *(old for old in self.forms if old[:2] not in replaced)]

    def to_data(self) -> dict[str, Any]:
        edit_numbers = number_distinct(edit for _, _, edit in self.forms)
        return {
            "words": self.words,
            "edits": [list(edit) for edit in edit_numbers],
            "forms": [form for form, _, _ in self.forms],
            "upos_of": [upos for _, upos, _ in self.forms],
            "edit_of": [edit_numbers[edit] for _, _, edit in self.forms],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Lexicon":
        lexicon = cls()
        lexicon.words = dict(data["words"])
        edits = [Edit(*fields) for fields in data["edits"]]
        edit_of = [edits[number] for number in data["edit_of"]]
        lexicon.forms = list(zip(data["forms"], data["upos_of"], edit_of, strict=True))
        return lexicon


def _plainest_first(word: str) -> tuple[str, str]:
    """Sort alphabetically, with "polish" before "Polish" and "POLISH"."""
    return word.lower(), word.swapcase()
