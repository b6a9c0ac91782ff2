"""Head arrays, the form in which trees travel through the package.

`heads[i]` is the index of word i's head, `ROOT` if it is a root, or `NONE` if that is unknown.
One array may hold many sentences. Its heads are then indices into the whole array, unless they are
called *local*: those count from the first word of their own sentence.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Ints

ROOT = -1
NONE = -2


class CycleError(ValueError):
    """The heads lead round in a circle, through the word with index `word`."""

    def __init__(self, word: int) -> None:
        super().__init__(word)
        self.word = word


def check_acyclic(heads: Sequence[int]) -> None:
    """Raise `CycleError` unless the way up from every word comes to an end."""
    first_reached_from: list[int | None] = [None] * len(heads)
    for start in range(len(heads)):
        word = start
        while word >= 0 and first_reached_from[word] is None:
            first_reached_from[word] = start
            word = heads[word]
        if word >= 0 and first_reached_from[word] == start:
            raise CycleError(word)


def depths(heads: Sequence[int]) -> list[int]:
    """Return each word's distance from its root. One of unknown head counts as a root's child."""
    check_acyclic(heads)
    unseen = -1
    depth = [unseen if head >= 0 else int(head == NONE) for head in heads]
    for word in range(len(heads)):
        path = []
        while depth[word] == unseen:
            path.append(word)
            word = heads[word]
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


def shift(heads: Ints, distance: Ints | int) -> Ints:
    """Add `distance` to each head, leaving `ROOT` and `NONE` as they are.

    Adding the index of each word's sentence's first word makes local heads into those of a batch,
    and subtracting it does the reverse.
    """
    return np.where(heads >= 0, heads + distance, heads)


def renumber(heads: Ints, new_index: Ints) -> Ints:
    """Map heads through `new_index`, leaving `ROOT` and `NONE` as they are."""
    return np.where(heads >= 0, new_index.take(heads, mode="clip"), heads)
