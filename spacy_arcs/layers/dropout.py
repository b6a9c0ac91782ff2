"""Dropout, at the rate that spaCy sets in a layer's `dropout_rate`."""

import numpy as np

from ..arrays import Bools, Floats
from ..cache_lines import empty_rows
from ..jit import borrowing_kernel
from .common import Backprop, Layer

_U32 = np.uint32


def dropout(
    model: Layer, X: Floats, is_train: bool, residual: Floats | None = None
) -> tuple[Floats, Backprop]:
    """Drop items of the matrix `X`, and then add any `residual`.

    The mask is not kept: the backward pass draws it again from the same seed.
    """
    rate = model.attrs["dropout_rate"]
    if not is_train or not rate:
        return X if residual is None else X + residual, lambda dY: dY
    seed = _draw_seed()

    def apply(X: Floats, residual: Floats | None = None) -> Floats:
        Y = empty_rows(len(X), X.shape[1], X)
        _drop(X.ravel(), seed, rate, None if residual is None else residual.ravel(), Y.ravel())
        return Y

    return apply(X, residual), apply


def random_mask(shape: tuple[int, ...], rate: float) -> Bools:
    """Draw flags that are false with probability `rate`. They follow NumPy's global seed."""
    mask = np.empty(shape, bool)
    _fill_mask(_draw_seed(), rate, mask.ravel())
    return mask


def _draw_seed() -> int:
    return np.random.randint(2**31)


@borrowing_kernel
def _is_kept(seed: int, index: int, rate: float) -> bool:
    """Hash the index with MurmurHash3's last step. Unlike a generator's draws, that vectorises."""
    bits = _U32(_U32(index) * _U32(0x9E3779B9) + _U32(seed))
    bits = _U32(_U32(bits ^ bits >> _U32(16)) * _U32(0x85EBCA6B))
    bits = _U32(_U32(bits ^ bits >> _U32(13)) * _U32(0xC2B2AE35))
    return bits >= _U32(rate * 0xFFFFFFFF)  # type: ignore[return-value]


@borrowing_kernel
def _drop(X: Floats, seed: int, rate: float, residual: Floats | None, Y: Floats) -> None:
    gain, zero = np.float32(1 / (1 - rate)), np.float32(0)
    for i in range(len(X)):
        y = X[i] * (gain if _is_kept(seed, i, rate) else zero)
        Y[i] = y if residual is None else y + residual[i]


@borrowing_kernel
def _fill_mask(seed: int, rate: float, mask: Bools) -> None:
    for i in range(len(mask)):
        mask[i] = _is_kept(seed, i, rate)
