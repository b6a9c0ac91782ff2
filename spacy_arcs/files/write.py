"""Writing files so that each appears whole or not at all."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from .guards import check_writable, target_of
from .names import STANDARD_STREAM, PathLike, is_url, through_compressor

_MOST_LINKS = 40


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write a file or folder to. It takes the place of `path` on success only."""
    target = target_of(path)
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # a device or a pipe
        return
    check_writable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if draft.is_file():
            with draft.open("rb+") as file:
                os.fsync(file.fileno())  # or a power cut could leave the name without the bytes
        if target.exists():
            shutil.copymode(target, draft)
        if target.is_dir() and draft.is_dir():
            _swap_folders(draft, target)
        else:
            draft.replace(target)


@contextmanager
def writing(path: PathLike | None) -> Iterator[TextIO]:
    """Open `path`, or standard output, for UTF-8 text with Unix line ends."""
    with writing_bytes(path) as binary:
        # A file's name, quoted in a report, need not be UTF-8.
        file = io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n", write_through=True)
        try:
            yield file
        finally:
            file.detach()  # or it would close standard output


@contextmanager
def writing_bytes(path: PathLike | None) -> Iterator[BinaryIO]:
    """Open `path`, compressed as its name says, or standard output."""
    if path is None or path == STANDARD_STREAM:
        sys.stdout.flush()
        yield getattr(sys.stdout, "buffer", None) or cast(BinaryIO, _Decoding(sys.stdout))
        sys.stdout.flush()
        return
    with ExitStack() as stack:
        if (descriptor := _descriptor_named_by(path)) is not None:
            # To open it anew would empty a file that the shell has opened for appending.
            raw = stack.enter_context(os.fdopen(descriptor, "wb", closefd=False))
        else:
            raw = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        yield stack.enter_context(through_compressor(raw, path, "wb"))


def _swap_folders(draft: Path, target: Path) -> None:
    old = draft.with_name(f"{draft.name}.old")
    try:
        target.rename(old)
        draft.rename(target)
    finally:
        if not target.exists():  # interrupted between the two
            old.rename(target)


def _descriptor_named_by(path: PathLike) -> int | None:
    """Return the open file that a path such as /dev/stdout or /dev/fd/3 leads to, if it does."""
    link = Path(os.fspath(path).partition("://")[2] if is_url(path) else path)
    for _ in range(_MOST_LINKS):
        if link.parent.resolve() == Path("/dev/fd").resolve() and link.name.isdecimal():
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


class _Decoding(io.RawIOBase):
    """Takes whole pieces of UTF-8 to a stream that accepts only text, such as a notebook's."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._stream.write(data.decode())
        return len(data)
