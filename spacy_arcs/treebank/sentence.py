"""A CoNLL-U sentence, kept as the strings that were read so that it writes back unchanged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ..trees import NONE

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMN_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
EMPTY = "_"
CONFIDENCE = "ArcConfidence"  # a key in MISC
# The comments of one of a sentence's k best trees.
RANK_COMMENT = re.compile(r"# (rank|probability) = ((?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e-[0-9]+)?)$")
# The comments that say what an annotator should look at.
REVIEW_COMMENT = re.compile(r"# (certainty|doubtful_words) = [0-9. ]+$")
# It opens the list of the columns that a parser has copied from its input.
COPIED_COMMENT = "# not_predicted = "

Row = list[str]

_METADATA = re.compile(
    r"#\s*(text|sent_id|newdoc|newpar)(?:(?<=new...)(?:\s.*)?|\s*=\s*(.*))", re.S
)


class Token(NamedTuple):
    """A stretch of the text. For a multiword token `row` is the range line; else it is the word."""

    row: Row
    words: list[Row]

    def is_spelled_by_words(self) -> bool:
        """Say so of "don't" (do, n't) and of any single word, but not of "du" (de, le)."""
        return "".join(word[FORM] for word in self.words) == self.row[FORM]


class Plus(NamedTuple):
    """What a sentence of CoNLL-U Plus has beyond the standard columns."""

    columns: Sequence[str]  # all of the file's, in its order
    values: dict[str, dict[str, str]]  # by a row's ID, then by the column's name


@dataclass(slots=True)
class Sentence:
    comments: list[str]
    rows: list[Row]  # words, range lines and empty nodes, in file order
    source: str = ""  # where it was read, for messages
    line: int = 0
    plus: Plus | None = None
    has_entities: bool = False  # whether `NER=` is to be read, with an unmarked word outside

    @classmethod
    def from_text(cls, block: str) -> "Sentence":
        """Undo `to_text`. This checks nothing: use `read_sentences` for outside data."""
        lines = block.rstrip("\n").split("\n")
        comments = [line for line in lines if line[0] == "#"]
        return cls(comments, [line.split("\t") for line in lines[len(comments) :]])

    def to_text(self) -> str:
        return "\n".join([*self.comments, *map("\t".join, self.rows), "\n"])

    def has_only_words(self) -> bool:
        """Say whether there is no range line and no empty node, if the IDs are sound."""
        return not self.rows or self.rows[-1][ID] == str(len(self.rows))

    def words(self) -> list[Row]:
        if self.has_only_words():
            return self.rows.copy()
        return [row for row in self.rows if row[ID].isdigit()]

    def heads(self) -> list[int]:
        """Return the heads, as `trees` describes them."""
        return [head_index(row[HEAD]) for row in self.words()]

    def token_rows(self) -> list[Row]:
        """List the range lines, and the words that none of them covers."""
        if self.has_only_words():
            return self.rows.copy()
        rows = []
        owed = 0  # the words of the latest range that are still to come
        for row in self.rows:
            if row[ID].isdigit():
                if owed:
                    owed -= 1
                else:
                    rows.append(row)
            elif "-" in row[ID]:
                owed = token_size(row[ID])
                rows.append(row)
        return rows

    def tokens(self) -> list[Token]:
        words = iter(self.words())
        return [Token(row, [*islice(words, token_size(row[ID]))]) for row in self.token_rows()]

    def metadata(self) -> dict[str, str]:
        """Find any `text` and `sent_id`. A `newdoc` or a `newpar` has the value ""."""
        values = {}
        for comment in self.comments:
            if match := _METADATA.fullmatch(comment):
                key, value = match.groups("")
                values[key] = value
        return values

    def copied_columns(self) -> list[int]:
        """List the columns of tags that a parser did not predict, but kept from its input."""
        lists = (line for line in self.comments if line.startswith(COPIED_COMMENT))
        names = {name for line in lists for name in line.split()}
        return [column for column in (LEMMA, UPOS, XPOS, FEATS) if COLUMN_NAMES[column] in names]

    def has_graph(self) -> bool:
        """Say whether DEPS is filled in."""
        return any(row[DEPS] != EMPTY for row in self.rows)

    def describe(self) -> str:
        """Give a few words by which a person can find the sentence."""
        if name := self.metadata().get("sent_id"):
            return f"sentence {name}"
        return f"sentence {opening_words([row[FORM] for row in self.words()])}"

    def fingerprint(self) -> int:
        """Hash the text, so that its case, spacing and tokenization make no difference."""
        text = "".join(row[FORM] for row in self.token_rows())
        return hash("".join(text.lower().split()))

    def without_annotation(self) -> "Sentence":
        """Keep the comments, the forms and MISC alone."""
        rows = [
            [row[ID], row[FORM], *[EMPTY] * 7, row[MISC]] for row in self.rows if "." not in row[ID]
        ]
        return Sentence(self.comments, rows, self.source, self.line, self.plus)


class UnsplitSentence(Sentence):
    """A sentence whose rows stay one text until they are asked for. Most are only written out."""

    __slots__ = ("_lines", "_rows")

    _lines: str

    @classmethod
    def of(cls, comments: list[str], lines: str) -> "UnsplitSentence":
        """Make one from lines that are each a row, and each end in a line break."""
        sentence = cls(comments, [])
        sentence._lines = lines
        return sentence

    @property
    def rows(self) -> list[Row]:
        if self._lines:
            self.rows = [line.split("\t") for line in self._lines[:-1].split("\n")]
        return self._rows

    @rows.setter
    def rows(self, rows: list[Row]) -> None:
        self._rows, self._lines = rows, ""

    def to_text(self) -> str:
        if not self._lines:
            return super().to_text()
        return "\n".join([*self.comments, self._lines, ""])


@lru_cache(maxsize=1024)
def head_index(head: str) -> int:
    """Return the value of a HEAD in a head array."""
    return NONE if head == EMPTY else int(head) - 1


@lru_cache(maxsize=1024)
def token_size(token_id: str) -> int:
    """Count the words of the token that has this ID."""
    first, _, last = token_id.partition("-")
    return int(last) - int(first) + 1 if last else 1


def comment_key(comment: str) -> str | None:
    """Find which of the keys of `Sentence.metadata` a comment line sets, if any."""
    match = _METADATA.fullmatch(comment)
    return match[1] if match else None


def with_misc(misc: str, key: str, value: str | None) -> str:
    """Return a MISC cell with `key` set anew, or for None, removed."""
    items = [item for item in misc.split("|") if item != EMPTY and not item.startswith(f"{key}=")]
    if value is not None:
        items.insert(0, f"{key}={value}")
    return "|".join(items) or EMPTY


def opening_words(forms: list[str]) -> str:
    """Quote the first few of these words, for a message."""
    return '"' + " ".join(forms[:8])[:80] + (' ..."' if len(forms) > 8 else '"')
