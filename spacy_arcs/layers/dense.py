"""The product that every dense layer takes: in floats to train, and in integers to predict."""

import weakref
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..integers.product import RoundedMatrix, multiply, round_matrix
from .common import Layer, param

_NOTHING = np.zeros(0, np.float32)


class _Known(NamedTuple):
    rounded: RoundedMatrix
    values: Floats  # a copy of the weights, or nothing if they were not in training


# By the id of the array of weights, for as long as that lives.
_KNOWN: dict[int, _Known] = {}


def dense(
    model: Layer,
    name: str,
    X: Floats,
    is_train: bool,
    *,
    bias: Floats = _NOTHING,
    transposed: bool = False,
    out: Floats | None = None,
) -> Floats:
    """Multiply `X` by the layer's matrix of this name, and add any `bias`.

    The matrix has a row for each input, or if it is `transposed`, for each output.
    """
    weights = param(model, name)
    W = weights.T if transposed else weights
    if is_train:
        out = np.matmul(X, W, out=out)
        if len(bias):
            out += bias
        return out
    known = _KNOWN.get(id(weights))
    # An optimizer changes weights in place, but only those that have a gradient.
    in_training = model.has_grad(name)
    if known is None or (in_training and not np.array_equal(known.values, weights)):
        if known is None:
            weakref.finalize(weights, _KNOWN.pop, id(weights), None)
        known = _Known(round_matrix(W), weights.copy() if in_training else _NOTHING)
        _KNOWN[id(weights)] = known
    if out is None:
        out = np.empty((len(X), W.shape[1]), np.float32)
    multiply(np.ascontiguousarray(X, np.float32), *known.rounded, bias, out)
    return out
