"""Layer normalisation. It has no gain or bias, since a learned map always follows it."""

import numpy as np

from ..arrays import Floats
from ..cache_lines import empty_rows
from ..jit import borrowing_kernel
from ..lanes import load, steps, store, total, zeros_for
from .common import Backprop


def normalize(X: Floats) -> tuple[Floats, Backprop]:
    Y, scales = np.empty_like(X), np.empty(len(X), X.dtype)
    normalize_rows(X, Y, scales)
    return Y, lambda dY: normalize_gradient(dY, Y, scales)


def normalize_gradient(dY: Floats, Y: Floats, scales: Floats) -> Floats:
    dX = empty_rows(len(Y), Y.shape[1], Y)
    _backward(np.ascontiguousarray(dY, Y.dtype), Y, scales, dX)
    return dX


@borrowing_kernel
def normalize_rows(X: Floats, Y: Floats, scales: Floats) -> None:
    """Fill `Y`, and note in `scales` the factor that each row took."""
    share = np.float32(1 / X.shape[1])
    for i in range(len(X)):
        sums, squares = zeros_for(X), zeros_for(X)
        for at in steps(X.shape[1]):
            x = load(X[i], at)
            sums += x
            squares += x * x
        mean = total(sums) * share
        variance = abs(total(squares) * share - mean * mean)
        scale = scales[i] = np.float32(1) / np.sqrt(variance + np.float32(1e-5))
        for at in steps(X.shape[1]):
            store(Y[i], at, (load(X[i], at) - mean) * scale)


@borrowing_kernel
def _backward(dY: Floats, Y: Floats, scales: Floats, dX: Floats) -> None:
    share = np.float32(1 / Y.shape[1])
    for i in range(len(Y)):
        sums, products = zeros_for(Y), zeros_for(Y)
        for at in steps(Y.shape[1]):
            dy = load(dY[i], at)
            sums += dy
            products += dy * load(Y[i], at)
        mean, along, scale = total(sums) * share, total(products) * share, scales[i]
        for at in steps(Y.shape[1]):
            store(dX[i], at, (load(dY[i], at) - mean - along * load(Y[i], at)) * scale)
