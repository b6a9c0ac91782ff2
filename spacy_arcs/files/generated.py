"""Replacing what an earlier run wrote, and nothing else.

Each folder that we write to gets a record of our files there, with their digests. So a file that
the user has added or edited can be told from ours.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..errors import InputError
from .names import PathLike
from .write import replacing

RECORD = ".generated"


@contextmanager
def generating_folder(folder: Path, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Yield an empty folder, which on success replaces `folder` if all in that is ours."""
    check_folder(folder, inputs)
    with replacing(folder) as draft:
        draft.mkdir()
        yield draft
        check_folder(folder)  # again, as time has passed
        record_files(draft, list(draft.iterdir()))


@contextmanager
def generating_file(path: Path, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Yield a path to write to, which on success replaces `path` if that is ours."""
    check_file(path, inputs)
    with replacing(path) as draft:
        yield draft
        check_file(path)
    record_files(path.parent, [path])


def check_folder(folder: Path, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a folder that holds one of the inputs, or anything but our own files."""
    if folder.is_dir():
        digests = _read_record(folder)
        entries = (path for path in sorted(folder.iterdir()) if path.name != RECORD)
        if others := [path.name for path in entries if not _is_ours(path, digests)]:
            raise InputError(
                f"{folder} is to be replaced, but holds other files than were written there, or "
                f"ones that have been edited. Move them: {', '.join(others)}"
            )
    elif os.path.lexists(folder):
        raise InputError(f"{folder} is in the way of a folder of that name: move it")
    check_holds_no_input(folder, inputs)


def check_file(path: Path, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a file that is one of the inputs, or that is not as we wrote it."""
    check_holds_no_input(path, inputs)
    if os.path.lexists(path) and not _is_ours(path, _read_record(path.parent)):
        raise InputError(
            f"{path} is to be replaced, but spacy-arcs did not write it, or it has been edited: "
            "move it"
        )


def check_holds_no_input(target: Path, inputs: Iterable[PathLike]) -> None:
    for path in inputs:
        if is_within(path, target):
            raise InputError(f"{target} is to be replaced, so keep the input {path} elsewhere")


def is_within(path: PathLike, target: Path) -> bool:
    """Tell whether `path` is `target` or lies in it, however either is spelt."""
    if not target.exists():
        return False
    real = Path(path).resolve()
    return any(place.exists() and place.samefile(target) for place in (real, *real.parents))


def unused_paths(folder: Path, *patterns: str) -> list[Path]:
    """Put into patterns such as "model-{}" the lowest number with which none of them exists."""
    candidates = ([folder / pattern.format(n) for pattern in patterns] for n in count(1))
    return next(paths for paths in candidates if not any(map(os.path.lexists, paths)))


def holds_only_ours(folder: Path) -> bool:
    """Tell, by their names alone, whether the folder's files are those that we wrote there."""
    return {path.name for path in folder.iterdir()} == {RECORD, *_read_record(folder)}


def record_files(folder: Path, paths: Iterable[Path]) -> None:
    """Note that these files of the folder, as they are now, are ours."""
    digests = _read_record(folder) | {path.name: _digest(path) for path in paths}
    with replacing(folder / RECORD) as draft:
        draft.write_text(json.dumps(digests, indent=2, sort_keys=True), "utf-8")


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _is_ours(path: Path, digests: dict[str, str]) -> bool:
    if path.name not in digests or path.is_symlink() or not path.is_file():
        return False
    return digests[path.name] == _digest(path)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
