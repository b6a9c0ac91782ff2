"""Reading text, from files that may be compressed or remote, and from standard input."""

import codecs
import io
import json
import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..errors import InputError
from .names import (
    STANDARD_STREAM,
    Part,
    PathLike,
    accessing,
    display_name,
    is_url,
    locate,
    through_compressor,
)
from .types import format_named_by

DEFAULT_ENCODING = "utf-8-sig"
MAX_LINE_LENGTH = 1_000_000

_UNDECODED = re.compile("[\udc80-\udcff]")
_CHARACTERS_AT_ONCE = 2**15
_PATIENCE_SECONDS = 0.25

_input_is_flowing = False


def read_lines(path: PathLike, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Stream a file's lines, with their ends; one over `MAX_LINE_LENGTH` comes in pieces.

    Bytes that do not decode come through as surrogates, for `check_decoded` to place.
    """
    with _decoding(path, encoding) as file:
        yield from iter(partial(file.readline, MAX_LINE_LENGTH), "")


def read_parts(path: PathLike, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Do as `read_lines` does, but give many lines at once, which is faster."""
    with _decoding(path, encoding) as file:
        while part := file.read(_CHARACTERS_AT_ONCE) + file.readline(MAX_LINE_LENGTH):
            yield part


def first_line_of(path: PathLike) -> int:
    """Return the number, in the whole file, of the line that `read_lines` begins with."""
    return path.first_line if isinstance(path, Part) else 1


def first_character_of(path: PathLike) -> int:
    """Return how many characters of the whole file come before what `read_lines` begins with."""
    return path.first_character if isinstance(path, Part) else 0


def reading(path: PathLike) -> AbstractContextManager[None]:
    """Turn a failure to read `path` into a message that names it."""
    return accessing(path, "cannot be read")


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file, a URL, a `Part` or standard input, as it is stored."""
    if path == STANDARD_STREAM:
        yield sys.stdin.buffer
    elif isinstance(path, Part):
        with open_bytes(path.url) as whole:
            whole.seek(path.start)
            yield io.BufferedReader(_Limited(whole, path.stop - path.start))
    elif is_url(path):
        system, inner = locate(path)
        with system.open(inner, "rb") as file:
            yield file
    else:
        with Path(path).open("rb") as file:
            yield file


def read_json(path: PathLike) -> Any:
    """Read a JSON file, or for one named as JSON Lines, the list of the values on its lines."""
    lines, source = list(read_lines(path)), display_name(path)
    for number, line in enumerate(lines, 1):
        check_decoded(line, source, number)

    def parse(text: str, first_line: int) -> Any:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            raise InputError.at(source, line, f"not JSON: {error.msg}") from None

    if format_named_by(path) == "jsonl":
        return [parse(line.strip(), number) for number, line in enumerate(lines, 1) if line.strip()]
    return parse("".join(lines), 1)


def check_decoded(text: str, source: str, first_line: int) -> None:
    """Refuse text from `read_lines` that was not written in the encoding that it was read in."""
    if "\0" in text:
        position = text.index("\0")
        cause = (
            "there is a NUL character, so this is binary data or UTF-16. For UTF-16, give "
            "--encoding utf-16, or utf-16-le if the file has no byte-order mark"
        )
    elif not text.isascii() and (match := _UNDECODED.search(text)):
        position = match.start()
        cause = (
            f"byte 0x{ord(match[0]) - 0xDC00:02X} cannot be decoded. If the file is not UTF-8, "
            "name its encoding with --encoding, such as cp1252 or utf-16"
        )
    else:
        return
    raise InputError.at(source, first_line + text.count("\n", 0, position), cause)


def check_whole(line: str, source: str, number: int) -> None:
    """Refuse a line that `read_lines` had to cut."""
    if len(line) >= MAX_LINE_LENGTH:
        cause = f"the line is over the limit of {MAX_LINE_LENGTH:,} characters"
        raise InputError.at(source, number, cause)


def is_stream(path: PathLike) -> bool:
    """Say whether `path` can be read only once, as a pipe can."""
    if isinstance(path, Part):
        return False
    return path == STANDARD_STREAM or not (is_url(path) or Path(path).is_file())


def would_wait(path: PathLike) -> bool:
    """Say whether `path` is standard input and has nothing more to read just now.

    A writer that has been keeping ahead gets a moment to catch up. Otherwise chance would decide
    where batches end, and with that the last bits of the scores.
    """
    global _input_is_flowing
    if path != STANDARD_STREAM:
        return False
    if os.name == "nt":  # where `select` takes sockets only
        return sys.stdin.isatty()
    ready, _, _ = select.select([sys.stdin], [], [], _PATIENCE_SECONDS if _input_is_flowing else 0)
    _input_is_flowing = bool(ready)
    return not ready


@contextmanager
def _decoding(path: PathLike, encoding: str) -> Iterator[TextIO]:
    """Open a file as text, and turn any failure to read it into a message."""
    try:
        codecs.lookup(encoding)
        with reading(path), _open_text(path, encoding) as file:
            yield file
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        raise InputError(f"{display_name(path)}: {error}; check --encoding") from None


@contextmanager
def _open_text(path: PathLike, encoding: str) -> Iterator[TextIO]:
    with open_bytes(path) as raw, through_compressor(raw, path, "rb") as binary:
        file = io.TextIOWrapper(binary, encoding, errors="surrogateescape")
        try:
            yield file
        finally:
            file.detach()  # or it would close standard input


class _Limited(io.RawIOBase):
    """The next `size` bytes of a file."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._left = file, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), self._left))
        buffer[: len(data)] = data
        self._left -= len(data)
        return len(data)
