"""One residual layer of the encoder: normalise, convolve, make gates, scan, project."""

from typing import Any, NamedTuple, NoReturn

import numpy as np
from numba.extending import register_jitable
from thinc.api import Model

from ..arrays import Bools, Floats
from ..cache_lines import empty_rows
from ..errors import InputError
from ..integers.product import RoundedMatrix
from ..jit import kernel
from .common import CPU, Backprop, Layer, column_sums, inc_grad, param, random_weights, set_param
from .convolution import convolve, convolve_gradients
from .dense import Matrix, dense, matrix
from .dropout import dropout
from .normalize import normalize_gradient, normalize_rows
from .recurrence import scan, scan_gradient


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


class _Activations(NamedTuple):
    normalized: Floats
    scales: Floats
    mixed: Floats
    gates: Floats
    cells: Floats
    scanned: Floats


def forward(model: Layer, inputs: tuple[Floats, Bools], is_train: bool) -> tuple[Floats, Backprop]:
    X, breaks = inputs
    taps, b_gates = param(model, "taps"), param(model, "b_gates")
    W_gates: Any = matrix(model, "W_gates", is_train)
    W_out: Any = matrix(model, "W_out", is_train)
    if not is_train:
        return _predict(X, breaks, taps, b_gates, *W_gates, *W_out), _no_backprop
    # The residual has to wait for dropout.
    output, seen = _activate(
        X, breaks, taps, W_gates, b_gates, W_out, residual=None, n_cells=len(X)
    )
    Y, backprop_dropout = dropout(model, output, is_train, residual=X)

    def backprop(dY: Floats) -> Floats:
        d_out = backprop_dropout(dY)
        d_gates = scan_gradient(d_out @ W_out.T, seen.gates, b_gates, breaks, seen.cells)
        d_mixed = d_gates @ W_gates.T
        d_normalized, d_taps = convolve_gradients(d_mixed, seen.normalized, breaks, taps)
        inc_grad(model, "W_out", seen.scanned.T @ d_out)
        inc_grad(model, "W_gates", seen.mixed.T @ d_gates)
        inc_grad(model, "b_gates", column_sums(d_gates))
        inc_grad(model, "taps", d_taps)
        dX = normalize_gradient(d_normalized, seen.normalized, seen.scales)
        dX += dY
        return dX

    return Y, backprop


@register_jitable
def _activate(
    X: Floats,
    breaks: Bools,
    taps: Floats,
    W_gates: Matrix,
    b_gates: Floats,
    W_out: Matrix,
    residual: Floats | None,
    n_cells: int,
) -> tuple[Floats, _Activations]:
    """Run the layer. Training calls this as Python, to reach BLAS, and prediction compiles it."""
    n_words, width = X.shape
    normalized, scales = empty_rows(n_words, width, X), np.empty(n_words, X.dtype)
    normalize_rows(X, normalized, scales)
    mixed = empty_rows(n_words, width, X)
    convolve(normalized, breaks, taps, mixed)
    gates = empty_rows(n_words, 3 * width, X)
    dense(mixed, W_gates, None, None, gates)
    cells, scanned = empty_rows(n_cells, width, X), empty_rows(n_words, width, X)
    scan(gates, b_gates, breaks, cells, scanned)
    output = empty_rows(n_words, width, X)
    dense(scanned, W_out, None, residual, output)
    return output, _Activations(normalized, scales, mixed, gates, cells, scanned)


@kernel
def _predict(X: Floats, breaks: Bools, taps: Floats, b_gates: Floats, *matrices: Any) -> Floats:
    """Take the two rounded matrices as their arrays, since a tuple is slow to pass to a kernel."""
    W_gates, W_out = RoundedMatrix(*matrices[:3]), RoundedMatrix(*matrices[3:])
    return _activate(X, breaks, taps, W_gates, b_gates, W_out, residual=X, n_cells=1)[0]


def _no_backprop(dY: Floats) -> NoReturn:
    raise ValueError("a prediction keeps nothing for a backward pass: use begin_update")


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    width = model.get_dim("nO")
    mostly_self = np.array([0.3, 1, 0.3, 0, 0])[:, None]
    set_param(model, "taps", mostly_self + np.random.normal(0, 0.2, (5, width)))
    set_param(model, "W_gates", random_weights(width, 3 * width))
    set_param(model, "b_gates", np.zeros(3 * width))
    set_param(model, "W_out", random_weights(width, width))
