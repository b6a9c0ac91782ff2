"""A folder on any fsspec file system, in which a name is never a pattern.

fsspec's `rm`, `mv`, `copy` and `put` expand globs, so that "run[1]" would mean "run1". Only their
counterparts for single files are used here.
"""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...files import (
    SHARD_STATE,
    PathLike,
    accessing,
    check_writable,
    is_url,
    list_remote,
    local_path,
    locate,
)

_DRAFTS = f"{SHARD_STATE}/drafts"


class Store(NamedTuple):
    url: str  # for a local folder, its full path

    @classmethod
    def at(cls, folder: PathLike) -> "Store":
        is_plain = "::" not in os.fspath(folder) or not is_url(folder)
        local = local_path(folder) if is_plain else None
        return cls(str(local) if local else os.fspath(folder).rstrip("/"))

    def is_file(self) -> bool:
        with self._locating("") as (system, path):
            return system.isfile(path)

    def names(self, subfolder: str = "") -> set[str]:
        with self._locating(subfolder) as (system, path), suppress(FileNotFoundError):
            return set(list_remote(system, path))
        return set()

    def read(self, name: str) -> bytes | None:
        with self._locating(name) as (system, path), suppress(FileNotFoundError):
            return system.cat_file(path)
        return None

    def size(self, name: str) -> int | None:
        with self._locating(name) as (system, path), suppress(FileNotFoundError):
            return system.size(path)
        return None

    def check_writable(self, name: str) -> None:
        if not is_url(self.url):
            check_writable(Path(self.url, name))

    def remove(self, name: str) -> None:
        self.check_writable(name)
        with self._locating(name) as (system, path), suppress(FileNotFoundError):
            system.rm_file(path)

    def write(self, name: str, data: bytes) -> None:
        with self.drafting(Path(name).name) as draft:
            draft.write_bytes(data)
            self.publish(draft, name)

    @contextmanager
    def drafting(self, name: str) -> Iterator[Path]:
        """Yield a local path to write a file to, from which `publish` takes it."""
        self._make_folder(_DRAFTS)
        parent = None if is_url(self.url) else Path(self.url, _DRAFTS)
        with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as scratch:
            yield Path(scratch, name)

    def publish(self, draft: Path, name: str) -> None:
        """Put a finished file in its place, in one step."""
        self._make_folder(name.rpartition("/")[0])
        with self._locating(name) as (system, path):
            if not is_url(self.url):
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())  # or a power cut could leave the name without the bytes
                draft.replace(path)
                return
            upload = f"{path.removesuffix(name)}{_DRAFTS}/{uuid.uuid4().hex}"
            system.put_file(str(draft), upload)
            try:
                system.cp_file(upload, path)
            except NotImplementedError:  # those that cannot copy have a true rename
                system.mv(upload, path)
            else:
                system.rm_file(upload)

    def remove_drafts(self) -> None:
        if not is_url(self.url):
            shutil.rmtree(Path(self.url, _DRAFTS), ignore_errors=True)
        for name in self.names(_DRAFTS):
            self.remove(f"{_DRAFTS}/{name}")

    def _make_folder(self, name: str) -> None:
        with self._locating(name) as (system, path):
            # A bucket needs no folders, and `makedirs` would create one whose name is misspelt.
            if path.startswith("/") or not is_url(self.url):
                system.makedirs(path, exist_ok=True)

    @contextmanager
    def _locating(self, name: str) -> Iterator[tuple[Any, str]]:
        system, root = locate(self.url)
        with accessing(self.url, "cannot be written"):
            system.invalidate_cache()  # other processes write here too
            yield system, f"{root}/{name}".rstrip("/")
