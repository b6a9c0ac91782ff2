"""Arc-hybrid, with or without SWAP. ROOT waits at the end of the buffer.

    SHIFT  push b0
    LEFT   b0 -> s0, pop
    RIGHT  s1 -> s0, pop
    SWAP   move s0 to just behind b0

The dynamic oracle is that of Goldberg and Nivre (2013). With SWAP it is the static-dynamic one of
de Lhoneux, Stymne and Nivre (2017): word order follows the gold tree, and all else is by cost.
"""

from ..jit import kernel
from ..trees import ROOT
from .state import (
    LEFT,
    RIGHT,
    SHIFT,
    SWAP,
    Gold,
    State,
    attach,
    buffer,
    leftmost,
    lost_by_removal,
    on_stack,
    pop,
    push,
    put_back,
    rightmost,
    stack,
    take,
)


@kernel
def valid_moves(state: State) -> int:
    s0, b0 = stack(state, 0), buffer(state, 0)
    return (
        (b0 != ROOT) << SHIFT
        # Only the last word left may hang from ROOT, so there is one root.
        | (s0 >= 0 and (b0 != ROOT or state.n_stack == 1)) << LEFT
        | (state.n_stack > 1) << RIGHT
        | (0 <= s0 < b0 and state.swaps_left > 0) << SWAP
    )


@kernel
def apply(state: State, move: int) -> None:
    if move == SHIFT:
        push(state, take(state))
    elif move == SWAP:
        b0 = take(state)
        put_back(state, pop(state))
        put_back(state, b0)
    else:
        s0 = pop(state)
        attach(state, s0, buffer(state, 0) if move == LEFT else stack(state, 0), move)


@kernel
def slots(state: State) -> tuple[int, ...]:
    s0, s1, s2 = stack(state, 0), stack(state, 1), stack(state, 2)
    b0, b1 = buffer(state, 0), buffer(state, 1)
    return s0, s1, s2, b0, b1, leftmost(state, s0), rightmost(state, s0), leftmost(state, b0)


@kernel
def loses(state: State, gold: Gold, move: int, word: int) -> bool:
    s0, b0 = stack(state, 0), buffer(state, 0)
    if move == LEFT or move == RIGHT:
        return lost_by_removal(gold, word, s0, b0 if move == LEFT else stack(state, 1))
    head = gold.heads[word]
    if move == SHIFT and (
        (head == b0 and on_stack(state, word))
        or (word == b0 and head != s0 and on_stack(state, head))
    ):
        return not will_be_swapped(state, gold, b0)
    return False


@kernel
def needs_swap(state: State, gold: Gold) -> bool:
    return gold.order[stack(state, 0)] > gold.order[buffer(state, 0)]


@kernel
def will_be_swapped(state: State, gold: Gold, b0: int) -> bool:
    """Whether b0 returns to the buffer later, so that shifting it now settles nothing."""
    for depth in range(1, state.n_buffer - 1):
        other = buffer(state, depth)
        if other > b0 and gold.order[other] < gold.order[b0]:
            return True
    return False
