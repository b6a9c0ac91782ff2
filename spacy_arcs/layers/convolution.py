"""A depthwise convolution over each word and its two neighbours."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats
from ..jit import kernel

BEFORE, SELF, AFTER, FIRST, LAST = range(5)


def convolve(
    X: Floats, breaks: Bools, taps: Floats
) -> tuple[Floats, Callable[[Floats], tuple[Floats, Floats]]]:
    """Mix each channel with its neighbours', but never across a break.

    `breaks[i]` is true if a stretch begins at word i; it has one more item than `X`, and both
    its ends are true. `taps` is (5, width): weights for the three words, then the rows added in
    place of a missing neighbour. The callback returns the gradients of `X` and `taps`.
    """
    Y = np.empty_like(X)
    _forward(X, breaks, taps, Y)

    def backprop(dY: Floats) -> tuple[Floats, Floats]:
        dX, d_taps = np.empty_like(X), np.zeros_like(taps)
        # The transpose is the same convolution, mirrored and with nothing added at the edges.
        mirrored = np.zeros_like(taps)
        mirrored[:FIRST] = taps[AFTER::-1]
        _forward(dY, breaks, mirrored, dX)
        _tap_gradients(dY, X, breaks, d_taps)
        return dX, d_taps

    return Y, backprop


@kernel
def _forward(X: Floats, breaks: Bools, taps: Floats, Y: Floats) -> None:
    for i in range(len(X)):
        first, last = breaks[i], breaks[i + 1]
        # At an edge (where a flag counts as 1) the word stands in for its missing neighbour.
        before = i - 1 + first
        after = i + 1 - last
        for j in range(X.shape[1]):
            left, right = taps[BEFORE, j] * X[before, j], taps[AFTER, j] * X[after, j]
            left = taps[FIRST, j] if first else left
            right = taps[LAST, j] if last else right
            Y[i, j] = left + taps[SELF, j] * X[i, j] + right


@kernel
def _tap_gradients(dY: Floats, X: Floats, breaks: Bools, d_taps: Floats) -> None:
    for i in range(len(X)):
        for tap in range(FIRST):
            if (tap == BEFORE and breaks[i]) or (tap == AFTER and breaks[i + 1]):
                edge = FIRST if tap == BEFORE else LAST
                for j in range(X.shape[1]):
                    d_taps[edge, j] += dY[i, j]
            else:
                for j in range(X.shape[1]):
                    d_taps[tap, j] += dY[i, j] * X[i + tap - SELF, j]
