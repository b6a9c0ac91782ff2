"""Cutting plain text and JSON Lines into passages, each of which is parsed as one Doc."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..files import (
    Part,
    PathLike,
    check_decoded,
    check_whole,
    display_name,
    first_character_of,
    first_line_of,
    read_lines,
    would_wait,
)
from ..formats.sentence_ids import SeenIds, id_stem

# A longer paragraph is cut, so that memory stays flat on a file with no blank line.
MAX_PASSAGE = 100_000

# The first of these that matches says where: after a full stop, after a space, or anywhere.
_CUTS = [re.compile(r".*[.!?。！？]\s+", re.S), re.compile(r".*\s", re.S), re.compile(".*", re.S)]
_SURROGATE = re.compile("[\ud800-\udfff]")

RecordId = str | int
Text = str | tuple[RecordId, str]


class Passage(NamedTuple):
    """A paragraph, a part of a long one, or a line that is one sentence."""

    text: str
    opens_paragraph: bool
    opens_document: bool = False
    line: int = 1  # of its file
    # These are for a passage of a JSON Lines record.
    record_id: RecordId | None = None
    number: int = 1  # within the record
    is_followed: bool = False  # by more of the record
    wide_breaks: tuple[int, ...] = ()  # where the record had "\r\n", and the passages have "\n"
    # This is where it begins in the text of its file or record, with a line break as one character.
    start: int = 0


def read_paragraphs(
    path: PathLike, encoding: str, *, terminate: bool = False, on_fault: FaultHandler | None = None
) -> Iterator[Passage]:
    """Read each paragraph with the blank lines after it. Joined, they give the file back.

    With `terminate`, the last one is given a line break if it has none.
    """
    source, line = display_name(path), first_line_of(path)
    opens_document, start = _begins_file(path), first_character_of(path)
    for passage in _paragraphs(read_lines(path, encoding), "\n" if terminate else "", path):
        try:
            check_decoded(passage.text, source, line)
        except InputError as error:
            skip_or_raise(error, len(passage.text), on_fault)
        else:
            yield Passage(passage.text, passage.opens_paragraph, opens_document, line, start=start)
            opens_document = False
        line += passage.text.count("\n")
        start += len(passage.text)


def read_sentence_lines(
    path: PathLike, encoding: str, *, on_fault: FaultHandler | None = None
) -> Iterator[Passage]:
    """Read each line that is not blank, with a space in place of its line break."""
    source, lines = display_name(path), read_lines(path, encoding)
    opens_document, follows_blank = _begins_file(path), False
    end = first_character_of(path)
    for number, line in enumerate(lines, first_line_of(path)):
        start, end = end, end + len(line)
        try:
            check_decoded(line, source, number)
            check_whole(line, source, number)
        except InputError as error:
            length = _skip_rest(line, lines) if on_fault else 0
            skip_or_raise(error, length, on_fault)
            end = start + length
            continue
        if not line.isspace():
            start = end - len(line.lstrip())
            yield Passage(line.strip() + " ", follows_blank, opens_document, number, start=start)
            opens_document = False
        follows_blank = line.isspace()


def read_records(
    path: PathLike,
    encoding: str,
    *,
    on_fault: FaultHandler | None = None,
    seen: SeenIds | None = None,
) -> Iterator[Passage]:
    """Read the paragraphs of each line's `text`, with its `id`. An id in `seen` is a fault."""
    source = display_name(path)
    for number, line in enumerate(_whole_lines(read_lines(path, encoding)), first_line_of(path)):
        if line.isspace():
            continue
        try:
            record = _parse_record(line, source, number)
            passages = _document(record.get("id", ""), record.get("text"), source, number, seen)
        except InputError as error:
            skip_or_raise(error, len(line), on_fault)
        else:
            yield from passages


def read_texts(
    texts: Iterable[Any], source: str, *, on_fault: FaultHandler | None, seen: SeenIds | None
) -> Iterator[Passage]:
    """Read the paragraphs of texts in memory. A message counts each text as a line."""
    for number, item in enumerate(texts, 1):
        is_pair = isinstance(item, tuple | list) and len(item) == 2
        record_id, text = item if is_pair else (None, item)
        try:
            passages = _document(record_id, text, source, number, seen, has_id=is_pair)
        except InputError as error:
            skip_or_raise(error, len(str(text)), on_fault)
        else:
            yield from passages


