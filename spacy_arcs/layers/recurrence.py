"""A gated linear recurrence, with half of the channels running each way.

    c[i] = sigmoid(f[i]) * c[i - 1] + (1 - sigmoid(f[i])) * z[i]
    y[i] = c[i] * silu(g[i])

The gates do not depend on the state, as in the quasi-recurrent networks of Bradbury et al. (2017),
so every matrix product stays outside the loop over words.
"""

import numpy as np

from ..arrays import Bools, Floats
from ..jit import kernel
from .common import Backprop

F, Z, G = range(3)
_ONE = np.float32(1)


def scan(gates: Floats, bias: Floats, breaks: Bools) -> tuple[Floats, Backprop]:
    """(words, 3 * width) -> (words, width). The state starts from zero at each of `breaks`.

    `bias` is added to `gates` on the way, which saves a pass over them.
    """
    n_words, half = len(gates), gates.shape[1] // 6
    gates, bias = gates.reshape(n_words, 2, 3, half), bias.reshape(2, 3, half)
    cells, Y = np.empty((n_words, 2, half), gates.dtype), np.empty((n_words, 2, half), gates.dtype)
    _forward(gates, bias, breaks, np.empty(half, gates.dtype), cells, Y)

    def backprop(dY: Floats) -> Floats:
        d_gates = np.empty_like(gates)
        carry = np.empty(half, gates.dtype)
        _backward(dY.reshape(Y.shape), gates, bias, breaks, cells, carry, d_gates)
        return d_gates.reshape(n_words, 6 * half)

    return Y.reshape(n_words, 2 * half), backprop


@kernel
def _sigmoid(x: np.float32) -> np.float32:
    """Within 1e-4 of the true value, by a Padé form of tanh. Unlike exp, it vectorises."""
    f = np.float32
    x = f(0.5) * x
    x = f(4.9) if x > f(4.9) else x
    x = f(-4.9) if x < f(-4.9) else x
    square = x * x
    above = f(135135) + square * (f(17325) + square * (f(378) + square))
    below = f(135135) + square * (f(62370) + square * (f(3150) + square * f(28)))
    return f(0.5) + f(0.5) * x * above / below


@kernel
def _forward(
    gates: Floats, bias: Floats, breaks: Bools, cell: Floats, cells: Floats, Y: Floats
) -> None:
    n_words = len(gates)
    for side in range(2):
        for step in range(n_words):
            i = n_words - 1 - step if side else step
            if breaks[i + side]:
                for j in range(len(cell)):
                    cell[j] = 0
            for j in range(len(cell)):
                keep = _sigmoid(gates[i, side, F, j] + bias[side, F, j])
                z = gates[i, side, Z, j] + bias[side, Z, j]
                g = gates[i, side, G, j] + bias[side, G, j]
                c = z + keep * (cell[j] - z)
                cell[j] = cells[i, side, j] = c
                Y[i, side, j] = c * g * _sigmoid(g)


@kernel
def _backward(
    dY: Floats,
    gates: Floats,
    bias: Floats,
    breaks: Bools,
    cells: Floats,
    carry: Floats,
    d_gates: Floats,
) -> None:
    n_words = len(gates)
    for side in range(2):
        for step in range(n_words):
            i = step if side else n_words - 1 - step
            if breaks[i + 1 - side]:
                for j in range(len(carry)):
                    carry[j] = 0
            # Three loops, because LLVM will not vectorise one that writes to so many arrays.
            for j in range(len(carry)):
                g = gates[i, side, G, j] + bias[side, G, j]
                gate, dy = _sigmoid(g), dY[i, side, j]
                d_gates[i, side, G, j] = dy * cells[i, side, j] * gate * (_ONE + g - g * gate)
                carry[j] += dy * g * gate
            for j in range(len(carry)):
                keep = _sigmoid(gates[i, side, F, j] + bias[side, F, j])
                d_gates[i, side, Z, j] = carry[j] * (_ONE - keep)
                carry[j] *= keep
            for j in range(len(carry)):
                # keep * (previous cell - z) is this cell - z.
                z = gates[i, side, Z, j] + bias[side, Z, j]
                d_gates[i, side, F, j] = d_gates[i, side, Z, j] * (cells[i, side, j] - z)
