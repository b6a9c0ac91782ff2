"""Arc-standard, with or without SWAP. ROOT lies at the bottom of the stack.

    SHIFT  push b0
    LEFT   s0 -> s1, remove s1
    RIGHT  s1 -> s0, pop
    SWAP   return s1 to the buffer

Counting lost arcs does not give this system's true costs: `arc_standard_costs` has those. The
oracle here, for trees that need SWAP, holds only on the gold path. It swaps lazily, after
Nivre, Kuhlmann and Hall (2009).
"""

import numpy as np

from ..jit import kernel
from ..trees import NONE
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
    pop,
    push,
    put_back,
    rightmost,
    stack,
    take,
)


@kernel
def valid_moves(state: State) -> int:
    s0, s1 = stack(state, 0), stack(state, 1)
    return (
        (state.n_buffer > 0) << SHIFT
        | (s1 >= 0) << LEFT
        # Only the last word left may hang from ROOT, so there is one root.
        | (s1 >= 0 or (s0 >= 0 and state.n_buffer == 0)) << RIGHT
        | (0 <= s1 < s0 and state.swaps_left > 0) << SWAP
    )


@kernel
def apply(state: State, move: int) -> None:
    if move == SHIFT:
        push(state, take(state))
        return
    s0 = pop(state)
    if move == RIGHT:
        attach(state, s0, stack(state, 0), move)
        return
    s1 = pop(state)
    push(state, s0)
    if move == LEFT:
        attach(state, s1, s0, move)
    else:
        put_back(state, s1)


@kernel
def slots(state: State) -> tuple[int, ...]:
    s0, s1, s2, b0 = stack(state, 0), stack(state, 1), stack(state, 2), buffer(state, 0)
    left0, right0 = leftmost(state, s0), rightmost(state, s0)
    return s0, s1, s2, b0, left0, right0, leftmost(state, s1), rightmost(state, s1)


@kernel
def loses(state: State, gold: Gold, move: int, word: int) -> bool:
    s0, s1 = stack(state, 0), stack(state, 1)
    if move == LEFT:
        return lost_by_removal(gold, word, s1, s0)
    return move == RIGHT and lost_by_removal(gold, word, s0, s1)


@kernel
def arc_is_due(state: State, gold: Gold) -> bool:
    """Whether a gold arc joins s0 and s1, and its dependent has all its own dependents."""
    s0, s1 = stack(state, 0), stack(state, 1)
    if s1 < 0:
        return False
    if gold.heads[s1] == s0:
        dependent = s1
    # A later word of unknown head might yet belong to s0.
    elif gold.heads[s0] == s1 and gold.last_unknown < s0:
        dependent = s0
    else:
        return False
    waiting = 0
    for word in range(state.n_words):
        waiting += gold.live[word] and gold.heads[word] == dependent
    return waiting == 0


@kernel
def needs_swap(state: State, gold: Gold) -> bool:
    s0, s1, b0 = stack(state, 0), stack(state, 1), buffer(state, 0)
    return (
        gold.order[s0] < gold.order[s1]
        and (b0 == NONE or gold.component[s0] != gold.component[b0])
        and not arc_is_due(state, gold)
    )


@kernel
def find_components(gold: Gold, n_words: int) -> None:
    """Number the largest subtrees that can be built with no SWAP, each by its first word."""
    waiting = np.zeros(n_words, np.int64)
    for word in range(n_words):
        if gold.heads[word] >= 0:
            waiting[gold.heads[word]] += 1
    tops, firsts, count = np.empty(n_words, np.int64), np.empty(n_words + 1, np.int64), 0
    for word in range(n_words):
        tops[count] = firsts[count] = word
        count += 1
        while count > 1:
            head, dependent = tops[count - 1], tops[count - 2]
            if gold.heads[head] == dependent:
                head, dependent = dependent, head
            if gold.heads[dependent] != head or waiting[dependent]:
                break
            waiting[head] -= 1
            count -= 1
            tops[count - 1] = head
    firsts[count] = n_words
    for index in range(count):
        for word in range(firsts[index], firsts[index + 1]):
            gold.component[word] = firsts[index]
