"""What makes a sentence unusable. Missing annotation does not."""

import re
import sys
from functools import lru_cache

from ..trees import ROOT, CycleError, depths
from ..unicode import normalize
from .sentence import EMPTY, FORM, HEAD, ID, Sentence, comment_key, head_index
from .spacing import without_spaces

_NUMBER = re.compile(r"[0-9]+")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


class Fault(Exception):
    """`row` is an index into the sentence's rows, or None for its `# text`."""

    def __init__(self, row: int | None, cause: str) -> None:
        self.row, self.cause = row, cause


def check_structure(sentence: Sentence) -> None:
    word_rows = _check_ids(sentence)
    rows, n_words = sentence.rows, len(word_rows)
    heads = [_read_head(rows[index][HEAD]) for index in word_rows]
    if max(heads) >= n_words:
        index = next(i for i, head in zip(word_rows, heads, strict=True) if head >= n_words)
        head = rows[index][HEAD]
        if not _NUMBER.fullmatch(head):
            raise Fault(index, f"HEAD is {head!r}, which is neither a word's number nor _")
        raise Fault(index, f"HEAD {head} is out of range: there are {n_words} words")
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
    """Compare `# text` with the forms. If just its accents are composed otherwise, mend it."""
    text = sentence.metadata().get("text")
    if not text or text == EMPTY:
        return
    forms = [row[FORM] for row in sentence.token_rows()]
    spelling = without_spaces("".join(forms))
    if without_spaces(text) == spelling:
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
            raise Fault(None, f"# text has {found!r} where the next form is {form!r}")
        start += len(form)
    raise Fault(None, f"# text goes on with {text[start : start + 20]!r} after the last form")


@lru_cache(maxsize=1024)
def _read_head(head: str) -> int:
    """A HEAD that makes no sense is out of every sentence's range."""
    is_sound = head == EMPTY or (len(head) <= 9 and _NUMBER.fullmatch(head))
    return head_index(head) if is_sound else sys.maxsize


def _check_ids(sentence: Sentence) -> list[int]:
    """Returns the indices of the rows that are words."""
    word_rows: list[int] = []
    expected, range_end, range_row = 1, 0, 0
    for index, row in enumerate(sentence.rows):
        if not row[FORM].strip():
            raise Fault(index, "FORM is empty")
        if row[ID] == f"{expected}":
            word_rows.append(index)
            expected += 1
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
