"""Arrays that begin a cache line. A vector that spans two lines loads at half speed."""

from typing import Any

import numpy as np

from ..jit import kernel

_CACHE_LINE = 64


@kernel
def empty_rows(n_rows: int, width: int, like: Any) -> Any:
    """Allocate a matrix whose items have the type of those of the array `like`."""
    spare = np.empty(n_rows * width + _CACHE_LINE, like.dtype)
    first = -np.int64(spare.ctypes.data) % _CACHE_LINE // spare.itemsize
    return spare[first : first + n_rows * width].reshape(n_rows, width)
