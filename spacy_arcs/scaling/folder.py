"""A folder of shards, on any fsspec file system, with a receipt for each.

A receipt is written before its shard and removed after it. So wherever a run is killed, every
shard has a receipt that says what it was made from.
"""

import json
import os
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from ..errors import InputError
from ..files import PathLike, is_url, locate

_STATE = ".shards"
_RECEIPTS = f"{_STATE}/receipts"
_DRAFTS = f"{_STATE}/drafts"
_MANIFEST = "_SUCCESS"


class Receipt(NamedTuple):
    fingerprint: str  # of the input, the model and the options
    size: int
    n_tokens: int
    faults: list[str]


class ShardFolder(NamedTuple):
    url: str

    @classmethod
    def at(cls, output: PathLike, inputs: Iterable[PathLike]) -> "ShardFolder":
        """Refuse a folder in which a run could replace anything but earlier shards."""
        system, root = locate(output)
        for path in inputs:
            its_system, inner = locate(path)
            if type(its_system) is type(system) and Path(inner).is_relative_to(root):
                raise InputError(f"{output} holds the input {path}: write to another folder")
        if system.isfile(root):
            raise InputError(f"{output} is a file, but shards need a folder")
        folder = cls(os.fspath(output).rstrip("/") if is_url(output) else root)
        if (names := folder._list("")) and _STATE not in names:
            raise InputError(f"{output} holds files that are not shards: name an empty folder")
        return folder

    def begin(self, names: list[str]) -> int:
        """Make ready for these shards. Remove others made from the same inputs, and count them."""
        others = {name.removesuffix(".json") for name in self._list(_RECEIPTS)} - set(names)
        inputs = set(map(_input_of, names))
        if foreign := sorted(x for x in others & {*self._list("")} if _input_of(x) not in inputs):
            raise InputError(
                f"{self.url} holds shards of another input, such as {foreign[0]}: name that "
                "input too, delete its shards, or write to another folder"
            )
        self._remove(_MANIFEST)
        self._remove(_DRAFTS)
        for name in _RECEIPTS, _DRAFTS:
            system, path = self._locate(name)
            system.makedirs(path, exist_ok=True)
        for name in others:
            self.discard(name)
        return len(others)

    def finish(self, names: Iterable[str]) -> None:
        self._put(_MANIFEST, "".join(f"{name}\n" for name in names))
        self._remove(_DRAFTS)

    def receipt(self, name: str) -> Receipt | None:
        """That of a shard that is there, and whole."""
        system, path = self._locate(name)
        try:
            receipt = Receipt(**json.loads(system.cat_file(self._locate(_receipt_of(name))[1])))
            return receipt if system.size(path) == receipt.size else None
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def discard(self, name: str) -> None:
        self._remove(name)
        self._remove(_receipt_of(name))

    @contextmanager
    def drafting(self, name: str) -> Iterator[Path]:
        """A local path to write a shard to, from which `publish` takes it."""
        system, drafts = self._locate(_DRAFTS)
        parent = drafts if isinstance(system, LocalFileSystem) else None
        with tempfile.TemporaryDirectory(dir=parent) as scratch:
            yield Path(scratch, name)

    def publish(self, draft: Path, receipt: Receipt) -> None:
        self._put(_receipt_of(draft.name), json.dumps(receipt._asdict(), indent=1) + "\n")
        self._move(draft, draft.name)

    def _put(self, name: str, text: str) -> None:
        with self.drafting(Path(name).name) as draft:
            draft.write_bytes(text.encode())
            self._move(draft, name)

    def _move(self, draft: Path, name: str) -> None:
        system, path = self._locate(name)
        if isinstance(system, LocalFileSystem):
            with draft.open("rb+") as file:
                os.fsync(file.fileno())  # or a power cut could leave the name without the bytes
            draft.replace(path)
        else:
            _, upload = self._locate(f"{_DRAFTS}/{uuid.uuid4().hex}")
            system.put_file(str(draft), upload)
            system.mv(upload, path)

    def _list(self, name: str) -> list[str]:
        system, path = self._locate(name)
        try:
            return [Path(entry).name for entry in system.ls(path, detail=False)]
        except FileNotFoundError:
            return []

    def _remove(self, name: str) -> None:
        system, path = self._locate(name)
        with suppress(FileNotFoundError):
            system.rm(path, recursive=True)

    def _locate(self, name: str) -> tuple[AbstractFileSystem, str]:
        system, root = locate(self.url)
        system.invalidate_cache()  # other processes write here too
        return system, f"{root}/{name}".rstrip("/")


def _input_of(name: str) -> str:
    return name.rpartition("-")[0]


def _receipt_of(name: str) -> str:
    return f"{_RECEIPTS}/{name}.json"
