"""Cutting a stream of plain text into passages that can each be parsed as a Doc."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..files import PathLike, check_decoded, check_whole, display_name, read_lines, would_wait

# A longer paragraph is cut, so that memory stays flat on a file with no blank line.
MAX_PASSAGE = 100_000

_CUTS = [re.compile(r".*[.!?。！？]\s+", re.S), re.compile(r".*\s", re.S), re.compile(".*", re.S)]


class Passage(NamedTuple):
    text: str
    opens_paragraph: bool


def read_paragraphs(path: PathLike, encoding: str, *, terminate: bool = False) -> Iterator[Passage]:
    """Each paragraph with the blank lines after it. Joined, they give the file back.

    With `terminate`, the last one is given a line break if it has none.
    """
    lines: list[str] = []
    size, has_words, has_ended, opens, previous = 0, False, False, True, "\n"

    def flush() -> Passage:
        nonlocal lines, size, has_words, has_ended, opens
        passage = Passage("".join(lines), opens)
        lines, size, has_words, has_ended, opens = [], 0, False, False, True
        return passage

    for line in _checked_lines(path, encoding):
        is_blank = line.isspace()
        if has_ended and not is_blank:
            yield flush()
        lines.append(line)
        size += len(line)
        has_words |= not is_blank
        has_ended |= has_words and is_blank and previous.endswith("\n")
        previous = line
        if size > MAX_PASSAGE:
            *whole, rest = _cut("".join(lines))
            for text in whole:
                yield Passage(text, opens)
                opens &= text.isspace()
            lines, size = [rest], len(rest)
        if has_ended and would_wait(path):
            yield flush()
    lines += ["\n"] * (terminate and not previous[-1].isspace())
    if has_words:
        yield flush()


def read_sentence_lines(path: PathLike, encoding: str) -> Iterator[Passage]:
    """Each line that is not blank, with a space in place of its line break."""
    opens = False
    for line in _checked_lines(path, encoding, whole=True):
        if not line.isspace():
            yield Passage(line.strip() + " ", opens)
        opens = line.isspace()


def _checked_lines(path: PathLike, encoding: str, *, whole: bool = False) -> Iterator[str]:
    number = 1
    for line in read_lines(path, encoding):
        check_decoded(line, display_name(path), number)
        if whole:
            check_whole(line, display_name(path), number)
        number += line.endswith("\n")
        yield line


def _cut(text: str) -> Iterator[str]:
    """Pieces within the limit, ending if possible at a likely sentence end, else at a space."""
    start = 0
    while len(text) - start > MAX_PASSAGE:
        matches = (cut.match(text, start + MAX_PASSAGE // 2, start + MAX_PASSAGE) for cut in _CUTS)
        end = next(match.end() for match in matches if match)
        yield text[start:end]
        start = end
    yield text[start:]
