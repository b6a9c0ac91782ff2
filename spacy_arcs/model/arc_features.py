"""The labeller's hidden layer: a vector for each arc, from its dependent and its head."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..trees import Floats, Ints
from .affine import Affine
from .common import CPU, Backprop, Layer, scatter_add


def ArcFeatures(width: int) -> Layer:
    """((words, nI), (arcs, 2) of dependent and head) -> (arcs, width)"""
    dims = {"nI": None, "nO": width}
    return Model("arc_features", forward, init=init, layers=[Affine(width)], dims=dims, ops=CPU)


def forward(model: Layer, inputs: tuple[Floats, Ints], is_train: bool) -> tuple[Floats, Backprop]:
    X, arcs = inputs
    pairs = X.take(arcs, axis=0).reshape(len(arcs), 2 * X.shape[1])
    Y, backprop_affine = model.layers[0](pairs, is_train)
    np.maximum(Y, 0, out=Y)

    def backprop(dY: Floats) -> Floats:
        dX = np.zeros_like(X)
        scatter_add(dX, arcs.ravel(), backprop_affine(dY * (Y > 0)).reshape(-1, X.shape[1]))
        return dX

    return Y, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.layers[0].set_dim("nI", 2 * model.get_dim("nI"))
    model.layers[0].initialize()
