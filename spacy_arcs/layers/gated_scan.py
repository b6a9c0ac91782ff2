"""One residual layer of the encoder: normalise, convolve, make gates, scan, project."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Bools, Floats
from ..errors import InputError
from .common import CPU, Backprop, Layer, column_sums, inc_grad, param, random_weights, set_param
from .convolution import convolve
from .dense import dense
from .dropout import dropout
from .normalize import normalize
from .recurrence import scan


def GatedScan(width: int) -> Layer:
    """((words, width), breaks) -> (words, width), with `breaks` as in `convolve`."""
    if width < 2 or width % 2:
        raise InputError(f"the encoder's width must be positive and even, not {width}")
    return Model(
        "gated_scan",
        forward,
        init=init,
        dims={"nO": width},
        params={"taps": None, "W_gates": None, "b_gates": None, "W_out": None},
        attrs={"dropout_rate": 0.0},
        ops=CPU,
    )


def forward(model: Layer, inputs: tuple[Floats, Bools], is_train: bool) -> tuple[Floats, Backprop]:
    X, breaks = inputs
    normalized, backprop_normalize = normalize(X)
    mixed, backprop_convolve = convolve(normalized, breaks, param(model, "taps"))
    gates = dense(model, "W_gates", mixed, is_train)
    scanned, backprop_scan = scan(gates, param(model, "b_gates"), breaks)
    Y, backprop_dropout = dropout(model, dense(model, "W_out", scanned, is_train), is_train)
    Y += X

    def backprop(dY: Floats) -> Floats:
        W_gates, W_out = param(model, "W_gates"), param(model, "W_out")
        d_out = backprop_dropout(dY)
        d_gates = backprop_scan(d_out @ W_out.T)
        d_normalized, d_taps = backprop_convolve(d_gates @ W_gates.T)
        inc_grad(model, "W_out", scanned.T @ d_out)
        inc_grad(model, "W_gates", mixed.T @ d_gates)
        inc_grad(model, "b_gates", column_sums(d_gates))
        inc_grad(model, "taps", d_taps)
        dX = backprop_normalize(d_normalized)
        dX += dY
        return dX

    return Y, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    width = model.get_dim("nO")
    mostly_self = np.array([0.3, 1, 0.3, 0, 0])[:, None]
    set_param(model, "taps", mostly_self + np.random.normal(0, 0.2, (5, width)))
    set_param(model, "W_gates", random_weights(width, 3 * width))
    set_param(model, "b_gates", np.zeros(3 * width))
    set_param(model, "W_out", random_weights(width, width))
