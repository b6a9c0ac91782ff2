"""Oracles: which moves lose the fewest gold arcs. Gold heads may be partly unknown."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..trees import NONE, check_acyclic
from . import arc_eager, arc_standard
from .arc_standard_costs import MAX_EXACT_WORDS, arcs_missed
from .projectivity import is_tree, lift, projective_order
from .state import (
    LEFT,
    MAX_WORDS,
    N_MOVES,
    REDUCE,
    RIGHT,
    SHIFT,
    SWAP,
    UNSHIFT,
    Gold,
    State,
    is_final,
    new_gold,
    new_state,
)
from .systems import ARC_STANDARD, System, apply, loses, needs_swap, start, valid_moves


@kernel
def start_with_gold(state: State, gold: Gold, system: int, swap: bool, heads: Ints) -> int:
    """Set up one sentence, and return the most moves that parsing it under the oracle can take.

    A system without SWAP gets the tree with its crossing arcs lifted. If the known arcs do not
    form one tree there is no projective order, and the words stay where they are.
    """
    n_words = len(heads)
    target, order = heads.copy(), np.arange(n_words)
    if is_tree(target):
        if swap:
            projective_order(target, order)
        else:
            lift(target)
    gold.last_unknown = NONE
    swaps = 0
    for word in range(n_words):
        gold.heads[word], gold.order[word] = target[word], order[word]
        gold.live[word] = target[word] != NONE
        if target[word] == NONE:
            gold.last_unknown = word
        for earlier in range(word):
            swaps += order[earlier] > order[word]
    gold.exact = system == ARC_STANDARD and swaps == 0 and n_words <= MAX_EXACT_WORDS
    if system == ARC_STANDARD:
        arc_standard.find_components(gold, n_words)
    # The oracle never runs out of swaps: each one undoes a pair that is out of order.
    start(state, system, n_words, swaps + 1 if swap else 0)
    return 4 * n_words + 2 * swaps


@kernel
def cost(state: State, gold: Gold, move: int) -> int:
    """The number of gold arcs that `move` puts out of reach.

    Arc-standard's exact cost also counts those that every move would.
    """
    if gold.exact:
        return arcs_missed(state, gold, move)
    if state.system == ARC_STANDARD and move == SHIFT:
        return 1 if arc_standard.arc_is_due(state, gold) else 0
    lost = 0
    for word in range(state.n_words):
        lost += gold.live[word] and loses(state, gold, move, word)
    return lost


@kernel
def cheapest_moves(state: State, gold: Gold, valid: int) -> int:
    """The dynamic oracle: those of the `valid` moves that cost least."""
    if valid >> SWAP & 1 and needs_swap(state, gold):
        return 1 << SWAP
    cheapest, lowest = 0, MAX_WORDS + 1
    for move in range(N_MOVES):
        if valid >> move & 1 and move != SWAP:
            lost = cost(state, gold, move)
            if lost < lowest:
                cheapest, lowest = 0, lost
            if lost == lowest:
                cheapest |= 1 << move
    return cheapest


@kernel
def canonical_move(cheapest: int) -> int:
    """The static oracle: of equally good moves, the one that settles a word soonest."""
    for move in (LEFT, RIGHT, REDUCE, SWAP, UNSHIFT):
        if cheapest >> move & 1:
            return move
    return SHIFT


@kernel
def follow(state: State, gold: Gold, move: int) -> None:
    """Make `move`, and strike the arcs that it builds or loses off the live ones."""
    if move == UNSHIFT:
        arc_eager.revive(state, gold)
    for word in range(state.n_words):
        if gold.live[word] and loses(state, gold, move, word):
            gold.live[word] = False
    apply(state, move)
    for word in range(state.n_words):
        gold.live[word] &= state.heads[word] == NONE


@kernel
def resume(state: State, gold: Gold) -> None:
    """Set the live arcs for a state that has lost none, however it was reached."""
    for word in range(state.n_words):
        gold.live[word] = gold.heads[word] != NONE and state.heads[word] == NONE


def oracle_path(system: System, heads: Sequence[int]) -> tuple[list[int], list[int]]:
    """The static oracle's moves for one sentence, and the heads that they build."""
    if not 0 < len(heads) <= MAX_WORDS:
        raise ValueError(f"the oracle takes 1 to {MAX_WORDS} words, not {len(heads)}")
    check_acyclic(heads)  # compiled code would never leave a cycle
    state, gold, moves = new_state(), new_gold(), []
    start_with_gold(state, gold, system.number, system.swap, np.array(heads, np.int64))
    while not is_final(state):
        moves.append(canonical_move(cheapest_moves(state, gold, valid_moves(state))))
        follow(state, gold, moves[-1])
    return moves, state.heads[: len(heads)].tolist()
