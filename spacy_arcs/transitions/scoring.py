"""The part of the network that runs once per move.

Every word is projected beforehand for each slot that it may fill (Chen and Manning 2014), so a
step costs a sum of rows, a ReLU and a dot product for each valid move.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import borrowing_kernel
from .state import N_MOVES, N_SLOTS, State
from .systems import slots


class MoveWeights(NamedTuple):
    # (words + 2, N_SLOTS, hidden). The last two rows stand for NONE and ROOT, so that those
    # negative numbers index them.
    table: Floats
    output: Floats  # (N_MOVES, hidden)
    bias: Floats  # (N_MOVES,)


@borrowing_kernel
def find_rows(state: State, first_word: int, rows: Ints, step: int) -> None:
    """Set `rows[step]` to the table's row for each slot, in a sentence starting at `first_word`."""
    words = slots(state)
    for slot in range(N_SLOTS):
        word = words[slot]
        rows[step, slot] = word + first_word if word >= 0 else word


@borrowing_kernel
def activate(table: Floats, rows: Ints, hidden: Floats, step: int) -> None:
    """Set `hidden[step]` from `rows[step]`."""
    a, b, c, d = rows[step, 0], rows[step, 1], rows[step, 2], rows[step, 3]
    e, f, g, h = rows[step, 4], rows[step, 5], rows[step, 6], rows[step, 7]
    for j in range(hidden.shape[1]):
        total = table[a, 0, j] + table[b, 1, j] + table[c, 2, j] + table[d, 3, j]
        total += table[e, 4, j] + table[f, 5, j] + table[g, 6, j] + table[h, 7, j]
        hidden[step, j] = total if total > 0 else np.float32(0)


@borrowing_kernel
def activate_all(table: Floats, rows: Ints, hidden: Floats) -> None:
    for step in range(len(rows)):
        activate(table, rows, hidden, step)


@borrowing_kernel
def score_moves(
    output: Floats, bias: Floats, hidden: Floats, moves: int, scores: Floats, step: int
) -> None:
    """Set `scores[step]` for each of `moves`, given `hidden[0]`."""
    for move in range(N_MOVES):
        if moves >> move & 1:
            score = bias[move]
            for j in range(hidden.shape[1]):
                score += output[move, j] * hidden[0, j]
            scores[step, move] = score


@borrowing_kernel
def best_move(scores: Floats, step: int, moves: int) -> int:
    """The best of `moves` by `scores[step]`. It is one of them even under NaN."""
    best = -1
    for move in range(N_MOVES):
        if moves >> move & 1 and (best < 0 or scores[step, move] > scores[step, best]):
            best = move
    return best


@borrowing_kernel
def is_forced(moves: int) -> bool:
    return moves & (moves - 1) == 0
