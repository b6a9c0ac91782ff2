"""The exact dynamic oracle for arc-standard, after Goldberg, Sartorio and Satta (2014).

From any state, what is left to do is to merge the top of the stack with one neighbour after
another, from either side. A table over the merged stretch and its head finds the best order. That
takes cubic time, but only in the few words whose arcs are still in doubt.
"""

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..trees import NONE, ROOT
from .state import LEFT, SHIFT, Gold, State, buffer, stack

# The table's worst case sets this limit. A longer sentence gets the static oracle.
MAX_EXACT_WORDS = 200


@kernel
def arcs_missed(state: State, gold: Gold, move: int) -> int:
    """How many live arcs the best way on from `move` misses, if the gold tree is projective."""
    removed = NONE if move == SHIFT else stack(state, 1 if move == LEFT else 0)
    missed = 0
    if move != SHIFT:
        missed -= gold.live[removed] and gold.heads[removed] == stack(state, int(move != LEFT))
    # The words in play after the move, from ROOT on. The last of `place_of` is ROOT's.
    words, place_of, size = np.full(state.n_words + 1, 0), np.full(state.n_words + 1, NONE), 0
    for i in range(state.n_stack + state.n_buffer):
        word = state.stack[i] if i < state.n_stack else buffer(state, i - state.n_stack)
        missed += word != ROOT and gold.live[word]
        if word != removed:
            words[size], place_of[word] = word, size
            size += 1
    heads = np.full(size, NONE)
    for place in range(1, size):
        if gold.live[words[place]]:
            heads[place] = place_of[gold.heads[words[place]]]
    return missed - _most_arcs(heads, state.n_stack - (0 if move == SHIFT else 2))


@kernel
def _most_arcs(heads: Ints, top: int) -> int:
    """`heads` is over ROOT, the stack up to `top`, and the buffer."""
    if top == 0:
        return 0
    waiting, certain = np.full(len(heads), 0), 0
    for head in heads:
        if head != NONE:
            waiting[head] += 1
    # A leaf that is free to go anywhere, or whose head is in the buffer with it, decides nothing.
    for leaf in range(1, len(heads)):
        while leaf != top and waiting[leaf] == 0:
            if heads[leaf] != NONE and min(leaf, heads[leaf]) <= top:
                break
            waiting[leaf], leaf = NONE, heads[leaf]
            if leaf == NONE:
                break
            waiting[leaf] -= 1
            certain += 1
    kept, size, centre = np.full(len(heads), 0), 0, 0
    for place in range(1, len(heads)):
        if waiting[place] != NONE:
            kept[size], centre = place, size if place == top else centre
            size += 1

    # most[right, head] is for the stretch from `left` to `right`, merged under `head`.
    most = np.full((size, size), -len(heads))
    most[centre, centre] = 0
    for left in range(centre, -1, -1):
        for right in range(centre, size):
            for source, new in (right, left), (right - 1, right):
                for head in range(left, right + 1 if new != centre else left):
                    if head != new:
                        so_far = most[source, head]
                        above = so_far + (heads[kept[head]] == kept[new])
                        below = so_far + (heads[kept[new]] == kept[head])
                        most[right, new] = max(most[right, new], above)
                        most[right, head] = max(most[right, head], below)
    best = 0
    for head in range(size):
        best = max(best, most[size - 1, head] + (heads[kept[head]] == 0))
    return certain + best
