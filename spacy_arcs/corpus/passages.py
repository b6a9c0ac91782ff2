"""Cutting a stream of plain text or JSON Lines into passages that can each be parsed as a Doc."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..files import (
    PathLike,
    check_decoded,
    check_whole,
    display_name,
    first_line_of,
    read_lines,
    would_wait,
)
from ..formats.sentence_ids import SeenIds, id_stem

# A longer paragraph is cut, so that memory stays flat on a file with no blank line.
MAX_PASSAGE = 100_000

_CUTS = [re.compile(r".*[.!?。！？]\s+", re.S), re.compile(r".*\s", re.S), re.compile(".*", re.S)]
_SURROGATE = re.compile("[\ud800-\udfff]")

RecordId = str | int


class Passage(NamedTuple):
    text: str
    opens_paragraph: bool
    line: int = 1  # of its file
    # These are for a passage of a JSON Lines record.
    record_id: RecordId | None = None
    number: int = 1  # within the record


def read_paragraphs(
    path: PathLike, encoding: str, *, terminate: bool = False, on_fault: FaultHandler | None = None
) -> Iterator[Passage]:
    """Each paragraph with the blank lines after it. Joined, they give the file back.

    With `terminate`, the last one is given a line break if it has none.
    """
    source, line = display_name(path), first_line_of(path)
    for text, opens in _paragraphs(read_lines(path, encoding), "\n" if terminate else "", path):
        try:
            check_decoded(text, source, line)
        except InputError as error:
            skip_or_raise(error, len(text), on_fault)
        else:
            yield Passage(text, opens, line)
        line += text.count("\n")


def read_sentence_lines(
    path: PathLike, encoding: str, *, on_fault: FaultHandler | None = None
) -> Iterator[Passage]:
    """Each line that is not blank, with a space in place of its line break."""
    source, opens, lines = display_name(path), False, read_lines(path, encoding)
    for number, line in enumerate(lines, first_line_of(path)):
        try:
            check_decoded(line, source, number)
            check_whole(line, source, number)
        except InputError as error:
            size = len(line)
            while on_fault and not line.endswith("\n") and (line := next(lines, "")):
                size += len(line)  # the rest of a long line
            skip_or_raise(error, size, on_fault)
            continue
        if not line.isspace():
            yield Passage(line.strip() + " ", opens, number)
        opens = line.isspace()


def read_records(
    path: PathLike,
    encoding: str,
    *,
    on_fault: FaultHandler | None = None,
    seen: SeenIds | None = None,
) -> Iterator[Passage]:
    """The paragraphs of each line's `text`, with its `id`. An id in `seen` is a fault."""
    source = display_name(path)
    for number, line in enumerate(_joined(read_lines(path, encoding)), first_line_of(path)):
        if line.isspace():
            continue
        try:
            record_id, text = _parse_record(line, source, number)
            if seen and text.strip() and not seen.add(id_stem(record_id)):
                cause = f"an earlier record has the id {record_id!r} too, so sent_ids would repeat"
                raise InputError.at(source, number, cause)
        except InputError as error:
            skip_or_raise(error, len(line), on_fault)
            continue
        paragraphs = _paragraphs(io.StringIO(text, newline=None), " ")
        with_words = ((text, opens) for text, opens in paragraphs if text.strip())
        for place, (paragraph, opens) in enumerate(with_words, 1):
            yield Passage(paragraph, opens, number, record_id, place)


def _parse_record(line: str, source: str, number: int) -> tuple[RecordId, str]:
    check_decoded(line, source, number)
    try:
        record = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError.at(source, number, f"not JSON: {getattr(error, 'msg', error)}") from None
    fields = record if isinstance(record, dict) else {}
    record_id, text = fields.get("id", ""), fields.get("text")
    if not isinstance(text, str):
        cause = 'expected an object with a string as its "text"'
    elif type(record_id) not in (str, int) or len(f"{record_id}".strip().splitlines()) != 1:
        cause = 'expected an "id" that is an integer, or a string of one line'
    elif _SURROGATE.search(f"{record_id}{text}"):
        cause = "a \\u escape gives half of a surrogate pair"
    else:
        return record_id, text
    raise InputError.at(source, number, cause)


def _paragraphs(
    source: Iterable[str], ending: str, path: PathLike = ""
) -> Iterator[tuple[str, bool]]:
    """Give each stretch of text, and whether it opens a paragraph.

    `ending` is added if the text does not end in whitespace.
    """
    lines: list[str] = []
    size, has_words, has_ended, opens, previous = 0, False, False, True, "\n"

    def flush() -> tuple[str, bool]:
        nonlocal lines, size, has_words, has_ended, opens
        passage = "".join(lines), opens
        lines, size, has_words, has_ended, opens = [], 0, False, False, True
        return passage

    for line in source:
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
                yield text, opens
                opens &= text.isspace()
            lines, size = [rest], len(rest)
        if has_ended and would_wait(path):
            yield flush()
    lines += [ending] * (not previous[-1].isspace())
    if has_words:
        yield flush()


def _joined(pieces: Iterable[str]) -> Iterator[str]:
    """Whole lines, however long."""
    line = ""
    for piece in pieces:
        line += piece
        if piece.endswith("\n"):
            yield line
            line = ""
    if line:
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
