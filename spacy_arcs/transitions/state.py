"""The parser's configuration, and the gold tree that an oracle holds against it.

Both are NumPy records of fixed size, which compiled code passes around as a bare pointer. Words
are numbered from 0 within the sentence; `ROOT` and `NONE` are negative, as in `trees`.
"""

from typing import Any

import numpy as np

from ..jit import kernel
from ..trees import NONE, ROOT

SHIFT, LEFT, RIGHT, SWAP, REDUCE, UNSHIFT = range(6)
MOVE_NAMES = ("shift", "leftArc", "rightArc", "swap", "reduce", "unshift")
N_MOVES = len(MOVE_NAMES)

# The words around a state that the scorer looks at.
N_SLOTS = 8

# Longer sentences are parsed in pieces, which keeps time and memory linear.
MAX_WORDS = 1024

State = Any
States = Any  # an array of them
_FIELDS = np.dtype(
    [
        ("system", "i8"),
        ("n_words", "i8"),
        ("n_stack", "i8"),
        ("n_buffer", "i8"),
        ("swaps_left", "i8"),
        ("attached", "i8"),  # the word that the last move gave a head, or NONE
        ("arcs_hash", "u8"),  # of the arcs so far, in whichever order they were built
        ("unshifted", "u1"),
        ("stack", "i2", MAX_WORDS + 1),
        ("buffer", "i2", MAX_WORDS + 1),  # reversed: the front is last
        ("heads", "i2", MAX_WORDS),
        ("leftmost", "i2", MAX_WORDS),  # the latest dependent from a LEFT move
        ("rightmost", "i2", MAX_WORDS),  # and from a RIGHT move
        ("on_stack", "u1", MAX_WORDS),
    ],
    align=True,
)
_STATE = np.dtype((np.record, _FIELDS))

Gold = Any
Golds = Any
_GOLD = np.dtype(
    [
        ("heads", "i2", MAX_WORDS),
        ("order", "i2", MAX_WORDS),  # each word's rank in the projective order
        ("component", "i2", MAX_WORDS),  # see arc_standard.find_components
        ("live", "u1", MAX_WORDS),  # the word's gold arc is known, and neither built nor lost
        ("last_unknown", "i8"),  # the last word whose head is unknown, or NONE
        ("exact", "u1"),  # arc-standard's costs are known off the gold path too
    ],
    align=True,
)


def new_states(count: int) -> States:
    """Each must be started, or copied into, before use."""
    return np.empty(count, _STATE)


def new_state() -> State:
    return new_states(1)[0]


def new_golds(count: int) -> Golds:
    return np.zeros(count, (np.record, _GOLD))


def new_gold() -> Gold:
    return new_golds(1)[0]


@kernel
def reset(state: State, n_words: int, root_on_stack: bool) -> None:
    """Put all the words in the buffer, with ROOT either on the stack or behind them."""
    state.n_words = n_words
    state.n_stack = 1 if root_on_stack else 0
    state.n_buffer = n_words + 1 - state.n_stack
    state.attached, state.arcs_hash, state.unshifted = NONE, 0, False
    state.stack[0] = state.buffer[0] = ROOT
    for word in range(n_words):
        state.buffer[state.n_buffer - 1 - word] = word
        state.heads[word] = state.leftmost[word] = state.rightmost[word] = NONE
        state.on_stack[word] = False


@kernel
def copy(source: State, target: State) -> None:
    """Only the part that is in use, which for most sentences is a fiftieth of the record."""
    target.system, target.n_words = source.system, source.n_words
    target.n_stack, target.n_buffer = source.n_stack, source.n_buffer
    target.swaps_left, target.unshifted = source.swaps_left, source.unshifted
    target.attached, target.arcs_hash = source.attached, source.arcs_hash
    for i in range(source.n_stack):
        target.stack[i] = source.stack[i]
    for i in range(source.n_buffer):
        target.buffer[i] = source.buffer[i]
    for i in range(source.n_words):
        target.heads[i], target.on_stack[i] = source.heads[i], source.on_stack[i]
        target.leftmost[i], target.rightmost[i] = source.leftmost[i], source.rightmost[i]


@kernel
def are_alike(a: State, b: State) -> bool:
    """Whether two states of one sentence have the same arcs, stack and buffer."""
    if a.arcs_hash != b.arcs_hash or a.n_stack != b.n_stack or a.n_buffer != b.n_buffer:
        return False
    differences = a.unshifted != b.unshifted and a.n_buffer > 1
    for i in range(a.n_stack):
        differences |= a.stack[i] != b.stack[i]
    for i in range(a.n_buffer):
        differences |= a.buffer[i] != b.buffer[i]
    return not differences


@kernel
def work_left(state: State) -> int:
    """Each move lowers this by one, except that SWAP and UNSHIFT raise it by one."""
    return 2 * state.n_buffer + state.n_stack


@kernel
def is_final(state: State) -> bool:
    return state.n_stack + state.n_buffer == 1


@kernel
def stack(state: State, depth: int) -> int:
    return state.stack[state.n_stack - 1 - depth] if depth < state.n_stack else NONE


@kernel
def buffer(state: State, depth: int) -> int:
    return state.buffer[state.n_buffer - 1 - depth] if depth < state.n_buffer else NONE


@kernel
def on_stack(state: State, word: int) -> bool:
    return word >= 0 and state.on_stack[word] != 0


@kernel
def leftmost(state: State, word: int) -> int:
    return state.leftmost[word] if word >= 0 else NONE


@kernel
def rightmost(state: State, word: int) -> int:
    return state.rightmost[word] if word >= 0 else NONE


@kernel
def push(state: State, word: int) -> None:
    state.stack[state.n_stack] = word
    state.n_stack += 1
    state.on_stack[word] = True


@kernel
def pop(state: State) -> int:
    state.n_stack -= 1
    word = state.stack[state.n_stack]
    state.on_stack[word] = False
    return word


@kernel
def take(state: State) -> int:
    """Remove the front of the buffer."""
    state.n_buffer -= 1
    return state.buffer[state.n_buffer]


@kernel
def put_back(state: State, word: int) -> None:
    state.buffer[state.n_buffer] = word
    state.n_buffer += 1


@kernel
def attach(state: State, word: int, head: int, move: int) -> None:
    state.heads[word], state.attached = head, word
    bits = np.uint64(np.int64(word) * (MAX_WORDS + 1) + head + 2) * np.uint64(0x9E3779B97F4A7C15)
    state.arcs_hash += (bits ^ bits >> np.uint64(29)) * bits
    if head >= 0 and move == LEFT:
        state.leftmost[head] = word
    elif head >= 0:
        state.rightmost[head] = word


@kernel
def lost_by_removal(gold: Gold, word: int, removed: int, its_head: int) -> bool:
    """Whether `word` loses its gold arc when `removed` leaves play with the head `its_head`."""
    return gold.heads[word] == removed or (word == removed and gold.heads[word] != its_head)
