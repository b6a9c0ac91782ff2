"""Types and helpers for flat arrays.

An array often holds many stretches end to end, such as the words of several sentences. Its
*bounds* then give the index at which each stretch begins, followed by the array's length.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]

_TRUE = np.array([True])


def with_end(starts: Bools) -> Bools:
    """Append one true item, for the end of the last stretch."""
    return np.concatenate((starts, _TRUE))


def bounds_of(starts: Bools) -> Ints:
    """Return the bounds of the stretches that begin wherever `starts` is true."""
    return with_end(starts).nonzero()[0]


def ranges(firsts: Ints, lengths: Ints) -> Ints:
    """List the indices of stretches with these starts and lengths, end to end."""
    return np.arange(lengths.sum()) + (firsts - lengths.cumsum() + lengths).repeat(lengths)


def pack(bounds: Ints, limit: int) -> Iterator[tuple[int, int]]:
    """Group stretches, as (first, last + 1), into runs of at most `limit` items.

    A stretch over the limit forms a run of its own.
    """
    first, edges = 0, bounds.tolist()
    while first < len(edges) - 1:
        stop = max(first + 1, bisect_right(edges, edges[first] + limit) - 1)
        yield first, stop
        first = stop


def bounds_from_sizes(sizes: Any) -> Ints:
    """Return the bounds of stretches that have these sizes."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=bounds[1:])
    return bounds
