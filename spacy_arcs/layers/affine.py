"""An affine map. It trains by NumPy's BLAS, which is about three times as fast as thinc's BLIS."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Ints
from .common import CPU, Backprop, Layer, column_sums, inc_grad, param, random_weights, set_param
from .dense import dense, matrix


def Affine(nO: int | None = None, nI: int | None = None) -> Layer:
    """Map (rows, nI) to (rows, nO). `W` has a row for each output."""
    dims = {"nO": nO, "nI": nI}
    return Model("affine", forward, init=init, dims=dims, params={"W": None, "b": None}, ops=CPU)


def forward(model: Layer, X: Floats, is_train: bool) -> tuple[Floats, Backprop]:
    bias = param(model, "b")
    Y = np.empty((len(X), len(bias)), bias.dtype)
    dense(X, matrix(model, "W", is_train, transposed=True), bias, None, Y)

    def backprop(dY: Floats) -> Floats:
        inc_grad(model, "W", dY.T @ X)
        inc_grad(model, "b", column_sums(dY))
        return dY @ param(model, "W")

    return Y, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    set_param(model, "W", random_weights(model.get_dim("nI"), model.get_dim("nO")).T)
    set_param(model, "b", np.zeros(model.get_dim("nO")))


def widened(layer: Layer, nO: int) -> Layer:
    """Copy `layer` with more outputs, which start out less likely than the old ones.

    It has to be a new layer: optimizers keep state, in the old shape, under a layer's id.
    """
    wider = Affine(nO, layer.get_dim("nI")).initialize()
    if n_old := layer.get_dim("nO"):
        W, b = param(layer, "W"), param(layer, "b")
        param(wider, "W")[:] = np.vstack([W, np.tile(W.mean(0), (nO - n_old, 1))])
        param(wider, "b")[:] = np.append(b, np.full(nO - n_old, b.min() - 1))
    return wider


def imprint(layer: Layer, X: Floats, classes: Ints, first_new: int) -> None:
    """Restart each output from `first_new` as a copy of the old one that its rows of `X` favour.

    A trained model is sure of its labels, and a rare new one would never catch up from nothing.
    """
    W, b = param(layer, "W"), param(layer, "b")
    for new in range(first_new, len(b)):
        scores, _ = layer.begin_update(X[classes == new])
        old = scores[:, :first_new].sum(axis=0).argmax()
        W[new], b[new] = W[old], b[old] - 1
