"""A gated linear recurrence, with half of the channels running each way.

    c[i] = sigmoid(f[i]) * c[i - 1] + (1 - sigmoid(f[i])) * z[i]
    y[i] = c[i] * silu(g[i])

The gates do not depend on the state, as in the quasi-recurrent networks of Bradbury et al. (2017),
so every matrix product stays outside the loop over words.
"""

from typing import Any

import numpy as np

from ..arrays import Bools, Floats
from ..cache_lines import empty_rows, prefetch
from ..jit import borrowing_kernel
from ..lanes import at_least, at_most, load, steps, store, zeros_for

F, Z, G = range(3)
# The CPU does not foresee a walk over half of each row, so words are fetched this far ahead.
_AHEAD = 4


@borrowing_kernel
def _sigmoid(x: Any) -> Any:
    """Come within 1e-4 of the true value in each lane, by a Padé form of tanh(x / 2)."""
    x = at_least(at_most(x, 9.8), -9.8)
    square = x * x
    above = 8648640 + square * (277200 + square * (1512 + square))
    below = 34594560 + square * (3991680 + square * (50400 + square * 112))
    return 0.5 + x * above / below


@borrowing_kernel
def scan(gates: Floats, bias: Floats, breaks: Bools, cells: Floats, Y: Floats) -> None:
    """Fill `Y`, (words, width), from `gates`, (words, 3 * width), to which `bias` is added.

    The state starts from zero at each of `breaks`. `cells` has a row for each word, as the backward
    pass needs, or else one row for the latest state.
    """
    n_words, half = len(gates), len(bias) // 6
    gates, bias = gates.reshape(n_words, 2, 3, half), bias.reshape(2, 3, half)
    cells, Y = cells.reshape(len(cells), 2, half), Y.reshape(n_words, 2, half)
    for side in range(2):
        previous = cells[0, side]
        for step in range(n_words):
            i = n_words - 1 - step if side else step
            if len(cells) > 1:  # a batch in training is too large for the cache
                soon = max(i - _AHEAD, 0) if side else min(i + _AHEAD, n_words - 1)
                prefetch(gates[soon, side])
                prefetch(cells[soon, side])
                prefetch(Y[soon, side])
            starts, current = breaks[i + side], cells[min(i, len(cells) - 1), side]
            for at in steps(half):
                keep = _sigmoid(load(gates[i, side, F], at) + load(bias[side, F], at))
                z = load(gates[i, side, Z], at) + load(bias[side, Z], at)
                g = load(gates[i, side, G], at) + load(bias[side, G], at)
                cell = zeros_for(cells) if starts else load(previous, at)
                cell = z + keep * (cell - z)
                store(current, at, cell)
                store(Y[i, side], at, cell * g * _sigmoid(g))
            previous = current


def scan_gradient(dY: Floats, gates: Floats, bias: Floats, breaks: Bools, cells: Floats) -> Floats:
    """Return the gradient of the gates."""
    d_gates, carry = (
        empty_rows(len(gates), gates.shape[1], gates),
        np.empty(len(bias) // 6, gates.dtype),
    )
    _backward(dY, gates, bias, breaks, cells, carry, d_gates)
    return d_gates


@borrowing_kernel
def _backward(
    dY: Floats,
    gates: Floats,
    bias: Floats,
    breaks: Bools,
    cells: Floats,
    carry: Floats,
    d_gates: Floats,
) -> None:
    n_words, half = len(gates), len(carry)
    gates, d_gates = gates.reshape(n_words, 2, 3, half), d_gates.reshape(n_words, 2, 3, half)
    dY, cells = dY.reshape(n_words, 2, half), cells.reshape(n_words, 2, half)
    bias = bias.reshape(2, 3, half)
    for side in range(2):
        for step in range(n_words):
            i = step if side else n_words - 1 - step
            soon = min(i + _AHEAD, n_words - 1) if side else max(i - _AHEAD, 0)
            prefetch(gates[soon, side])
            prefetch(d_gates[soon, side])
            prefetch(cells[soon, side])
            prefetch(dY[soon, side])
            ends = breaks[i + 1 - side]
            for at in steps(half):
                keep = _sigmoid(load(gates[i, side, F], at) + load(bias[side, F], at))
                z = load(gates[i, side, Z], at) + load(bias[side, Z], at)
                g = load(gates[i, side, G], at) + load(bias[side, G], at)
                gate, dy, cell = _sigmoid(g), load(dY[i, side], at), load(cells[i, side], at)
                d_cell = dy * g * gate + (zeros_for(carry) if ends else load(carry, at))
                dz = d_cell * (1 - keep)
                store(carry, at, d_cell * keep)
                # keep * (previous cell - z) is this cell - z.
                store(d_gates[i, side, F], at, dz * (cell - z))
                store(d_gates[i, side, Z], at, dz)
                store(d_gates[i, side, G], at, dy * cell * gate * (1 + g - g * gate))
