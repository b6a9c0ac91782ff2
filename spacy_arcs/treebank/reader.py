"""Streaming CoNLL-U, as people really save it, into checked sentences."""

import os
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..files import (
    DEFAULT_ENCODING,
    MAX_LINE_LENGTH,
    PathLike,
    check_decoded,
    check_whole,
    display_name,
    files_in,
    first_line_of,
    read_lines,
    types_of,
)
from .checks import Fault, check_structure, check_text
from .columns import Columns, read_header, standardize
from .sentence import COLUMN_NAMES, DEPREL, DEPS, EMPTY, MISC, Row, Sentence, comment_key

if TYPE_CHECKING:
    from conllu import TokenList

CONLLU_TYPES = types_of("conllu")
MAX_SENTENCE_LINES = 2_000_000

Source: TypeAlias = "PathLike | Iterable[PathLike] | Iterable[TokenList]"


def read_sentences(
    source: Source,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
    trust_text: bool = False,
) -> Generator[Sentence, None, None]:
    """Read files, folders of them, "-" for standard input, or `conllu` TokenLists.

    A faulty sentence raises `InputError`, or if `on_fault` is given, goes to that and is skipped.
    With `trust_text`, `# text` is not compared with the forms.
    """
    items: Iterator[Any] = iter([source] if isinstance(source, str | os.PathLike) else source)
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and not isinstance(first[0], str | os.PathLike):
        lines: Iterable[str] = (line for tokens in items for line in tokens.serialize().split("\n"))
        yield from _parse(lines, "the TokenLists", 1, on_fault, trust_text)
        return
    for path in (file for item in items for file in files_in(item, CONLLU_TYPES)):
        lines, name = read_lines(path, encoding), display_name(path)
        yield from _parse(lines, name, first_line_of(path), on_fault, trust_text)


def _parse(
    lines: Iterable[str], source: str, start: int, on_fault: FaultHandler | None, trust_text: bool
) -> Iterator[Sentence]:
    carried: list[str] = []
    columns: Columns = COLUMN_NAMES
    for first_line, block in _blocks(lines, source, start):
        columns = read_header(block, source, first_line) or columns
        try:
            sentence = _parse_block(block, source, first_line, columns, trust_text)
        except InputError as error:
            skip_or_raise(error, sum(map(len, block)), on_fault)
            carried += [line for line in block if comment_key(line) in ("newdoc", "newpar")]
            carried = [line.encode(errors="replace").decode() for line in carried[-2:]]
            continue
        if not sentence.rows:
            # These comments stay with the next sentence, apart from any that would misname it.
            carried += [c for c in sentence.comments if comment_key(c) not in ("text", "sent_id")]
            continue
        sentence.comments[:0] = carried
        carried = []
        yield sentence


def _blocks(lines: Iterable[str], source: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines that are not blank, each with the number of its first line."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(lines, start):
        if len(line) >= MAX_LINE_LENGTH:
            check_whole(line, source, number)
        # Joining files with `cat` leaves their byte-order marks at the starts of lines.
        line = line.rstrip(" \r\n").lstrip("\ufeff \t")
        if line and not line.isspace():
            block.append(line)
            if len(block) > MAX_SENTENCE_LINES:
                cause = f"no blank line within the limit of {MAX_SENTENCE_LINES:,} lines"
                raise InputError.at(source, number, cause)
        elif block:
            yield number - len(block), block
            block = []
    if block:
        yield number + 1 - len(block), block


def _parse_block(
    block: list[str], source: str, first_line: int, columns: Columns, trust_text: bool
) -> Sentence:
    check_decoded("\n".join(block), source, first_line)
    sentence, n_columns = Sentence([], [], source, first_line), len(columns)
    for number, line in enumerate(block, first_line):
        if line[0] == "#":
            sentence.comments.append(line.rstrip(" \t"))
            continue
        row = line.split("\t")
        if len(row) != n_columns or " " in line or not all(row) or row[-1].isspace():
            row = _split_untidy(line, source, number, columns)
        sentence.rows.append(row)
    if columns != COLUMN_NAMES:
        standardize(sentence, columns)
    for row in sentence.rows:
        if row[DEPREL] in ("ROOT", "Root"):
            row[DEPREL] = "root"
        if row[DEPS].isdigit():  # CoNLL-X has a projective head and its label here
            row[DEPS] = row[MISC] = EMPTY
    try:
        if sentence.rows:
            check_structure(sentence)
            if not trust_text:
                check_text(sentence)
    except Fault as fault:
        if fault.row is None:
            number = first_line + [comment_key(line) for line in block].index("text")
        else:
            number = [n for n, line in enumerate(block, first_line) if line[0] != "#"][fault.row]
        raise InputError.at(source, number, f"{fault.cause}, in {sentence.describe()}") from None
    return sentence


def _split_untidy(line: str, source: str, number: int, columns: Columns) -> Row:
    """Drop the padding around values, and fill in the empty cells that a spreadsheet leaves."""
    row = line.split("\t") if "\t" in line.rstrip() else line.split()
    while len(row) > len(columns) and not row[-1].strip():
        row.pop()
    if len(row) != len(columns):
        raise InputError.at(source, number, _explain_columns(row, columns))
    return [
        value.strip(" ") or ("" if name in ("ID", "FORM") else EMPTY)
        for name, value in zip(columns, row, strict=True)
    ]


def _explain_columns(row: Row, columns: Columns) -> str:
    cause = f"expected {len(columns)} columns, found {len(row)}"
    if columns != COLUMN_NAMES:
        return f"{cause}. The header names {' '.join(columns)}"
    if len(row) > 1 and row[0][0].isdigit():
        return f"{cause}. CoNLL-U Plus names its own on its first line: # global.columns = ID FORM"
    return f"{cause}. This does not look like CoNLL-U: plain text needs `parse --from text`"
