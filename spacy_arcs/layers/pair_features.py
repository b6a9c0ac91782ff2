"""A hidden layer over pairs of words: a dependent and its head, or two neighbours."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Ints
from .affine import Affine
from .common import CPU, Backprop, Layer, gather_add, inc_grad, param, scatter_add, set_param


def PairFeatures(width: int, n_kinds: int = 0) -> Layer:
    """Map ((words, nI), (pairs, 2), kinds) to (pairs, width).

    `kinds` is None, or arrays, each of which gives every pair one of `n_kinds` rows to add.
    """
    return Model(
        "pair_features",
        forward,
        init=init,
        layers=[Affine(width)],
        dims={"nI": None, "nO": width, "n_kinds": n_kinds},
        params={"kinds": None} if n_kinds else {},
        ops=CPU,
    )


def forward(
    model: Layer, inputs: tuple[Floats, Ints, list[Ints] | None], is_train: bool
) -> tuple[Floats, Backprop]:
    X, pairs, kinds = inputs
    joined = X.take(pairs, axis=0).reshape(len(pairs), 2 * X.shape[1])
    Y, backprop_affine = model.layers[0](joined, is_train)
    for rows in kinds or ():
        gather_add(Y, param(model, "kinds"), rows)
    np.maximum(Y, 0, out=Y)

    def backprop(dY: Floats) -> Floats:
        dY = dY * (Y > 0)
        dX = np.zeros_like(X)
        scatter_add(dX, pairs.ravel(), backprop_affine(dY).reshape(-1, X.shape[1]))
        if kinds is not None:
            d_rows = np.zeros_like(param(model, "kinds"))
            for rows in kinds:
                scatter_add(d_rows, rows, dY)
            inc_grad(model, "kinds", d_rows)
        return dX

    return Y, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.layers[0].set_dim("nI", 2 * model.get_dim("nI"))
    model.layers[0].initialize()
    if n_kinds := model.get_dim("n_kinds"):
        set_param(model, "kinds", np.zeros((n_kinds, model.get_dim("nO"))))
