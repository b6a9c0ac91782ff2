"""The input files in a folder and its subfolders."""

import logging
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .names import (
    STANDARD_STREAM,
    Part,
    PathLike,
    accessing,
    display_name,
    file_type,
    is_url,
    local_path,
    locate,
)

# The hidden subfolder that marks a folder of shards.
SHARD_STATE = ".shards"

_OUR_RECORDS = (SHARD_STATE, "_SUCCESS", ".generated")

logger = logging.getLogger("spacy_arcs")


def files_in(path: PathLike, types: Collection[str]) -> list[PathLike]:
    """List a folder's files of these types in order, and name all the others in the log.

    Anything but a folder is listed as it is, whatever its type.
    """
    if path == STANDARD_STREAM or isinstance(path, Part):
        return [path]
    with accessing(path, "cannot be read"):
        if not _is_folder(path):
            return [path]
        found = list(_walk(path, _entries(path), types, {_identity(path)}))
    if not found:
        raise InputError(f"{display_name(path)}: this folder holds no {' or '.join(types)} file")
    return found


def _walk(
    folder: PathLike, entries: dict[str, bool], types: Collection[str], seen: set[object]
) -> Iterator[PathLike]:
    for name, is_folder in sorted(entries.items()):
        path = f"{os.fspath(folder).rstrip('/')}/{name}" if is_url(folder) else Path(folder, name)
        if name in _OUR_RECORDS:
            continue
        if name.startswith("."):
            _leave_out(path, "it is hidden")
        elif not is_folder and file_type(name) in types:
            yield path
        elif not is_folder:
            _leave_out(path, f"its name does not end in {' or '.join(types)}")
        elif _identity(path) in seen:
            _leave_out(path, "it is the same folder as another")
        elif SHARD_STATE in (inner := _entries(path)):
            _leave_out(path, "it holds the shards of an earlier run")
        else:
            seen.add(_identity(path))
            yield from _walk(path, inner, types, seen)


def _leave_out(path: PathLike, reason: str) -> None:
    logger.warning("Left out %s: %s.", display_name(path), reason)


def _identity(folder: PathLike) -> object:
    return local_path(folder) or folder


def _is_folder(path: PathLike) -> bool:
    if not is_url(path):
        return Path(path).is_dir()
    system, inner = locate(path)
    system.invalidate_cache()  # or a second call would miss the files added since
    return system.isdir(inner)


def _entries(folder: PathLike) -> dict[str, bool]:
    """Map each name in a folder to whether it is a folder too."""
    if not is_url(folder):
        with accessing(folder, "cannot be read"), os.scandir(folder) as entries:
            return {entry.name: entry.is_dir() for entry in entries}
    return list_remote(*locate(folder))


def list_remote(system: Any, folder: str) -> dict[str, bool]:
    """Map each name in a folder of an fsspec file system to whether it is a folder too."""
    return {
        Path(entry["name"]).name: entry["type"] == "directory"
        for entry in system.ls(folder, detail=True)
        # In a bucket, an empty object with the folder's own name may stand for the folder.
        if entry["name"].strip("/") != folder.strip("/")
    }
