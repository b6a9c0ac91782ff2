"""Keeping the sent_ids of one output valid and unique, whatever its inputs are."""

import re
import sqlite3
from collections.abc import Collection, Iterable
from urllib.parse import quote

from ..treebank.sentence import Sentence, comment_key
from ..unicode import normalize

_UNFIT_FOR_SENT_ID = re.compile(r"[\s%/]")
# Beside CoNLL-U, whose own ids are often bare numbers, the sentences of text get this prefix.
_TEXT_PREFIX = "text-"
_FROM_TEXT = re.compile(rf"{_TEXT_PREFIX}\d+(-rank\d+)?")
_FROM_RECORD = re.compile(r".*-p\d+-s\d+(-rank\d+)?")


class SeenIds:
    """A set of ids. It spills to a temporary file, so that memory stays flat on any corpus."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, owner) WITHOUT ROWID")
        for name in ids:
            self.add(name)

    def add(self, name: str, owner: int = 0) -> bool:
        """Add an id, and return whether it is new."""
        statement = "INSERT OR IGNORE INTO ids VALUES (?, ?)"
        return self._database.execute(statement, (name, owner)).rowcount == 1

    def owner_of(self, name: str) -> int:
        """Return the number that was given when the id was first added."""
        return self._database.execute("SELECT owner FROM ids WHERE id = ?", [name]).fetchone()[0]

    def close(self) -> None:
        self._database.close()


def id_stem(record_id: object) -> str:
    """Make the part of a sent_id that stands for a JSON Lines record."""
    name = normalize("NFC", str(record_id))
    return _UNFIT_FOR_SENT_ID.sub(lambda match: quote(match[0], safe=""), name)


def text_prefix(formats: Collection[str]) -> str:
    """Return what precedes the number of a sentence of text, among inputs of these formats."""
    return _TEXT_PREFIX if "conllu" in formats else ""


def rename_if_taken(
    sentence: Sentence, file_number: int, formats: Collection[str], seen: SeenIds
) -> None:
    """Add "-file2" or the like to a sent_id that another input has, or could be given."""
    old = new = sentence.metadata().get("sent_id", "")
    if not old:
        return
    has_text = "text" in formats or "lines" in formats
    if (has_text and _FROM_TEXT.fullmatch(old)) or (
        "jsonl" in formats and _FROM_RECORD.fullmatch(old)
    ):
        new += f"-file{file_number}"
    while not seen.add(new, file_number) and seen.owner_of(new) != file_number:
        new += f"-file{file_number}"
    if new != old:
        _rename(sentence, new)


def number_sentences(sentences: list[Sentence], nameless: list[int]) -> None:
    """Name each nameless sentence by its number, with a prefix if another has taken such a name."""
    taken = set()
    if 0 < len(nameless) < len(sentences):
        taken = {sentence.metadata().get("sent_id") for sentence in sentences}
    prefix = ""
    while taken and any(f"{prefix}{index + 1}" in taken for index in nameless):
        prefix += _TEXT_PREFIX
    for index in nameless:
        name_sentence(sentences[index], f"{prefix}{index + 1}")


def name_sentence(sentence: Sentence, name: str) -> None:
    """Give a sent_id to a sentence whose last comment is its text."""
    sentence.comments.insert(-1, f"# sent_id = {name}")


def _rename(sentence: Sentence, name: str) -> None:
    sentence.comments = [
        f"# sent_id = {name}" if comment_key(line) == "sent_id" else line
        for line in sentence.comments
    ]
