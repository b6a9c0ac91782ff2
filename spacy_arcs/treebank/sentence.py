"""A CoNLL-U sentence, kept as the strings that were read so that it writes back unchanged."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..trees import NONE

if TYPE_CHECKING:
    from conllu import TokenList

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMN_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
EMPTY = "_"
CONFIDENCE = "ArcConfidence"  # a key in MISC

Row = list[str]

_METADATA = re.compile(
    r"#\s*(text|sent_id|newdoc|newpar)(?:(?<=new...)(?:\s.*)?|\s*=\s*(.*))", re.S
)


class Token(NamedTuple):
    """A stretch of the text. For a multiword token `row` is the range line; else it is the word."""

    row: Row
    words: list[Row]

    def is_spelled_by_words(self) -> bool:
        """True of "don't" (do, n't) and of any single word, but not of "du" (de, le)."""
        return "".join(word[FORM] for word in self.words) == self.row[FORM]


@dataclass(slots=True)
class Sentence:
    comments: list[str]
    rows: list[Row]  # words, range lines and empty nodes, in file order
    source: str = ""  # where it was read, for messages
    line: int = 0

    @classmethod
    def from_text(cls, block: str) -> "Sentence":
        """The inverse of `to_text`. It checks nothing: use `read_sentences` for outside data."""
        lines = block.rstrip("\n").split("\n")
        comments = [line for line in lines if line[0] == "#"]
        return cls(comments, [line.split("\t") for line in lines[len(comments) :]])

    def to_text(self) -> str:
        return "\n".join([*self.comments, *map("\t".join, self.rows), "\n"])

    def to_tokenlist(self) -> "TokenList":
        import conllu

        return conllu.parse(self.to_text())[0]

    def words(self) -> list[Row]:
        return [row for row in self.rows if row[ID].isdigit()]

    def heads(self) -> list[int]:
        """A head array, as `trees` describes it."""
        return [NONE if row[HEAD] == EMPTY else int(row[HEAD]) - 1 for row in self.words()]

    def tokens(self) -> list[Token]:
        tokens: list[Token] = []
        owed = 0
        for row in self.rows:
            if row[ID].isdigit():
                if owed:
                    tokens[-1].words.append(row)
                    owed -= 1
                else:
                    tokens.append(Token(row, [row]))
            elif "-" in row[ID]:
                first, last = row[ID].split("-")
                owed = int(last) - int(first) + 1
                tokens.append(Token(row, []))
        return tokens

    def metadata(self) -> dict[str, str]:
        """The values of `text` and `sent_id`, and "" for `newdoc` and `newpar`, where present."""
        matches = map(_METADATA.fullmatch, self.comments)
        return {match[1]: match[2] or "" for match in matches if match}

    def describe(self) -> str:
        """A few words by which a person can find the sentence."""
        if name := self.metadata().get("sent_id"):
            return f"sentence {name}"
        return f"sentence {opening_words([row[FORM] for row in self.words()])}"

    def without_annotation(self) -> "Sentence":
        """The comments, the forms and MISC alone."""
        rows = [
            [row[ID], row[FORM], *[EMPTY] * 7, row[MISC]] for row in self.rows if "." not in row[ID]
        ]
        return Sentence(self.comments, rows, self.source, self.line)


def comment_key(comment: str) -> str | None:
    """Which of the keys of `Sentence.metadata` a comment line sets, if any."""
    match = _METADATA.fullmatch(comment)
    return match[1] if match else None


def with_misc(misc: str, key: str, value: str | None) -> str:
    """A MISC column with `key` set anew, or for None, removed."""
    items = [item for item in misc.split("|") if item != EMPTY and not item.startswith(f"{key}=")]
    return "|".join([f"{key}={value}"] * (value is not None) + items) or EMPTY


def opening_words(forms: list[str]) -> str:
    return '"' + " ".join(forms[:8])[:80] + (' ..."' if len(forms) > 8 else '"')
