"""Parsing under an oracle's eye, which yields the states that the scorer is trained on."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..jit import kernel
from ..trees import NONE, shift
from .oracle import canonical_move, cheapest_moves, follow, start_with_gold
from .scoring import MoveWeights, activate, best_move, find_rows, score_moves
from .state import MAX_WORDS, N_MOVES, N_SLOTS, SWAP, Gold, State, is_final, new_gold, new_state
from .systems import ARC_STANDARD, System, valid_moves


class Steps(NamedTuple):
    """The steps at which some valid move was worse than another."""

    rows: Ints  # (steps, N_SLOTS), into the table
    valid: Bools  # (steps, N_MOVES)
    cheapest: Bools  # (steps, N_MOVES)


def roll_out(
    system: System,
    weights: MoveWeights,
    bounds: Ints,
    heads: Ints,
    *,
    static: bool = False,
    exploration: float = 0.0,
) -> Steps:
    """Parse the sentences in `bounds` towards the gold `heads`, which must have no cycle.

    The model chooses among the cheapest moves, unless `static`. The best wrong move is followed
    instead with `exploration` times the probability that the model gives it against that choice.
    """
    local = local_heads(bounds, heads)
    state, gold = new_state(), new_gold()
    capacity = _count_steps(state, gold, system.number, system.swap, bounds, local)
    # Each line holds the slots' rows, then the masks of the valid and the cheapest moves.
    record = np.empty((capacity, N_SLOTS + 2), np.int64)
    draws = np.random.random(capacity).astype(np.float32)
    oracle = (state, gold, system.number, system.swap, static, 0.0 if static else exploration)
    count = _roll_out(*oracle, *weights, bounds, local, draws, record)
    valid, cheapest = unpack_moves(record[:count, N_SLOTS:].T)
    return Steps(np.ascontiguousarray(record[:count, :N_SLOTS]), valid, cheapest)


def local_heads(bounds: Ints, heads: Ints) -> Ints:
    """Heads as the oracle takes them: counted within their sentence, and unknown if outside it."""
    lengths = np.diff(bounds)
    if lengths.max(initial=0) > MAX_WORDS:
        raise ValueError("a sentence is too long for the parser's state")
    local = shift(heads, -np.repeat(bounds[:-1], lengths))
    inside = (local >= 0) & (local < np.repeat(lengths, lengths))
    return np.where(inside | (heads < 0), local, NONE)


def unpack_moves(masks: Ints) -> Bools:
    """From bit masks to a last axis of N_MOVES flags."""
    return masks[..., None] >> np.arange(N_MOVES) & 1 == 1


@kernel
def _count_steps(
    state: State, gold: Gold, system: int, swap: bool, bounds: Ints, heads: Ints
) -> int:
    total = 0
    for i in range(len(bounds) - 1):
        total += start_with_gold(state, gold, system, swap, heads[bounds[i] : bounds[i + 1]])
    return total


@kernel
def _roll_out(
    state: State,
    gold: Gold,
    system: int,
    swap: bool,
    static: bool,
    exploration: float,
    table: Floats,
    output: Floats,
    bias: Floats,
    bounds: Ints,
    heads: Ints,
    draws: Floats,
    record: Ints,
) -> int:
    hidden = np.empty((1, table.shape[2]), np.float32)
    scores, count = np.empty((1, N_MOVES), np.float32), 0
    for i in range(len(bounds) - 1):
        start_with_gold(state, gold, system, swap, heads[bounds[i] : bounds[i + 1]])
        while not is_final(state):
            valid = valid_moves(state)
            cheapest = cheapest_moves(state, gold, valid)
            # With unknown heads, the canonical move would be an arbitrary lesson.
            if static and gold.last_unknown == NONE:
                cheapest = 1 << canonical_move(cheapest)
            line = record[count : count + 1]
            find_rows(state, bounds[i], line, 0)
            activate(table, line, hidden, 0)
            score_moves(output, bias, hidden, valid, scores, 0)
            move = best_move(scores, 0, cheapest)
            # The oracle's costs assume gold word order, so no mistake about SWAP is followed.
            wrong = valid & ~cheapest & ~(1 << SWAP)
            if wrong and move != SWAP and (system != ARC_STANDARD or gold.exact):
                rival = best_move(scores, 0, wrong)
                margin = min(scores[0, move] - scores[0, rival], 30.0)
                if draws[count] < exploration / (1 + np.exp(margin)):
                    move = rival
            if cheapest != valid:
                line[0, N_SLOTS], line[0, N_SLOTS + 1] = valid, cheapest
                count += 1
            follow(state, gold, move)
    return count
