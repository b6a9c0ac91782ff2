"""CoNLL-U Plus, in which a header names a file's columns.

In memory every row has the ten standard columns, and a sentence's `Plus` keeps the others.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from .sentence import COLUMN_NAMES, EMPTY, ID, Plus, Row, Sentence

Columns = tuple[str, ...]

_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")


def read_header(lines: Iterable[str], source: str, first_line: int) -> Columns | None:
    """Return the columns that a header among the opening comments names, if there is one."""
    for number, line in enumerate(lines, first_line):
        if not line.startswith("#"):
            break
        if match := _HEADER.match(line):
            names = tuple(x.upper() if x.upper() in COLUMN_NAMES else x for x in match[1].split())
            if not {"ID", "FORM"} <= set(names) or len(set(names)) < len(names):
                cause = "global.columns should name ID and FORM, and no column twice"
                raise InputError.at(source, number, cause)
            return names
    return None


def standardize(sentence: Sentence, columns: Columns) -> None:
    """Put rows that have these `columns` into the standard ones, and set the others aside."""
    cells = [dict(zip(columns, row, strict=True)) for row in sentence.rows]
    sentence.rows = [[row.get(name, EMPTY) for name in COLUMN_NAMES] for row in cells]
    others = [name for name in columns if name not in COLUMN_NAMES]
    values = {row["ID"]: {name: row[name] for name in others} for row in cells}
    sentence.plus = Plus(columns, values)
    sentence.comments = _without_header(sentence.comments)


def columns_of(sentence: Sentence) -> Columns:
    """Return the columns of the file that a sentence was read from."""
    return tuple(sentence.plus.columns) if sentence.plus else COLUMN_NAMES


def merge_columns(layouts: Iterable[Sequence[str]]) -> Columns:
    """List every column that any of the layouts has, in the order in which they first occur."""
    return tuple(dict.fromkeys(name for layout in layouts for name in layout)) or COLUMN_NAMES


def columns_for(sentences: Sequence[Sentence]) -> Columns:
    """Choose the columns of a file for these sentences: their own, and any since filled in."""
    columns = merge_columns(dict.fromkeys(map(columns_of, sentences)))
    filled = [
        name
        for index, name in enumerate(COLUMN_NAMES)
        if name not in columns and any(row[index] != EMPTY for x in sentences for row in x.rows)
    ]
    return merge_columns([columns, filled])


def check_columns(sentence: Sentence, columns: Columns) -> None:
    """Refuse a sentence that would lose a column in a file that has begun with these."""
    if lost := [name for name in columns_for([sentence]) if name not in columns]:
        cause = f"the output has begun with no column {lost[0]}: write this input to another"
        raise InputError.at(sentence.source, sentence.line, cause)


def header(columns: Columns) -> str:
    """Return the first line of a file with these columns. The standard ones need none."""
    return "" if columns == COLUMN_NAMES else f"# global.columns = {' '.join(columns)}\n"


def format_sentences(sentences: Iterable[Sentence], columns: Columns) -> Iterator[str]:
    """Give each sentence's text, in these columns."""
    if columns == COLUMN_NAMES:
        return (sentence.to_text() for sentence in sentences)
    return (_rearranged(sentence, columns).to_text() for sentence in sentences)


def other_cells(sentence: Sentence, row: Row) -> dict[str, str]:
    """Return a row's values in the columns that are not standard."""
    return sentence.plus.values.get(row[ID], {}) if sentence.plus else {}


def _rearranged(sentence: Sentence, columns: Columns) -> Sentence:
    rows = []
    for row in sentence.rows:
        cells = dict(zip(COLUMN_NAMES, row, strict=True)) | other_cells(sentence, row)
        rows.append([cells.get(name, EMPTY) for name in columns])
    return Sentence(_without_header(sentence.comments), rows)


def _without_header(comments: list[str]) -> list[str]:
    return [line for line in comments if not _HEADER.match(line)]
