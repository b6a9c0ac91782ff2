"""Dropout, at the rate that spaCy sets in a layer's `dropout_rate`."""

import numpy as np

from ..arrays import Bools, Floats
from .common import Backprop, Layer


def dropout(model: Layer, X: Floats, is_train: bool) -> tuple[Floats, Backprop]:
    rate = model.attrs["dropout_rate"]
    if not is_train or not rate:
        return X, lambda dY: dY
    mask = random_mask(X.shape, rate) * np.float32(1 / (1 - rate))
    return X * mask, lambda dY: dY * mask


def random_mask(shape: tuple[int, ...], rate: float) -> Bools:
    """Draw flags that are false with probability `rate`.

    They follow NumPy's global seed, but take only 16 random bits each.
    """
    size = int(np.prod(shape))
    bits = np.random.SFC64(np.random.randint(2**31)).random_raw(size // 4 + 1)
    return bits.view(np.uint16)[:size].reshape(shape) >= int(rate * 2**16)
