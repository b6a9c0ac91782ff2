"""Refusing, before any work is done, an output that would cost the user a file."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .names import STANDARD_STREAM, PathLike, display_name, local_path

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_output(output: PathLike | None, inputs: Iterable[PathLike]) -> None:
    """Refuse to write a file, or standard output, over an input, a folder or a protected file."""
    if output is None or output == STANDARD_STREAM:
        written = _status_of_stream(sys.stdout)
    else:
        target = target_of(output)
        if target.is_dir():
            raise InputError(f"{output} is a folder: name a file to write")
        check_writable(target)
        written = _status(target)
    # A terminal or /dev/null may well serve as both.
    if written is None or not stat.S_ISREG(written.st_mode):
        return
    for path in inputs:
        read = (
            _status_of_stream(sys.stdin) if path == STANDARD_STREAM else _status(local_path(path))
        )
        if read and os.path.samestat(read, written):
            raise InputError(
                f"the output, {display_name(path)}, is also an input: write to another file"
            )


def check_writable(path: Path) -> None:
    """Refuse a read-only file or folder, which renaming another over it would not respect."""
    status = _status(path)
    if status is None or not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return
    # The administrator has access to anything, so look at the file's mode too.
    if not (status.st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only: make it writable, or write to another place")


def target_of(output: PathLike) -> Path:
    """Find the local file that writing `output` would change, at the end of any links."""
    target = local_path(output)
    if target is None or "::" in os.fspath(output).partition("://")[2]:
        raise InputError(f"{display_name(output)}: only shards can be written to such a URL")
    return target


def _status(path: Path | None) -> os.stat_result | None:
    try:
        return path.stat() if path else None
    except OSError:
        return None


def _status_of_stream(stream: IO[Any]) -> os.stat_result | None:
    try:
        return os.fstat(stream.fileno())
    except (OSError, ValueError, AttributeError):  # a notebook's streams are no files
        return None
