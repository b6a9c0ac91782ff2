"""Greedy search: the best valid move at every step."""

import numpy as np

from ..jit import kernel
from ..trees import Floats, Ints
from .scoring import MoveWeights, activate, best_move, find_rows, is_forced
from .state import MAX_WORDS, N_SLOTS, State, is_final, new_state
from .systems import System, apply, start, valid_moves


def greedy_search(system: System, weights: MoveWeights, bounds: Ints) -> Ints:
    """The heads of one tree for each sentence in `bounds`, as indices into the table."""
    heads = np.empty(bounds[-1], np.int64)
    rows = np.empty((1, N_SLOTS), np.int64)
    hidden = np.zeros((1, weights.table.shape[2]), np.float32)
    _search(new_state(), system.number, system.swap, *weights, bounds, rows, hidden, heads)
    return heads


@kernel
def _search(
    state: State,
    system: int,
    swap: bool,
    table: Floats,
    output: Floats,
    bias: Floats,
    bounds: Ints,
    rows: Ints,
    hidden: Floats,
    heads: Ints,
) -> None:
    for sentence in range(len(bounds) - 1):
        first = bounds[sentence]
        n_words = bounds[sentence + 1] - first
        if n_words > MAX_WORDS:
            raise ValueError("a sentence is too long for the parser's state")
        # Unchecked, SWAP could take quadratically many steps.
        start(state, system, n_words, max(256, 4 * n_words) if swap else 0)
        while not is_final(state):
            valid = valid_moves(state)
            if not is_forced(valid):
                find_rows(state, first, rows, 0)
                activate(table, rows, hidden, 0)
            apply(state, best_move(output, bias, hidden, valid)[0])
        for word in range(n_words):
            head = state.heads[word]
            heads[first + word] = head + first if head >= 0 else head
