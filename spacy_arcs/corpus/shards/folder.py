"""A folder of shards, with a receipt for each, and a record of what they are all made from.

A receipt is written before its shard and removed after it. So wherever a run is killed, every
shard has a receipt that says what it was made from, and a file with none is not ours.
"""

import json
import os
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...files import SHARD_STATE, PathLike, display_name, is_url, local_path, locate
from .planning import Shard, input_stem
from .store import Store

_RECEIPTS = f"{SHARD_STATE}/receipts"
_CONTENTS = f"{SHARD_STATE}/contents.json"
_OWNER = f"{SHARD_STATE}/running"
_MANIFEST = "_SUCCESS"


class Receipt(NamedTuple):
    fingerprint: str  # of the input, the model and the options
    size: int
    n_tokens: int
    skipped: list[tuple[str, int]]  # each fault, and the characters that it cost


class ShardFolder(NamedTuple):
    store: Store
    run_id: bytes

    @classmethod
    def at(cls, output: PathLike, inputs: Iterable[PathLike]) -> "ShardFolder":
        """Refuse a folder in which a run could replace anything but earlier shards."""
        store, name = Store.at(output), display_name(output)
        for path in inputs:
            if _lies_in(path, store.url):
                raise InputError(
                    f"{name} holds the input {display_name(path)}: write to another folder"
                )
        if store.is_file():
            raise InputError(f"{name} is a file, but shards need a folder")
        if (names := store.names()) and SHARD_STATE not in names:
            raise InputError(f"{name} holds files that are not shards: name an empty folder")
        store.check_writable("")
        return cls(store, uuid.uuid4().hex.encode())

    def check_contents(self, command: str, shards: Sequence[Shard]) -> None:
        """Refuse a run that would remove a user's file, or the results of different work."""
        present, receipted = self.store.names(), self._receipted()
        if foreign := sorted({shard.name for shard in shards} & (present - receipted)):
            raise self._refusal(f"{foreign[0]}, which is not a shard", "move it")
        if not (finished := sorted(present & receipted)):
            return
        try:
            before = json.loads(self.store.read(_CONTENTS) or "")
        except ValueError:
            raise self._refusal("shards with no record of their command", "delete them") from None
        if before["command"] != command:
            raise self._refusal(f"the shards of `{before['command']}`", "delete them")
        inputs = self._inputs(shards)
        for name in finished:
            if inputs.get(input_stem(name), "") != before["inputs"].get(input_stem(name)):
                raise self._refusal(
                    f"shards of another input, such as {name}",
                    "name that input too, delete its shards",
                )

    @contextmanager
    def claiming(self, command: str, shards: Sequence[Shard]) -> Iterator[int]:
        """Take the folder over, and yield how many shards of an earlier plan were removed."""
        others = self._receipted() - {shard.name for shard in shards}
        try:
            self.store.remove(_MANIFEST)
            self.store.write(_OWNER, self.run_id)
            for name in others:
                self.discard(name)
            contents = {"command": command, "inputs": self._inputs(shards)}
            self.store.write(_CONTENTS, json.dumps(contents, indent=1).encode())
            yield len(others)
        finally:
            with suppress(InputError):  # it would hide what has ended the run
                self._check_is_ours()
                self.store.remove_drafts()
                self.store.remove(_OWNER)

    def finish(self, names: Iterable[str]) -> None:
        self._check_is_ours()
        self.store.write(_MANIFEST, "".join(f"{name}\n" for name in names).encode())

    def receipt(self, name: str) -> Receipt | None:
        """Return that of a shard that is there, and whole."""
        try:
            receipt = Receipt(**json.loads(self.store.read(_receipt_of(name)) or ""))
        except (json.JSONDecodeError, UnicodeError, TypeError):
            return None
        return receipt if self.store.size(name) == receipt.size else None

    def discard(self, name: str) -> None:
        self._check_is_ours()
        self.store.remove(name)
        self.store.remove(_receipt_of(name))

    def publish(self, draft: Path, receipt: Receipt) -> None:
        self._check_is_ours()
        self.store.write(_receipt_of(draft.name), json.dumps(receipt._asdict(), indent=1).encode())
        self.store.publish(draft, draft.name)

    def _check_is_ours(self) -> None:
        """No lock works on every file system, so of two runs at once the earlier gives way."""
        if self.store.read(_OWNER) != self.run_id:
            raise InputError(f"another run has taken over {display_name(self.store.url)}")

    def _receipted(self) -> set[str]:
        return {name.removesuffix(".json") for name in self.store.names(_RECEIPTS)}

    def _inputs(self, shards: Sequence[Shard]) -> dict[str, str]:
        """Name each input by the way to it from here, which holds if both are moved together."""
        return {input_stem(x.name): _way_to(x.source.name, self.store.url) for x in shards}

    def _refusal(self, holding: str, remedy: str) -> InputError:
        name = display_name(self.store.url)
        return InputError(f"{name} holds {holding}: {remedy}, or write to another folder")


def _lies_in(path: PathLike, folder: str) -> bool:
    if (local := local_path(path)) and (local_folder := local_path(folder)):
        return local.is_relative_to(local_folder)
    (system, inner), (folder_system, root) = locate(path), locate(folder)
    return type(system) is type(folder_system) and Path(inner).is_relative_to(root)


def _way_to(path: str, folder: str) -> str:
    local = local_path(path)
    if local is None or (is_url(path) and "::" in path):
        return display_name(path)
    if is_url(folder) or local.drive != Path(folder).drive:
        return str(local)
    return os.path.relpath(local, folder)


def _receipt_of(name: str) -> str:
    return f"{_RECEIPTS}/{name}.json"
