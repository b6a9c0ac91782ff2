"""Confidences that agree across the k best trees."""

import numpy as np

from ..arrays import Floats, Ints


def share_among_rivals(heads: Ints, labels: Ints, confidences: Floats) -> Floats:
    """Make each word's rival arcs add up to 1 at most, in the order of their trees.

    The arrays are (ranks, words). The first tree keeps its values, which are the calibrated ones.
    An arc has one value in every tree: that of the first that holds it. If the first tree's arc
    has 0.7, and two rivals have 0.4 and 0.2, then those share the 0.3 that is left: 0.2 and 0.1.
    """
    first_rank = np.empty(heads.shape, np.int64)
    for rank in range(len(heads)):
        is_same = (heads[: rank + 1] == heads[rank]) & (labels[: rank + 1] == labels[rank])
        first_rank[rank] = is_same.argmax(axis=0)
    is_new = first_rank == np.arange(len(heads))[:, None]
    values = np.minimum.accumulate(np.where(is_new, confidences, 1).astype(np.float64))
    claimed = np.where(is_new, values, 0)[1:].sum(axis=0)
    left = 1 - values[0]
    values[1:] *= np.divide(left, claimed, out=np.ones_like(left), where=claimed > left)
    # Rounded down, so that the sum also holds for the three decimals that are written.
    values[1:] = np.floor(values[1:] * 1000) / 1000
    return np.take_along_axis(values, first_rank, axis=0).astype(np.float32)
