"""Arc-eager, with the dynamic oracle of Goldberg and Nivre (2012). ROOT ends the buffer.

    SHIFT    push b0
    LEFT     b0 -> s0, pop
    RIGHT    s0 -> b0, push b0
    REDUCE   pop s0, which has a head
    UNSHIFT  return a headless s0 to the buffer, once the words have run out

UNSHIFT is from Nivre and Fernández-González (2014). It makes stranded words attach to one
another, where the plain system would leave a forest.
"""

from ..jit import kernel
from ..trees import NONE, ROOT
from .state import (
    LEFT,
    REDUCE,
    RIGHT,
    SHIFT,
    UNSHIFT,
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
    headless = s0 >= 0 and state.heads[s0] == NONE
    return (
        (b0 != ROOT and (s0 < 0 or not state.unshifted)) << SHIFT
        | (headless and (b0 != ROOT or state.n_stack == 1)) << LEFT
        | (s0 >= 0 and b0 != ROOT) << RIGHT
        | (s0 >= 0 and not headless) << REDUCE
        | (headless and b0 == ROOT and state.n_stack > 1) << UNSHIFT
    )


@kernel
def apply(state: State, move: int) -> None:
    if move == RIGHT:
        attach(state, buffer(state, 0), stack(state, 0), move)
    if move == SHIFT or move == RIGHT:
        push(state, take(state))
        return
    s0 = pop(state)
    if move == LEFT:
        attach(state, s0, buffer(state, 0), move)
    elif move == UNSHIFT:
        put_back(state, s0)
        state.unshifted = True


@kernel
def slots(state: State) -> tuple[int, ...]:
    s0, s1 = stack(state, 0), stack(state, 1)
    b0, b1 = buffer(state, 0), buffer(state, 1)
    head = state.heads[s0] if s0 >= 0 else NONE
    return s0, s1, head, b0, b1, leftmost(state, s0), rightmost(state, s0), leftmost(state, b0)


@kernel
def loses(state: State, gold: Gold, move: int, word: int) -> bool:
    s0, b0, head = stack(state, 0), buffer(state, 0), gold.heads[word]
    if move == LEFT or move == REDUCE:
        return lost_by_removal(gold, word, s0, b0)
    if move == UNSHIFT:
        return False
    if word == b0:
        return on_stack(state, head) if move == SHIFT else head != s0
    return head == b0 and on_stack(state, word)


@kernel
def revive(state: State, gold: Gold) -> None:
    """Before an UNSHIFT: arcs between words on the stack come back within reach."""
    for depth in range(state.n_stack):
        word = stack(state, depth)
        if state.heads[word] == NONE and on_stack(state, gold.heads[word]):
            gold.live[word] = True
