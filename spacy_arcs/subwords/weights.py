"""Finding and reading the input embeddings in a model's safetensors files.

Such a file has the length of its header in eight bytes, the header in JSON, and then the tensors.
"""

import json
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, refusing_damage

# The names that the families of models give their table, from BERT's to those of static models.
_TABLE_NAMES = (
    "word_embeddings",
    "word_embedding",
    "embed_tokens",
    "tok_embeddings",
    "wte",
    "shared",
    "embed_in",
    "embeddings",
    "embedding",
)
_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 100_000_000  # the format's own limit


class Tensor(NamedTuple):
    """A matrix in a safetensors file, which lies in the bytes from `start` to `stop`."""

    name: str
    dtype: str
    shape: tuple[int, int]
    start: int
    stop: int

    def header(self) -> bytes:
        """Return the beginning of a file that holds this tensor alone."""
        offsets = [0, self.stop - self.start]
        entry = {"dtype": self.dtype, "shape": self.shape, "data_offsets": offsets}
        header = json.dumps({self.name: entry}).encode()
        header += b" " * (-len(header) % 8)
        return len(header).to_bytes(8, "little") + header


def choose_table(names: Iterable[str], where: str) -> str:
    """Pick the name of the input embeddings from those of a model's tensors."""
    by_last_part = {name.removesuffix(".weight").rpartition(".")[2]: name for name in sorted(names)}
    for last_part in _TABLE_NAMES:
        if last_part in by_last_part:
            return by_last_part[last_part]
    raise InputError(f"{where} has no input embeddings, such as word_embeddings or embed_tokens")


def find_table(read: Callable[[int, int], bytes], where: str) -> Tensor:
    """Find the input embeddings in a file, given a function that reads it from start to stop."""
    with refusing_damage(where, "is not a safetensors file"):
        length = int.from_bytes(read(0, 8), "little")
        if not 0 < length <= _LONGEST_HEADER:
            raise ValueError("the header's length is impossible")
        entries = json.loads(read(8, 8 + length))
        name = choose_table(entries, where)
        dtype, shape = entries[name]["dtype"], tuple(entries[name]["shape"])
        if dtype not in _DTYPES or len(shape) != 2:
            raise InputError(f"{where}: {name} is not a matrix of floats, but {dtype} {shape}")
        start, stop = (8 + length + offset for offset in entries[name]["data_offsets"])
        if stop - start != math.prod(shape) * np.dtype(_DTYPES[dtype]).itemsize:
            raise ValueError("the tensor's size does not fit its shape")
    return Tensor(name, dtype, shape, start, stop)


class Embeddings:
    """The input embeddings in a file on this machine, whose rows are read as they are needed."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:

            def read(start: int, stop: int) -> bytes:
                file.seek(start)
                return file.read(stop - start)

            tensor = find_table(read, str(path))
        if path.stat().st_size < tensor.stop:
            raise InputError(f"{path} is cut short: download it again")
        self.n_rows, self.width = tensor.shape
        self._is_bfloat = tensor.dtype == "BF16"
        self._table: Any = np.memmap(path, _DTYPES[tensor.dtype], "r", tensor.start, tensor.shape)

    def rows(self, ids: Ints) -> Floats:
        rows = np.asarray(self._table[ids])
        if self._is_bfloat:  # which is the upper half of a float32
            return (rows.astype(np.uint32) << 16).view(np.float32)
        return rows.astype(np.float32, copy=False)
