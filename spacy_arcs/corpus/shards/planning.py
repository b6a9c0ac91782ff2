"""Cutting the inputs into shards, and naming those. Neither depends on the number of workers."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from ...errors import InputError
from ...files import (
    Part,
    bare_name,
    compression_of,
    display_name,
    is_url,
    locate,
    open_bytes,
    reading,
)
from ...treebank.sentence import COLUMN_NAMES
from ...unicode import normalize
from ..inputs import Files, InputFormat

_DEFAULT_MEGABYTES = 8
_WINDOW = 2**17

_COLUMNS = re.compile(rb"#\s*global\.columns\s*=(.*)")
_LINE_END = re.compile(rb"\S[ \t\r]*\n")
# A cut after any of these divides no record, paragraph or sentence, nor one from its comments.
# Text has a second choice, for a paragraph so long that it would be cut in any case.
_SAFE_POINTS = {
    "text": [re.compile(rb"\n[ \t\r]*\n(?=[ \t]*\S)"), re.compile(rb"[.!?]\s+(?=\S)")],
    "conllu": [re.compile(rb"\n[0-9].*\n[ \t\r]*\n")],
    "lines": [_LINE_END],
    "jsonl": [_LINE_END],
}


class Shard(NamedTuple):
    source: Part
    format: InputFormat
    stem: str  # unique in the run, and fit for a sent_id
    suffix: str
    is_last: bool  # of its input

    @property
    def name(self) -> str:
        return f"{self.stem}.{self.suffix}"


def plan_shards(files: Files, megabytes: float | None, suffix: str) -> list[Shard]:
    """Cut each file into parts of about this size, and name the shard of each."""
    step = max(int((megabytes or _DEFAULT_MEGABYTES) * 1e6), 1)
    can_cut = _has_ascii_line_breaks(files.encoding)
    shards = []
    for path, stem in _stems([os.fspath(path) for path in files.paths]).items():
        its_format = files.format_of(path)
        with reading(path):
            system, inner = locate(path)
            info = system.info(inner)
            size = info["size"]
            if info["type"] != "file" or size is None:
                name = display_name(path)
                raise InputError(f"{name}: shards are made from plain files of known size")
            cuts = []
            if size > step and can_cut and not compression_of(path):
                with open_bytes(path) as file:
                    if not _is_conllu_plus(file.read(_WINDOW)):
                        cuts = list(_cuts(file, size, step, _SAFE_POINTS[its_format]))
        for index, (start, stop) in enumerate(pairwise([0, *cuts, size])):
            part = Part(path, path if is_url(path) else inner, start, stop)
            shards.append(Shard(part, its_format, f"{stem}-{index:05}", suffix, stop == size))
    return shards


def input_stem(shard_name: str) -> str:
    """Return the part of a shard's name that stands for its input."""
    return shard_name.rpartition("-")[0]


def _stems(paths: list[str]) -> dict[str, str]:
    """Name each file by its bare name, with a hash of its path where that is not enough."""
    stems = {}
    for path in paths:
        stems[path] = re.sub(r"^\.|[^\w.-]", "_", normalize("NFC", bare_name(path)))
    counts = Counter(stem.lower() for stem in stems.values())
    return {
        path: stem if counts[stem.lower()] == 1 else f"{stem}-{_short_hash(path)}"
        for path, stem in stems.items()
    }


def _has_ascii_line_breaks(encoding: str) -> bool:
    try:
        return b"\r\n".decode(encoding, "ignore") == "\r\n"
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None


def _is_conllu_plus(opening: bytes) -> bool:
    """Say whether a file has columns of its own, which no part but the first could know."""
    match = _COLUMNS.search(opening)
    return match is not None and tuple(match[1].decode("latin-1").split()) != COLUMN_NAMES


def _cuts(file: BinaryIO, size: int, step: int, choices: list[re.Pattern[bytes]]) -> Iterator[int]:
    """Find the first safe point at least `step` bytes after each cut."""
    position = step
    while position < size:
        file.seek(position)
        window = file.read(_WINDOW)
        # Near the end of the file, no paragraph is so long that it needs the second choice.
        patterns = choices if len(window) == _WINDOW else choices[:1]
        match = next(filter(None, (pattern.search(window) for pattern in patterns)), None)
        if match is None:
            position += _WINDOW // 2
            continue
        position += match.end()
        if position < size:
            yield position
        position += step


def _short_hash(path: str) -> str:
    return hashlib.sha256(os.fsencode(display_name(path))).hexdigest()[:12]
