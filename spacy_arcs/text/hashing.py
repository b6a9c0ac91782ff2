"""The one hash function behind every hashed feature, and two tables that use it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import kernel


@kernel
def mix(state: np.uint64, value: np.uint64) -> np.uint64:
    """Fold `value` into a running hash. The high bits of the result are the well-mixed ones."""
    folded = (state >> np.uint64(32)) ^ state
    return (folded + value + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)


@kernel
def bucket(state: np.uint64, n_buckets: int) -> int:
    """Scale a hash's high bits to a number below `n_buckets`."""
    return np.int64(((state >> np.uint64(32)) * np.uint64(n_buckets)) >> np.uint64(32))  # type: ignore[return-value]


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Number the different uint64 keys. Return where each first occurs, and each key's number.

    For [7, 9, 7, 4], those are [0, 1, 3] and [0, 1, 0, 2].
    """
    firsts = np.empty(len(keys), np.int64)
    numbers = np.empty(len(keys), np.int64)
    count = _number(keys, np.zeros(2 * len(keys) + 1, np.int32), firsts, numbers)
    return firsts[:count], numbers


@kernel
def _number(keys: Ints, slots: Ints, firsts: Ints, numbers: Ints) -> int:
    """Probe `slots` in turn for each key. A slot holds a key's number plus 1, or 0 if free."""
    count = 0
    for i in range(len(keys)):
        slot = bucket(mix(keys[i], np.uint64(0)), len(slots))
        while slots[slot] and keys[firsts[slots[slot] - 1]] != keys[i]:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if not slots[slot]:
            firsts[count] = i
            count += 1
            slots[slot] = count
        numbers[i] = slots[slot] - 1
    return count


class Memo(NamedTuple):
    """A map between uint64 numbers, of a fixed size: a key pushes out any other in its slot.

    A slot holds a value, and its key XOR that value. So a slot that another thread has half
    written matches no key (Hyatt and Mann 2002), and no lock is needed.
    """

    slots: Ints

    @classmethod
    def empty(cls, size: int = 2**17) -> "Memo":
        return cls(np.zeros((size, 2), np.uint64))

    def recall(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return a value for each key, and the indices of the keys whose value is not known."""
        values, missed = np.empty(len(keys), np.uint64), np.empty(len(keys), np.int64)
        return values, missed[: _recall(self.slots, keys, values, missed)]

    def remember(self, keys: Ints, values: Ints) -> None:
        _remember(self.slots, keys, values)


@kernel
def _recall(slots: Ints, keys: Ints, values: Ints, missed: Ints) -> int:
    n_missed = 0
    for i in range(len(keys)):
        slot = bucket(mix(keys[i], np.uint64(0)), len(slots))
        value = values[i] = slots[slot, 0]
        missed[n_missed] = i
        n_missed += value == 0 or slots[slot, 1] ^ value != keys[i]
    return n_missed


@kernel
def _remember(slots: Ints, keys: Ints, values: Ints) -> None:
    for i in range(len(keys)):
        slot = bucket(mix(keys[i], np.uint64(0)), len(slots))
        slots[slot, 0], slots[slot, 1] = values[i], keys[i] ^ values[i]
