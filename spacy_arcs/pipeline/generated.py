"""Replacing what an earlier run wrote, and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from ..files import PathLike, replacing

_MARKER = ".generated"


@contextmanager
def generating(folder: Path, source: PathLike | None = None) -> Iterator[Path]:
    """As `replacing` for a folder, if that is one made here before and does not hold `source`."""
    check_generated(folder, source)
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / _MARKER).touch()
        yield draft


def check_generated(folder: Path, source: PathLike | None = None) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise InputError(f"{folder} is to be replaced, but holds other files: move them")
    if source is not None and Path(source).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder} is to be replaced: keep the treebank elsewhere")
