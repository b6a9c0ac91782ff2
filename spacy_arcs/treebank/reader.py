"""Streaming CoNLL-U, as people really save it, into checked sentences."""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from io import StringIO
from itertools import chain, groupby, islice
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
    is_stream,
    read_lines,
    read_parts,
    types_of,
)
from .checks import SentenceFault, check_structure, check_text
from .columns import Columns, read_header, standardize
from .entities import ENTITY_MARK, check_marks, has_marks
from .sentence import COLUMN_NAMES, DEPREL, DEPS, EMPTY, MISC, Row, Sentence, comment_key

if TYPE_CHECKING:
    from conllu import TokenList

CONLLU_TYPES = types_of("conllu")
MAX_SENTENCE_LINES = 2_000_000

_LINES_AT_ONCE = 100
_OTHER_ROOT_LABELS = frozenset({"ROOT", "Root"})

Source: TypeAlias = "PathLike | Iterable[PathLike] | Iterable[TokenList]"


def read_sentences(
    source: Source,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
    trust_text: bool = False,
    entities: bool = False,
) -> Generator[Sentence, None, None]:
    """Read files, folders of them, "-" for standard input, or `conllu` TokenLists.

    A faulty sentence raises `InputError`, or if `on_fault` is given, goes to that and is skipped.
    With `trust_text`, `# text` is not compared with the forms.

    With `entities`, `NER=` is checked, and all the sentences of a file that has any are said to
    have entities. In what can be read only once, that holds from the first such sentence on.
    """
    items: Iterator[Any] = iter([source] if isinstance(source, str | os.PathLike) else source)
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and not isinstance(first[0], str | os.PathLike):
        lines: Iterable[str] = chain.from_iterable(StringIO(x.serialize()) for x in items)
        yield from _parse(lines, "the TokenLists", 1, on_fault, trust_text, entities)
        return
    for path in (file for item in items for file in files_in(item, CONLLU_TYPES)):
        lines, name = read_lines(path, encoding), display_name(path)
        is_marked = entities and marks_entities(path, encoding)
        start = first_line_of(path)
        yield from _parse(lines, name, start, on_fault, trust_text, entities, is_marked)


def marks_entities(path: PathLike, encoding: str = DEFAULT_ENCODING) -> bool:
    """Look ahead for `NER=` in a file's MISC. A stream cannot be asked, and so has none."""
    if is_stream(path) or not any(ENTITY_MARK in part for part in read_parts(path, encoding)):
        return False
    # That may have been in a comment or a word.
    sentences = read_sentences(path, encoding=encoding, on_fault=lambda fault: None)
    with closing(sentences):
        return any(map(has_marks, sentences))


def _parse(
    lines: Iterable[str],
    source: str,
    start: int,
    on_fault: FaultHandler | None,
    trust_text: bool,
    entities: bool,
    is_marked: bool = False,
) -> Iterator[Sentence]:
    carried: list[str] = []  # comments that wait for the next sentence
    columns: Columns = COLUMN_NAMES
    for first_line, block in _blocks(lines, source, start):
        if "global.columns" in block:
            columns = read_header(_stripped_lines(block), source, first_line) or columns
        may_have_marks = entities and ENTITY_MARK in block
        try:
            sentence = _parse_block(block, source, first_line, columns, trust_text, may_have_marks)
        except InputError as error:
            skip_or_raise(error, len(block), on_fault)
            # The document or the paragraph still begins here.
            printable = _stripped_lines(block.encode(errors="replace").decode())
            carried += [line for line in printable if comment_key(line) in ("newdoc", "newpar")]
            carried = carried[-2:]
            continue
        if not sentence.rows:
            carried += [x for x in sentence.comments if comment_key(x) not in ("text", "sent_id")]
            continue
        if carried:
            sentence.comments = carried + sentence.comments
            carried = []
        is_marked = is_marked or (may_have_marks and has_marks(sentence))
        sentence.has_entities = is_marked
        yield sentence


def _blocks(lines: Iterable[str], source: str, number: int) -> Iterator[tuple[int, str]]:
    """Join each run of lines that are not blank, and give it with its first line's number."""
    for is_blank, run in groupby(lines, str.isspace):
        if is_blank:
            number += sum(1 for _ in run)
            continue
        first_line, block = number, ""
        # A few lines at a time, so that a file beyond a limit is refused before it fills memory.
        while some := list(islice(run, _LINES_AT_ONCE)):
            block += "".join(some)
            if len(block) >= MAX_LINE_LENGTH:
                for offset, line in enumerate(some):
                    check_whole(line, source, number + offset)
            number += len(some)
            if number - first_line > MAX_SENTENCE_LINES:
                cause = f"no blank line within the limit of {MAX_SENTENCE_LINES:,} lines"
                raise InputError.at(source, number, cause)
        yield first_line, block.removesuffix("\n")


def _parse_block(
    block: str, source: str, first_line: int, columns: Columns, trust_text: bool, entities: bool
) -> Sentence:
    check_decoded(block, source, first_line)
    lines = block.split("\n")
    comments = [line for line in lines if line[0] == "#"]
    rows = [line.split("\t") for line in lines if line[0] != "#"]
    if not _is_tidy(block, comments, rows, len(columns)):
        comments = [line for line in _stripped_lines(block) if line.startswith("#")]
        rows = [_split_untidy(x, source, n, columns) for n, x in _row_lines(block, first_line)]
    sentence = Sentence([line.rstrip(" \t") for line in comments], rows, source, first_line)
    if columns != COLUMN_NAMES:
        standardize(sentence, columns)
    for row in sentence.rows:
        if row[DEPREL] in _OTHER_ROOT_LABELS:
            row[DEPREL] = "root"
        if row[DEPS].isdigit():  # CoNLL-X has a projective head and its label here
            row[DEPS] = row[MISC] = EMPTY
    if not rows:
        return sentence
    try:
        check_structure(sentence)
        if not trust_text:
            check_text(sentence)
        if entities:
            check_marks(sentence)
    except SentenceFault as fault:
        if fault.row is None:
            number = first_line + list(map(comment_key, _stripped_lines(block))).index("text")
        else:
            number, _ = _row_lines(block, first_line)[fault.row]
        raise InputError.at(source, number, f"{fault.cause}, in {sentence.describe()}") from None
    return sentence


def _is_tidy(block: str, comments: list[str], rows: list[Row], n_columns: int) -> bool:
    """Say whether splitting at tabs was enough: no cell is missing, empty or holds a space."""
    return (
        set(map(len, rows)) == {n_columns}
        and all(map(all, rows))
        and block.count(" ") == "".join(comments).count(" ")
        and "\ufeff" not in block
    )


def _stripped_lines(block: str) -> list[str]:
    # Joining files with `cat` leaves their byte-order marks at the starts of lines.
    return [line.rstrip(" ").lstrip("\ufeff \t") for line in block.split("\n")]


def _row_lines(block: str, first_line: int) -> list[tuple[int, str]]:
    """List the lines that are not comments, each with its number."""
    numbered = enumerate(_stripped_lines(block), first_line)
    return [(number, line) for number, line in numbered if line and not line.startswith("#")]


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
