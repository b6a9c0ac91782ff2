"""Head arrays, the form in which trees travel through the package.

`heads[i]` is the index of word i's head, `ROOT` if it is a root, or `NONE` if that is unknown.
One array may hold many sentences. Its `bounds` then give the index at which each one begins,
followed by the array's length.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = -1
NONE = -2

_TRUE = np.array([True])

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]


class CycleError(ValueError):
    """The heads lead round in a circle, through the word with index `word`."""

    def __init__(self, word: int) -> None:
        super().__init__(word)
        self.word = word


def depths(heads: Sequence[int]) -> list[int]:
    """Each word's distance from its root; a word of unknown head counts as a root's child."""
    unseen, climbing = -1, -2
    depth = [unseen if head >= 0 else int(head == NONE) for head in heads]
    for word in range(len(heads)):
        path = []
        while depth[word] == unseen:
            depth[word] = climbing
            path.append(word)
            word = heads[word]
        if depth[word] == climbing:
            raise CycleError(word)
        for below in reversed(path):
            depth[below] = depth[word] + 1
            word = below
    return depth


def contract(heads: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Merge the words that share a value in `groups`, which must be sorted.

    Returns, for each distinct group, its word nearest the root and the group of that word's
    head. No other choice of word is sure to leave a tree.
    """
    by_depth = np.lexsort((np.array(depths(heads.tolist())), groups))
    tops = by_depth[np.diff(groups, prepend=-1) != 0]
    return tops, renumber(heads[tops], groups)


def renumber(heads: Ints, new_index: Ints) -> Ints:
    """Map heads through `new_index`, leaving `ROOT` and `NONE` as they are."""
    return np.where(heads >= 0, new_index.take(heads, mode="clip"), heads)


def spanned(heads: Ints) -> Bools:
    """Whether an arc passes over the gap before each word, so that no sentence can start there."""
    words = np.flatnonzero(heads >= 0)
    opened = np.bincount(np.minimum(words, heads[words]) + 1, minlength=len(heads) + 1)
    closed = np.bincount(np.maximum(words, heads[words]) + 1, minlength=len(heads) + 1)
    return np.cumsum(opened - closed)[:-1] > 0


def with_end(starts: Bools) -> Bools:
    """With one more item, which is true."""
    return np.concatenate((starts, _TRUE))


def bounds_of(starts: Bools) -> Ints:
    """The bounds of the stretches that begin wherever `starts` is true."""
    return with_end(starts).nonzero()[0]


def ranges(firsts: Ints, lengths: Ints) -> Ints:
    """The indices of stretches with these starts and lengths, end to end."""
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
