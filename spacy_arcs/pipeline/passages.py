"""Cutting a stream of plain text into passages that can each be parsed as a Doc."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..files import PathLike, check_decoded, check_whole, display_name, read_lines

# A longer paragraph is cut, so that memory stays flat on a file with no blank line.
MAX_PASSAGE = 100_000

_CUTS = [re.compile(r".*[.!?。！？]\s+", re.S), re.compile(r".*\s", re.S), re.compile(".*", re.S)]


class Passage(NamedTuple):
    text: str
    opens_paragraph: bool


def read_paragraphs(path: PathLike, encoding: str) -> Iterator[Passage]:
    """Each paragraph with the blank line after it. Joined, they give the file back, apart from
    whitespace at the end of the file, after a blank line.
    """
    lines: list[str] = []
    size, has_words, opens, at_line_start = 0, False, True, True
    for line in _checked_lines(path, encoding):
        is_blank = line.isspace()
        lines.append(line)
        size += len(line)
        has_words |= not is_blank
        if size > MAX_PASSAGE:
            *whole, rest = _cut("".join(lines))
            for text in whole:
                yield Passage(text, opens)
                opens &= text.isspace()
            lines, size, has_words = [rest], len(rest), bool(rest.strip())
        if is_blank and at_line_start:
            if has_words:
                yield Passage("".join(lines), opens)
                lines, size, has_words = [], 0, False
            opens = True
        at_line_start = line.endswith("\n")
    if has_words:
        yield Passage("".join(lines), opens)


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
