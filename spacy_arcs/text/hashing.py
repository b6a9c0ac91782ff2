"""The one hash function behind every hashed feature."""

import numpy as np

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
