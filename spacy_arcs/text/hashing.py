"""The one hash function behind every hashed feature."""

import numpy as np

from ..arrays import Ints
from ..jit import kernel


@kernel
def mix(state: np.uint64, value: np.uint64) -> np.uint64:
    """Fold `value` into a running hash. The high bits of the result are the well-mixed ones."""
    return (((state >> np.uint64(32)) ^ state) + value + np.uint64(1)) * np.uint64(
        0x9E3779B97F4A7C15
    )


@kernel
def bucket(state: np.uint64, n_buckets: int) -> int:
    return np.int64(((state >> np.uint64(32)) * np.uint64(n_buckets)) >> np.uint64(32))  # type: ignore[return-value]


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Where each different uint64 first occurs, and which of those each key is."""
    found = np.empty((2, len(keys)), np.int64)
    count = _number(keys, np.zeros(2 * len(keys) + 1, np.int32), found)
    return found[0, :count], found[1]


@kernel
def _number(keys: Ints, slots: Ints, found: Ints) -> int:
    count = 0
    for i in range(len(keys)):
        slot = bucket(mix(keys[i], np.uint64(0)), len(slots))
        while slots[slot] and keys[found[0, slots[slot] - 1]] != keys[i]:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if not slots[slot]:
            found[0, count] = i
            count = slots[slot] = count + 1
        found[1, i] = slots[slot] - 1
    return count
