"""Layer normalisation. It has no gain or bias, since a learned map always follows it."""

import numpy as np

from ..arrays import Floats
from ..jit import kernel
from .common import Backprop


def normalize(X: Floats) -> tuple[Floats, Backprop]:
    Y, scales = np.empty_like(X), np.empty(len(X), X.dtype)
    _forward(X, Y, scales)

    def backprop(dY: Floats) -> Floats:
        dX = np.empty_like(Y)
        _backward(dY, Y, scales, dX)
        return dX

    return Y, backprop


@kernel
def _forward(X: Floats, Y: Floats, scales: Floats) -> None:
    share = np.float32(1 / X.shape[1])
    for i in range(len(X)):
        mean = squares = np.float32(0)
        for j in range(X.shape[1]):
            mean += X[i, j]
            squares += X[i, j] * X[i, j]
        mean *= share
        variance = abs(squares * share - mean * mean)
        scale = scales[i] = np.float32(1) / np.sqrt(variance + np.float32(1e-5))
        for j in range(X.shape[1]):
            Y[i, j] = (X[i, j] - mean) * scale


@kernel
def _backward(dY: Floats, Y: Floats, scales: Floats, dX: Floats) -> None:
    share = np.float32(1 / Y.shape[1])
    for i in range(len(Y)):
        mean = along = np.float32(0)
        for j in range(Y.shape[1]):
            mean += dY[i, j]
            along += dY[i, j] * Y[i, j]
        mean, along, scale = mean * share, along * share, scales[i]
        for j in range(Y.shape[1]):
            dX[i, j] = (dY[i, j] - mean - along * Y[i, j]) * scale
