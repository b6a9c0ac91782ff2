"""A small table of subword vectors with its tokenizer, which gives any word a vector."""

import zlib
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..jit import borrowing_kernel
from .splitter import Splitter

# A word's vector is the sum of its pieces' rows over the root of their number, and then
# the row of its last piece.
N_VIEWS = 2


class SubwordTable:
    """Each piece has a row of int8, and a float16 scale. One whose scale is 0 is skipped."""

    def __init__(self, tokenizer: bytes, integers: Any, scales: Any) -> None:
        """Take a tokenizer.json that zlib has compressed, whose ids are the rows."""
        if (integers.dtype, integers.ndim, scales.shape) != (np.int8, 2, integers.shape[:1]):
            raise ValueError("the table and its scales do not fit each other")
        self._integers = np.require(integers, requirements=["C", "W"])  # as the kernel has them
        self._parts = tokenizer, self._integers, scales
        self._scales = scales.astype(np.float32)
        self._split = Splitter(zlib.decompress(tokenizer).decode())

    def __reduce__(self) -> tuple[Any, ...]:
        return SubwordTable, self._parts

    def to_data(self) -> dict[str, Any]:
        """Return the arguments that make this table."""
        return dict(zip(["tokenizer", "integers", "scales"], self._parts, strict=True))

    @property
    def width(self) -> int:
        """This is the width of a word's vector."""
        return N_VIEWS * self._integers.shape[1]

    def vectors(self, words: Sequence[str]) -> Floats:
        """Return a row for each word, which is zero if none of its pieces is known."""
        ids, bounds = flatten(list(map(self._split, words)))
        if ids.max(initial=0) >= len(self._scales):
            raise ValueError("the tokenizer has more pieces than the table has rows")
        views = np.zeros((len(words), N_VIEWS, self._integers.shape[1]), np.float32)
        _pool(self._integers, self._scales, ids, bounds, views)
        return views.reshape(len(words), self.width)


def flatten(splits: Sequence[list[int]]) -> tuple[Ints, Ints]:
    """Lay the words' pieces end to end, and return them with the bounds of the words."""
    bounds = np.cumsum([0, *map(len, splits)])
    return np.fromiter(chain.from_iterable(splits), np.int64, bounds[-1]), bounds


@borrowing_kernel
def _pool(integers: Ints, scales: Floats, ids: Ints, bounds: Ints, views: Floats) -> None:
    for word in range(len(views)):
        total, last = views[word, 0], views[word, 1]
        n_pieces = 0
        for place in range(bounds[word], bounds[word + 1]):
            row, scale = integers[ids[place]], scales[ids[place]]
            if scale:
                n_pieces += 1
                for at in range(len(row)):
                    last[at] = scale * np.float32(row[at])
                    total[at] += last[at]
        if n_pieces > 1:
            # The root keeps the length about the same for any number of pieces.
            share = np.float32(1 / np.sqrt(n_pieces))
            for at in range(len(total)):
                total[at] *= share
