"""Reading and writing text files: compressed or not, and never half-written."""

import gzip
import io
import json
import lzma
import os
import re
import select
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from .errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"
DEFAULT_ENCODING = "utf-8-sig"
MAX_LINE_LENGTH = 1_000_000

# With no name or time in gzip's header, the same text always gives the same bytes.
_COMPRESSORS: dict[str, Callable[[BinaryIO, str], Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".xz": lzma.LZMAFile,
}
_UNDECODED = re.compile("[\udc80-\udcff]")
_PATIENCE_SECONDS = 0.25

_input_is_flowing = False


@dataclass(frozen=True)
class Part:
    """A range of a file's bytes, which can be read wherever a path can."""

    name: str  # as the user gave it
    url: str  # as any machine can find it
    start: int
    stop: int

    def __fspath__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return f"{self.name} after byte {self.start}" if self.start else self.name


def is_url(path: PathLike) -> bool:
    return "://" in os.fspath(path)


def is_compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() in _COMPRESSORS


def locate(path: PathLike) -> tuple[Any, str]:
    """The fsspec file system of a path or URL, and the full path within that."""
    import fsspec

    try:
        if is_url(path):
            return fsspec.url_to_fs(os.fspath(path))
        return fsspec.filesystem("file"), Path(path).resolve().as_posix()
    except (ImportError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def file_type(path: PathLike) -> str:
    """The extension under any compression: ".conllu" for "train.CONLLU.gz"."""
    name = Path(Path(path).name.lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSORS else name).suffix


def files_in(path: PathLike, types: Iterable[str]) -> list[PathLike]:
    """`path` itself, or if it is a folder, the files of those types in it, by name."""
    entries: Iterable[PathLike]
    if path == STANDARD_STREAM or isinstance(path, Part):
        return [path]
    if is_url(path):
        system, inner = locate(path)
        if not system.isdir(inner):
            return [path]
        names = (Path(entry).name for entry in system.ls(inner, detail=False))
        entries = (f"{os.fspath(path).rstrip('/')}/{name}" for name in names)
    elif Path(path).is_dir():
        entries = Path(path).iterdir()
    else:
        return [path]
    found = [f for f in entries if file_type(f) in types and Path(f).name[0] != "."]
    if not found:
        raise InputError(f"{path}: this folder holds no {' or '.join(types)} file")
    return sorted(found, key=os.fspath)


def read_lines(path: PathLike, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Stream a file's lines, with their ends; one over `MAX_LINE_LENGTH` comes in pieces.

    Bytes that do not decode come through as surrogates, for `check_decoded` to place.
    """
    try:
        with reading(path), _open_text(path, encoding) as file:
            yield from iter(partial(file.readline, MAX_LINE_LENGTH), "")
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        raise InputError(f"{display_name(path)}: {error}; check --encoding") from None


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Turn a failure to read `path` into a message that names it."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{display_name(path)}: cannot be read: {cause}") from None


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file, a URL or a `Part`, as it is stored."""
    if isinstance(path, Part):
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
    """A JSON file, or for one named .jsonl, the list of the values on its lines."""
    lines, source = list(read_lines(path)), display_name(path)
    for number, line in enumerate(lines, 1):
        check_decoded(line, source, number)

    def parse(text: str, first_line: int) -> Any:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            raise InputError.at(
                source, first_line + error.lineno - 1, f"not JSON: {error.msg}"
            ) from None

    if file_type(path) == ".jsonl":
        return [parse(line.strip(), number) for number, line in enumerate(lines, 1) if line.strip()]
    return parse("".join(lines), 1)


def check_decoded(line: str, source: str, number: int) -> None:
    if not line.isascii() and (match := _UNDECODED.search(line)):
        byte = ord(match[0]) - 0xDC00
        raise InputError.at(
            source,
            number,
            f"byte 0x{byte:02X} cannot be decoded. If the file is not UTF-8, name its "
            "encoding with --encoding, such as cp1252 or utf-16",
        )


def check_whole(line: str, source: str, number: int) -> None:
    if len(line) >= MAX_LINE_LENGTH:
        cause = f"the line is over the limit of {MAX_LINE_LENGTH:,} characters"
        raise InputError.at(source, number, cause)


def would_wait(path: PathLike) -> bool:
    """Whether `path` is standard input and has nothing more to read just now.

    A writer that has been keeping ahead gets a moment to catch up. Otherwise chance would decide
    where batches end, and with that the last bits of the scores.
    """
    global _input_is_flowing
    if path != STANDARD_STREAM:
        return False
    if os.name == "nt":  # where `select` takes sockets only
        return sys.stdin.isatty()
    ready, _, _ = select.select([sys.stdin], [], [], _PATIENCE_SECONDS * _input_is_flowing)
    _input_is_flowing = bool(ready)
    return not ready


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write a file or folder to. It takes the place of `path` on success only."""
    target = Path(path)
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # a device or a pipe
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        if target.is_dir() and draft.is_dir():
            target.rename(Path(scratch, target.name + ".old"))
        draft.replace(target)


@contextmanager
def writing(path: PathLike | None) -> Iterator[TextIO]:
    """Open `path`, or standard output, for UTF-8 text with Unix line ends."""
    if path is None or path == STANDARD_STREAM:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        yield sys.stdout
        return
    with writing_bytes(path) as binary, io.TextIOWrapper(binary, "utf-8", newline="\n") as file:
        yield file


@contextmanager
def writing_bytes(path: PathLike | None) -> Iterator[BinaryIO]:
    """Open `path`, compressed as its name says, or standard output."""
    if path is None or path == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    with replacing(path) as draft, draft.open("wb") as raw, _through(raw, path, "wb") as file:
        yield file


def check_output(output: PathLike | None, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any work is done, to write a file over an input or a folder."""
    if output is None or output == STANDARD_STREAM or not Path(output).exists():
        return
    if Path(output).is_dir():
        raise InputError(f"{output} is a folder: name a file to write")
    for path in inputs:
        if path == STANDARD_STREAM:
            same = os.path.samestat(os.fstat(0), Path(output).stat())
        else:
            same = Path(path).exists() and Path(path).samefile(output)
        if same and Path(output).is_file():
            raise InputError(f"{output} is also an input: write to another file")


@contextmanager
def _open_text(path: PathLike, encoding: str) -> Iterator[TextIO]:
    if path != STANDARD_STREAM:
        with (
            open_bytes(path) as raw,
            _through(raw, path, "rb") as binary,
            io.TextIOWrapper(binary, encoding, errors="surrogateescape") as file,
        ):
            yield file
        return
    file = io.TextIOWrapper(sys.stdin.buffer, encoding, errors="surrogateescape")
    try:
        yield file
    finally:
        file.detach()


def _through(file: BinaryIO, path: PathLike, mode: str) -> AbstractContextManager[BinaryIO]:
    compressor = _COMPRESSORS.get(Path(path).suffix.lower())
    return compressor(file, mode) if compressor else nullcontext(file)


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
