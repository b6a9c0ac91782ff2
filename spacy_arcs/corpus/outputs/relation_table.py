"""Relations as the output of a run, as CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from ...files import PathLike
from .relations import Record, RelationOutput

COLUMNS = (
    *("file", "id"),
    *("subject", "subject_entity", "subject_type"),
    *("predicate", "particle"),
    *("object", "object_entity", "object_type"),
    *("share", "price", "date", "obliques"),
    *("negated", "asserted", "modality", "confidence", "sentence"),
)

# Excel takes a file for UTF-8 only if it opens with a byte-order mark.
_HEADER = codecs.BOM_UTF8 + ",".join(COLUMNS).encode() + b"\r\n"
_BETWEEN_ITEMS = " | "
# Excel holds 32,767 units of UTF-16 in a cell, and starts a new cell with any more.
_LONGEST_CELL = 16_000

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
# These are = + - and @, with their full-width and small forms, and the minus sign.
_SIGN = r"[=+\-@\uff1d\uff0b\uff0d\uff20\ufe66\ufe62\ufe63\ufe6b\u2212]"
_SKIPPED = r'[\s"\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]*'
# Where the list separator is a semicolon, a cell starts after each one, whatever our quotes say.
# After a last one, our closing quote would open a cell that swallows the next row.
_FORMULA_START = re.compile(rf"^(?={_SKIPPED}{_SIGN})|(?<=;)(?={_SKIPPED}(?:{_SIGN}|\Z))")


class RelationTableOutput(RelationOutput):
    format = "csv"
    command = "relations --to csv"

    def format_records(self, records: Iterable[Record]) -> str:
        text = io.StringIO()
        # With quotes around every cell, an importer that also splits at semicolons keeps it whole.
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_row, records))
        return text.getvalue()

    def write(self, chunks: Iterable[bytes], path: PathLike | None) -> None:
        super().write(chain([_HEADER], chunks), path)


def _row(record: Record) -> list[str]:
    obliques = record["obliques"]
    values = record | {
        "price": _entities_of_type(obliques, "MONEY"),
        "date": _entities_of_type(obliques, "DATE"),
        "obliques": _BETWEEN_ITEMS.join(map(_with_preposition, obliques)),
    }
    return [_cell(values.get(column)) for column in COLUMNS]


def _entities_of_type(obliques: list[Record], wanted: str) -> str:
    return _BETWEEN_ITEMS.join(item["entity"] for item in obliques if item["type"] == wanted)


def _with_preposition(oblique: Record) -> str:
    preposition = oblique["preposition"]
    return f"{preposition} {oblique['phrase']}" if preposition else oblique["phrase"]


def _cell(value: Any) -> str:
    """Put a value on one line, with an apostrophe wherever a formula could begin."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    text = _CONTROLS.sub(" ", str(value))
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "…"
    return _FORMULA_START.sub("'", text)
