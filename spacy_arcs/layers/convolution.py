"""A depthwise convolution over each word and its two neighbours."""

import numpy as np

from ..arrays import Bools, Floats
from ..cache_lines import empty_rows
from ..jit import borrowing_kernel
from ..lanes import load, steps, store

BEFORE, SELF, AFTER, FIRST, LAST = range(5)


@borrowing_kernel
def convolve(X: Floats, breaks: Bools, taps: Floats, Y: Floats) -> None:
    """Fill `Y` by mixing each channel with its neighbours', but never across a break.

    `breaks[i]` is true if a stretch begins at word i; it has one more item than `X`, and both
    its ends are true. `taps` is (5, width): weights for the three words, then the rows added in
    place of a missing neighbour.
    """
    for i in range(len(X)):
        first, last = breaks[i], breaks[i + 1]
        for at in steps(X.shape[1]):
            left = load(taps[FIRST], at) if first else load(taps[BEFORE], at) * load(X[i - 1], at)
            right = load(taps[LAST], at) if last else load(taps[AFTER], at) * load(X[i + 1], at)
            store(Y[i], at, left + load(taps[SELF], at) * load(X[i], at) + right)


def convolve_gradients(dY: Floats, X: Floats, breaks: Bools, taps: Floats) -> tuple[Floats, Floats]:
    """Return the gradients of `X` and `taps`."""
    dX, d_taps = empty_rows(len(X), X.shape[1], X), np.zeros_like(taps)
    # The transpose is the same convolution, mirrored and with nothing added at the edges.
    mirrored = np.zeros_like(taps)
    mirrored[:FIRST] = taps[AFTER::-1]
    convolve(dY, breaks, mirrored, dX)
    _tap_gradients(dY, X, breaks, d_taps)
    return dX, d_taps


@borrowing_kernel
def _tap_gradients(dY: Floats, X: Floats, breaks: Bools, d_taps: Floats) -> None:
    for i in range(len(X)):
        first, last = breaks[i], breaks[i + 1]
        left, right = d_taps[FIRST if first else BEFORE], d_taps[LAST if last else AFTER]
        for at in steps(X.shape[1]):
            dy = load(dY[i], at)
            store(left, at, load(left, at) + (dy if first else dy * load(X[i - 1], at)))
            store(d_taps[SELF], at, load(d_taps[SELF], at) + dy * load(X[i], at))
            store(right, at, load(right, at) + (dy if last else dy * load(X[i + 1], at)))
