"""What makes a sentence unusable. Missing annotation does not."""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache

from ..trees import ROOT, CycleError, check_acyclic
from ..unicode import normalize
from .sentence import EMPTY, FORM, HEAD, ID, Sentence, comment_key, head_index
from .spacing import without_spaces
from .table import column

_FIRST_IDS = [str(number) for number in range(1, 256)]
_NUMBER = re.compile(r"[0-9]+")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


class SentenceFault(Exception):
    """Says what is wrong, and where: `row` is an index into the rows, or None for `# text`."""

    def __init__(self, row: int | None, cause: str) -> None:
        self.row, self.cause = row, cause


def check_structure(sentence: Sentence) -> None:
    """Refuse IDs that are out of order, and heads that do not make one tree or parts of one."""
    forms = [row[FORM].strip() for row in sentence.rows]
    if "" in forms:
        raise SentenceFault(forms.index(""), "FORM is empty")
    word_rows = _check_ids(column(sentence.rows, ID))
    cells = column(sentence.rows, HEAD)
    if len(word_rows) < len(cells):
        cells = [cells[row] for row in word_rows]
    heads = list(map(_read_head, cells))
    if max(heads) >= len(heads):
        word = next(word for word, head in enumerate(heads) if head >= len(heads))
        cause = f"HEAD {cells[word]} is out of range: there are {len(heads)} words"
        if not _NUMBER.fullmatch(cells[word]):
            cause = f"HEAD is {cells[word]!r}, which is neither a word's number nor _"
        raise SentenceFault(word_rows[word], cause)
    try:
        check_acyclic(heads)
    except CycleError as error:
        cause = f"the heads form a cycle through word {error.word + 1}"
        raise SentenceFault(word_rows[error.word], cause) from None
    if heads.count(ROOT) > 1:
        first = heads.index(ROOT)
        second = heads.index(ROOT, first + 1)
        cause = f"two roots: words {first + 1} and {second + 1} both have HEAD 0"
        raise SentenceFault(word_rows[second], cause)


def check_text(sentence: Sentence) -> None:
    """Compare `# text` with the forms. If just its accents are composed otherwise, mend it."""
    text = sentence.metadata().get("text")
    if not text or text == EMPTY:
        return
    forms = column(sentence.token_rows(), FORM)
    spelling = without_spaces("".join(forms))
    if text.replace(" ", "") == spelling or without_spaces(text) == spelling:  # the quicker first
        return
    if normalize("NFD", without_spaces(text)) == normalize("NFD", spelling):
        text = normalize("NFC" if normalize("NFC", spelling) == spelling else "NFD", text)
        sentence.comments = [
            f"# text = {text}" if comment_key(line) == "text" else line
            for line in sentence.comments
        ]
        return
    text = without_spaces(text)
    start = 0
    for form in map(without_spaces, forms):
        if not text.startswith(form, start):
            found = text[start : start + len(form) + 10]
            raise SentenceFault(None, f"# text has {found!r} where the next form is {form!r}")
        start += len(form)
    raise SentenceFault(
        None, f"# text goes on with {text[start : start + 20]!r} after the last form"
    )


@lru_cache(maxsize=1024)
def _read_head(head: str) -> int:
    """Read a HEAD. One that makes no sense is out of every sentence's range."""
    is_sound = head == EMPTY or (len(head) <= 9 and _NUMBER.fullmatch(head))
    return head_index(head) if is_sound else sys.maxsize


def _check_ids(ids: list[str]) -> Sequence[int]:
    """Return the indices of the rows that are words."""
    if ids == _FIRST_IDS[: len(ids)]:
        return range(len(ids))
    word_rows: list[int] = []
    range_end = range_row = 0
    for index, row_id in enumerate(ids):
        expected = len(word_rows) + 1
        if row_id == f"{expected}":
            word_rows.append(index)
        elif match := _RANGE.fullmatch(row_id):
            first, last = int(match[1]), int(match[2])
            if first != expected or first <= range_end or last <= first:
                cause = f"the range {row_id} should cover two or more words, from {expected}"
                raise SentenceFault(index, f"{cause}, and overlap no other")
            range_end, range_row = last, index
        elif not _EMPTY_NODE.fullmatch(row_id):
            hint = " (is a blank line missing above?)" if row_id == "1" else ""
            raise SentenceFault(index, f"ID is {row_id!r} where {expected} was expected{hint}")
    if range_end > len(word_rows):
        raise SentenceFault(range_row, f"the range {ids[range_row]} runs past the last word")
    if not word_rows:
        raise SentenceFault(0, "there are no words")
    return word_rows
