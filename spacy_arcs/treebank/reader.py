"""Streaming CoNLL-U, as people really save it, into checked sentences."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from ..errors import InputError
from ..files import (
    DEFAULT_ENCODING,
    MAX_LINE_LENGTH,
    PathLike,
    check_decoded,
    check_whole,
    display_name,
    files_in,
    read_lines,
)
from .checks import Fault, check_structure, check_text
from .sentence import COLUMN_NAMES, DEPREL, DEPS, EMPTY, MISC, Row, Sentence, comment_key

if TYPE_CHECKING:
    from conllu import TokenList

CONLLU_TYPES = (".conllu", ".conll", ".conllx")
MAX_SENTENCE_LINES = 2_000_000
_N_COLUMNS = len(COLUMN_NAMES)

Source: TypeAlias = "PathLike | Iterable[TokenList]"
FaultHandler = Callable[[InputError], None]


def read_sentences(
    source: Source,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
    trust_text: bool = False,
) -> Iterator[Sentence]:
    """Read a file, a folder of files, "-" for standard input, or `conllu` TokenLists.

    A faulty sentence raises `InputError`, or if `on_fault` is given, goes to that and is skipped.
    With `trust_text`, `# text` is not compared with the forms.
    """
    if isinstance(source, Iterable) and not isinstance(source, str):
        lines = (line for tokens in source for line in tokens.serialize().split("\n"))
        yield from _parse(lines, "the TokenLists", on_fault, trust_text)
        return
    for path in files_in(source, CONLLU_TYPES):
        yield from _parse(read_lines(path, encoding), display_name(path), on_fault, trust_text)


def _parse(
    lines: Iterable[str], source: str, on_fault: FaultHandler | None, trust_text: bool
) -> Iterator[Sentence]:
    carried: list[str] = []
    for first_line, block in _blocks(lines, source):
        try:
            sentence = _parse_block(block, source, first_line, trust_text)
        except InputError as error:
            if on_fault is None:
                raise
            on_fault(error)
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


def _blocks(lines: Iterable[str], source: str) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines that are not blank, each with the number of its first line."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(lines, 1):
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


def _parse_block(block: list[str], source: str, first_line: int, trust_text: bool) -> Sentence:
    sentence = Sentence([], [], source, first_line)
    for number, line in enumerate(block, first_line):
        if not line.isascii():
            check_decoded(line, source, number)
        if line[0] == "#":
            sentence.comments.append(line.rstrip(" \t"))
            continue
        row = line.split("\t")
        if len(row) != _N_COLUMNS or " " in line or not all(row) or row[MISC].isspace():
            row = _split_untidy(line, source, number)
        sentence.rows.append(row)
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


def _split_untidy(line: str, source: str, number: int) -> Row:
    """Drop the padding around values, and fill in the empty cells that a spreadsheet leaves."""
    row = line.split("\t") if "\t" in line.rstrip() else line.split()
    while len(row) > _N_COLUMNS and not row[-1].strip():
        row.pop()
    if len(row) != _N_COLUMNS:
        raise InputError.at(source, number, _explain_columns(row))
    return [value.strip(" ") or (EMPTY if i > 1 else "") for i, value in enumerate(row)]


def _explain_columns(row: Row) -> str:
    cause = f"expected {_N_COLUMNS} columns, found {len(row)}"
    if len(row) > 1 and row[0][0].isdigit():
        return cause
    return f"{cause}. This does not look like CoNLL-U: plain text needs `parse --from text`"