def _parse_record(line: str, source: str, number: int) -> dict[str, Any]:
    check_decoded(line, source, number)
    try:
        record = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError.at(source, number, f"not JSON: {getattr(error, 'msg', error)}") from None
    return record if isinstance(record, dict) else {}


def _document(
    record_id: Any, text: Any, source: str, line: int, seen: SeenIds | None, *, has_id: bool = True
) -> list[Passage]:
    """Check one document, and cut it into passages."""
    is_sound_id = type(record_id) in (str, int) and len(f"{record_id}".strip().splitlines()) == 1
    if not isinstance(text, str):
        cause = 'expected a string as the "text"'
    elif has_id and not is_sound_id:
        cause = 'expected an "id" that is an integer, or a string of one line'
    elif _SURROGATE.search(f"{record_id}{text}"):
        cause = "there is half of a surrogate pair, as from a broken \\u escape"
    elif has_id and seen and text.strip() and not seen.add(id_stem(record_id)):
        cause = f"an earlier record has the id {record_id!r} too, so sent_ids would repeat"
    else:
        return _record_passages(record_id, text, line)
    raise InputError.at(source, line, cause)


def _record_passages(record_id: RecordId | None, text: str, line: int) -> list[Passage]:
    matches = enumerate(re.finditer("\r\n", text))
    wide_breaks = tuple(match.start() - n_before for n_before, match in matches)
    passages: list[Passage] = []
    start = 0
    for paragraph in _paragraphs(io.StringIO(text, newline=None), " "):
        if paragraph.text.strip():
            passage = paragraph._replace(
                opens_document=not passages,
                line=line,
                record_id=record_id,
                number=len(passages) + 1,
                is_followed=True,
                wide_breaks=wide_breaks,
                start=start,
            )
            passages.append(passage)
        start += len(paragraph.text)
    if passages:
        passages[-1] = passages[-1]._replace(is_followed=False)
    return passages


def _paragraphs(lines: Iterable[str], ending: str, path: PathLike = "") -> Iterator[Passage]:
    """Group lines into passages. `ending` is added if the text does not end in whitespace.

    A paragraph has ended once a blank line follows its words, but it keeps all the blank lines
    after it. So it is given out when the next one begins, or when the input pauses.
    """
    pending: list[str] = []
    size = 0
    has_words = has_ended = False
    opens_paragraph = True
    previous = "\n"

    def finish() -> Passage:
        nonlocal size, has_words, has_ended, opens_paragraph
        passage = Passage("".join(pending), opens_paragraph)
        pending.clear()
        size = 0
        has_words = has_ended = False
        opens_paragraph = True
        return passage

    for line in lines:
        is_blank = line.isspace()
        if has_ended and not is_blank:
            yield finish()
        pending.append(line)
        size += len(line)
        if not is_blank:
            has_words = True
        elif has_words and previous.endswith("\n"):  # and so it is not the end of a long line
            has_ended = True
        previous = line
        if size > MAX_PASSAGE:
            *whole, rest = _cut("".join(pending))
            for text in whole:
                yield Passage(text, opens_paragraph)
                opens_paragraph = opens_paragraph and text.isspace()
            pending[:] = [rest]
            size = len(rest)
        if has_ended and would_wait(path):
            yield finish()
    if has_words:
        if not previous[-1].isspace():
            pending.append(ending)
        yield finish()


def _begins_file(path: PathLike) -> bool:
    return not (isinstance(path, Part) and path.start > 0)


def _whole_lines(parts: Iterable[str]) -> Iterator[str]:
    """Join what `read_lines` has cut of a long line."""
    line = ""
    for part in parts:
        line += part
        if part.endswith("\n"):
            yield line
            line = ""
    if line:
        yield line


def _skip_rest(start: str, lines: Iterator[str]) -> int:
    """Read to the end of a line that `read_lines` may have cut, and return its whole length."""
    part, length = start, len(start)
    while part and not part.endswith("\n"):
        part = next(lines, "")
        length += len(part)
    return length


def _cut(text: str) -> Iterator[str]:
    """Cut text into stretches within the limit, each in its second half."""
    start = 0
    while len(text) - start > MAX_PASSAGE:
        matches = (cut.match(text, start + MAX_PASSAGE // 2, start + MAX_PASSAGE) for cut in _CUTS)
        end = next(match.end() for match in matches if match)
        yield text[start:end]
        start = end
    yield text[start:]
