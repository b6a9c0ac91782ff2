"""The ways to name a file: a path, an fsspec URL, "-", or a range of one of those."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"

# With no name or time in gzip's header, the same text always gives the same bytes.
_COMPRESSORS: dict[str, Callable[[BinaryIO, Any], Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".xz": lzma.LZMAFile,
    ".bz2": bz2.BZ2File,
}
_QUERY = re.compile(r"\?[\w.-]+=.*", re.S)
_PASSWORD = re.compile(r"(://[^/:@]*):[^/]*@")


@dataclass(frozen=True)
class Part:
    """A range of a file's bytes, which can be read wherever a path can."""

    name: str  # as the user gave it
    url: str  # as any machine can find it
    start: int
    stop: int
    first_line: int = 1
    first_character: int = 0

    def __fspath__(self) -> str:
        return self.name


def is_url(path: PathLike) -> bool:
    return "://" in os.fspath(path)


def display_name(path: PathLike) -> str:
    """Name a file for messages and results, without a URL's password or signature."""
    if path == STANDARD_STREAM:
        return "standard input"
    if is_url(path):
        return _PASSWORD.sub(r"\1@", _QUERY.sub("", os.fspath(path)))
    return os.fspath(path)


def compression_of(path: PathLike) -> str:
    """Return the extension that says how a file is compressed, or "" if it is not."""
    suffix = _last_part(path).suffix.lower()
    return suffix if suffix in _COMPRESSORS else ""


def file_type(path: PathLike) -> str:
    """Return the extension under any compression: ".conllu" for "train.CONLLU.gz"."""
    return _uncompressed_name(path).suffix.lower()


def bare_name(path: PathLike) -> str:
    """Return the name without its folder and extensions: "train" for "ud/train.conllu.gz"."""
    return _uncompressed_name(path).stem


def through_compressor(
    file: BinaryIO, path: PathLike, mode: str
) -> AbstractContextManager[BinaryIO]:
    """Wrap an open file in the compression that its name calls for."""
    compression = compression_of(path)
    return _COMPRESSORS[compression](file, mode) if compression else nullcontext(file)


def locate(path: PathLike) -> tuple[Any, str]:
    """Find the fsspec file system of a path or URL, and the full path within that."""
    import fsspec

    if not is_url(path):
        return fsspec.filesystem("file"), Path(path).resolve().as_posix()
    with accessing(path, "cannot be opened"):
        return fsspec.url_to_fs(os.fspath(path))


def local_path(path: PathLike) -> Path | None:
    """Find the file of this machine that holds `path`, however that is spelt, if one does."""
    if path == STANDARD_STREAM:
        return None
    if not is_url(path):
        return Path(os.path.realpath(path))
    from fsspec.core import split_protocol
    from fsspec.implementations.local import LocalFileSystem, make_path_posix

    # In a chain such as "zip://a.txt::file:///b.zip", the last link holds the bytes.
    protocol, inner = split_protocol(os.fspath(path).rpartition("::")[2])
    if protocol is None or protocol in LocalFileSystem.protocol:
        return Path(os.path.realpath(make_path_posix(inner)))
    return None


@contextmanager
def accessing(path: PathLike, failure: str) -> Iterator[None]:
    """Turn what a file system raises into a message that names `path` and the `failure`."""
    # The client of each remote file system has exceptions of its own.
    expected = Exception if is_url(path) else (OSError, EOFError, lzma.LZMAError, zlib.error)
    try:
        yield
    except (InputError, UnicodeError):
        raise
    except expected as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        if is_url(path):
            cause = (
                "no such file" if isinstance(error, FileNotFoundError) else _QUERY.sub("", cause)
            )
        raise InputError(f"{display_name(path)}: {failure}: {cause}") from None


def _last_part(path: PathLike) -> Path:
    name = display_name(path).partition("::")[0] if is_url(path) else path
    return Path(Path(name).name)


def _uncompressed_name(path: PathLike) -> Path:
    name = _last_part(path)
    return name.with_suffix("") if compression_of(path) else name
