"""From token vectors to word vectors, for tokens that hold several words.

Each word of such a token gets the token's vector, plus learned rows for its position and for
what it is. Other words keep their token's vector.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Ints
from .common import CPU, Backprop, Layer, inc_grad, param, scatter_add, set_param

_POSITIONS, _HASHED_ROWS = 8, 248


def WordVectors() -> Layer:
    """Map ((tokens, nI), {token: a name for each of its words}) to (words, nI)."""
    return Model(
        "word_vectors", forward, init=init, dims={"nI": None}, params={"rows": None}, ops=CPU
    )


def forward(
    model: Layer, inputs: tuple[Floats, dict[int, Sequence[str]]], is_train: bool
) -> tuple[Floats, Backprop]:
    X, parts = inputs
    if not parts:
        return X, lambda dY: dY
    counts = count_words(len(X), parts)
    token_of = np.repeat(np.arange(len(X)), counts)
    fused = np.flatnonzero(counts[token_of] > 1)
    position_rows, name_rows = [], []
    for token in sorted(parts):
        for position, name in enumerate(parts[token]):
            position_rows.append(min(position, _POSITIONS - 1))
            name_rows.append(_POSITIONS + zlib.crc32(name.encode()) % _HASHED_ROWS)
    positions, hashed = np.array(position_rows), np.array(name_rows)
    rows = param(model, "rows")
    Y = X[token_of]
    Y[fused] += rows[positions] + rows[hashed]

    def backprop(dY: Floats) -> Floats:
        dX, d_rows = np.zeros_like(X), np.zeros_like(rows)
        scatter_add(dX, token_of, dY)
        for indices in positions, hashed:
            scatter_add(d_rows, indices, dY[fused])
        inc_grad(model, "rows", d_rows)
        return dX

    return Y, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    # Hashed rows start at zero, so a word that training never saw adds no noise.
    rows = np.zeros((_POSITIONS + _HASHED_ROWS, model.get_dim("nI")))
    rows[:_POSITIONS] = np.random.normal(0, 0.7, rows[:_POSITIONS].shape)
    set_param(model, "rows", rows)


def count_words(n_tokens: int, parts: dict[int, Sequence[str]]) -> Ints:
    """Return the number of words in each token, given the words of those that hold several."""
    counts = np.ones(n_tokens, np.int64)
    counts[list(parts)] = [len(words) for words in parts.values()]
    return counts
