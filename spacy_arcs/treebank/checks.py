"""What makes a sentence unusable. Missing annotation does not."""

import re

from ..trees import ROOT, CycleError, depths
from .sentence import EMPTY, FORM, HEAD, ID, Sentence

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


class Fault(Exception):
    """`row` is an index into the sentence's rows, or None for its `# text`."""

    def __init__(self, row: int | None, cause: str) -> None:
        self.row, self.cause = row, cause


def check_structure(sentence: Sentence) -> None:
    word_rows = _check_ids(sentence)
    for index in word_rows:
        head = sentence.rows[index][HEAD]
        if head == EMPTY:
            continue
        if not (head.isascii() and head.isdigit()):
            raise Fault(index, f"HEAD is {head!r}, which is neither a word's number nor _")
        if len(head) > 9 or int(head) > len(word_rows):
            raise Fault(index, f"HEAD {head} is out of range: there are {len(word_rows)} words")
    heads = sentence.heads()
    try:
        depths(heads)
    except CycleError as error:
        cause = f"the heads form a cycle through word {error.word + 1}"
        raise Fault(word_rows[error.word], cause) from None
    if heads.count(ROOT) > 1:
        first = heads.index(ROOT)
        second = heads.index(ROOT, first + 1)
        cause = f"two roots: words {first + 1} and {second + 1} both have HEAD 0"
        raise Fault(word_rows[second], cause)


def check_text(sentence: Sentence) -> None:
    text = sentence.metadata().get("text")
    if not text or text == EMPTY:
        return
    forms = ["".join(token.row[FORM].split()) for token in sentence.tokens()]
    rest = "".join(text.split())
    if rest == "".join(forms):
        return
    for form in forms:
        if not rest.startswith(form):
            cause = f"# text has {rest[: len(form) + 10]!r} where the next form is {form!r}"
            raise Fault(None, cause)
        rest = rest[len(form) :]
    raise Fault(None, f"# text goes on with {rest[:20]!r} after the last form")


def _check_ids(sentence: Sentence) -> list[int]:
    """Returns the indices of the rows that are words."""
    word_rows: list[int] = []
    range_end = range_row = 0
    for index, row in enumerate(sentence.rows):
        expected = len(word_rows) + 1
        if not row[FORM] or row[FORM].isspace():
            raise Fault(index, "FORM is empty")
        if row[ID] == str(expected):
            word_rows.append(index)
        elif match := _RANGE.fullmatch(row[ID]):
            first, last = int(match[1]), int(match[2])
            if first != expected or first <= range_end or last <= first:
                cause = f"the range {row[ID]} should cover two or more words, from {expected}"
                raise Fault(index, f"{cause}, and overlap no other")
            range_end, range_row = last, index
        elif not _EMPTY_NODE.fullmatch(row[ID]):
            hint = " (is a blank line missing above?)" if row[ID] == "1" else ""
            raise Fault(index, f"ID is {row[ID]!r} where {expected} was expected{hint}")
    if range_end > len(word_rows):
        raise Fault(range_row, f"the range {sentence.rows[range_row][ID]} runs past the last word")
    if not word_rows:
        raise Fault(0, "there are no words")
    return word_rows
