"""Greedy search: the best valid move at every step, in one compiled loop."""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import borrowing_kernel
from .evidence import apply_and_note, no_evidence
from .scoring import MoveWeights, activate, best_move, find_rows, is_forced, score_moves
from .state import N_MOVES, N_SLOTS, State, is_final, new_state
from .systems import System, start, swap_budget, valid_moves


def greedy_search(system: System, weights: MoveWeights, bounds: Ints) -> tuple[Ints, Floats]:
    """The heads of one tree for each sentence in `bounds`, and each word's `evidence`."""
    heads, evidence = np.empty(bounds[-1], np.int64), no_evidence(bounds[-1])
    rows = np.empty((1, N_SLOTS), np.int64)
    hidden = np.empty((1, weights.table.shape[2]), np.float32)
    scores = np.empty((1, N_MOVES), np.float32)
    scratch = new_state(), rows, hidden, scores
    _search(*scratch, system.number, system.swap, *weights, bounds, heads, evidence)
    return heads, evidence


@borrowing_kernel
def _search(
    state: State,
    rows: Ints,
    hidden: Floats,
    scores: Floats,
    system: int,
    swap: bool,
    table: Floats,
    output: Floats,
    bias: Floats,
    bounds: Ints,
    heads: Ints,
    evidence: Floats,
) -> None:
    for sentence in range(len(bounds) - 1):
        first = bounds[sentence]
        n_words = bounds[sentence + 1] - first
        start(state, system, n_words, swap_budget(swap, n_words))
        while not is_final(state):
            valid = valid_moves(state)
            if not is_forced(valid):
                find_rows(state, first, rows, 0)
                activate(table, rows, hidden, 0)
                score_moves(output, bias, hidden, valid, scores, 0)
            move = best_move(scores, 0, valid)
            apply_and_note(state, move, valid & ~(1 << move), scores, 0, evidence, first)
        for word in range(n_words):
            head = state.heads[word]
            heads[first + word] = head + first if head >= 0 else head
