"""Scores for the unlabelled moves, from the words in the slots around a state.

The forward pass has two stages, because the search lies between them: `forward` projects the
words, and `score` takes the slots that a search has visited.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Ints
from ..cache_lines import empty_rows
from ..jit import borrowing_kernel
from ..transitions.scoring import MoveWeights, activate_all
from ..transitions.state import N_MOVES, N_SLOTS
from .common import (
    CPU,
    Backprop,
    Layer,
    add_row,
    column_sums,
    inc_grad,
    param,
    random_weights,
    set_param,
)
from .dense import dense, matrix


def MoveScorer(hidden_width: int, n_slots: int = N_SLOTS) -> Layer:
    """Map (words, nI) to `MoveWeights`. The backward pass takes the gradient of the table.

    It is blind to all but the first `n_slots`.
    """
    return Model(
        "move_scorer",
        forward,
        init=init,
        dims={"nI": None, "nH": hidden_width},
        params={"W": None, "b": None, "special": None, "W_out": None, "b_out": None},
        attrs={"n_slots": n_slots},
        ops=CPU,
    )


def forward(model: Layer, X: Floats, is_train: bool) -> tuple[MoveWeights, Backprop]:
    W = param(model, "W")
    n_slots, width = model.attrs["n_slots"], model.get_dim("nH")
    # Every state has something in slot 0, so that slot carries the hidden layer's bias.
    bias = np.zeros(n_slots * width, X.dtype)
    bias[:width] = param(model, "b")
    flat = empty_rows(len(X) + 2, n_slots * width, X)
    dense(X, matrix(model, "W", is_train), bias, None, flat[:-2])
    flat[-2:] = param(model, "special") + bias
    table = flat.reshape(len(flat), n_slots, width)
    if n_slots < N_SLOTS:
        table = np.pad(table, [(0, 0), (0, N_SLOTS - n_slots), (0, 0)])

    def backprop(d_table: Floats) -> Floats:
        d_flat = d_table.reshape(len(table), -1)[:, : W.shape[1]]
        inc_grad(model, "b", column_sums(d_table[:, 0]))
        inc_grad(model, "special", d_flat[-2:])
        inc_grad(model, "W", X.T @ d_flat[:-2])
        return d_flat[:-2] @ W.T

    return MoveWeights(table, param(model, "W_out"), param(model, "b_out")), backprop


def score(
    model: Layer, weights: MoveWeights, rows: Ints
) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Map (steps, N_SLOTS) to (steps, N_MOVES). The callback returns the table's gradient."""
    hidden = np.empty((len(rows), weights.table.shape[2]), weights.table.dtype)
    activate_all(weights.table, rows, hidden)

    def backprop(d_scores: Floats) -> Floats:
        inc_grad(model, "W_out", d_scores.T @ hidden)
        inc_grad(model, "b_out", column_sums(d_scores))
        d_table = np.zeros_like(weights.table)
        _spread_to_slots((d_scores @ weights.output) * (hidden > 0), rows, d_table)
        return d_table

    return hidden @ weights.output.T + weights.bias, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    nI, nH = model.get_dim("nI"), model.get_dim("nH")
    set_param(model, "W", random_weights(nI, model.attrs["n_slots"] * nH))
    set_param(model, "b", np.zeros(nH))
    set_param(model, "special", np.random.normal(0, 0.3, (2, model.attrs["n_slots"] * nH)))
    set_param(model, "W_out", random_weights(nH, N_MOVES).T)
    set_param(model, "b_out", np.zeros(N_MOVES))


@borrowing_kernel
def _spread_to_slots(d_hidden: Floats, rows: Ints, d_table: Floats) -> None:
    for step in range(len(rows)):
        for slot in range(N_SLOTS):
            add_row(d_table[rows[step, slot], slot], d_hidden[step])
