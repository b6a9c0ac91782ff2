"""The product that every dense layer takes: in floats to train, and in integers to predict."""

import weakref
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from ..arrays import Floats
from ..integers.product import RoundedMatrix, multiply, round_matrix
from .common import Layer, param

Matrix = Floats | RoundedMatrix  # of shape (inputs, outputs)

_NOTHING = np.zeros(0, np.float32)


class _Known(NamedTuple):
    rounded: RoundedMatrix
    values: Floats  # a copy of the weights, or nothing if they were not in training


# By the id of the array of weights, for as long as that lives.
_KNOWN: dict[int, _Known] = {}


def dense(X: Floats, W: Matrix, bias: Floats | None, residual: Floats | None, Y: Floats) -> None:
    """Set `Y`, which is contiguous, to the product of `X` and `W` plus any `bias` and `residual`.

    Kernels can call this too, if `W` is rounded.
    """
    if isinstance(W, RoundedMatrix):
        multiply(np.ascontiguousarray(X, np.float32), *W, bias, residual, Y)
        return
    np.matmul(X, W, out=Y)
    if bias is not None:
        Y += bias
    if residual is not None:
        Y += residual


@overload(dense, strict=False)
def _in_a_kernel(X: Any, W: Any, bias: Any, residual: Any, Y: Any) -> Any:
    def in_integers(X, W, bias, residual, Y):  # type: ignore[no-untyped-def]
        multiply(X, W.blocks, W.scales, W.offsets, bias, residual, Y)

    return in_integers


def matrix(model: Layer, name: str, is_train: bool, transposed: bool = False) -> Matrix:
    """Return the layer's matrix of this name, which is rounded unless it is to be trained.

    The layer keeps it with a row for each input, or if it is `transposed`, for each output.
    """
    weights = param(model, name)
    if is_train:
        return weights.T if transposed else weights
    known = _KNOWN.get(id(weights))
    # An optimizer changes weights in place, but only those that have a gradient.
    in_training = model.has_grad(name)
    if known is None or (in_training and not np.array_equal(known.values, weights)):
        if known is None:
            weakref.finalize(weights, _KNOWN.pop, id(weights), None)
        rounded = round_matrix(weights.T if transposed else weights)
        known = _KNOWN[id(weights)] = _Known(rounded, weights.copy() if in_training else _NOTHING)
    return known.rounded
