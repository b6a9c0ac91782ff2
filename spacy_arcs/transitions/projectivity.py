"""Crossing arcs: the word order that undoes them, and the lifting that removes them.

All but `is_tree` take the heads of one whole tree.
"""

import numpy as np

from ..arrays import Bools, Ints
from ..jit import kernel
from ..trees import NONE, ROOT


@kernel
def is_tree(heads: Ints) -> bool:
    """Whether acyclic `heads` are all known and have one root."""
    roots = unknown = 0
    for head in heads:
        roots += head == ROOT
        unknown += head == NONE
    return roots == 1 and unknown == 0


@kernel
def projective_order(heads: Ints, order: Ints) -> None:
    """Set `order` to each word's rank in an in-order walk of the tree."""
    n_words = len(heads)
    first_child, next_sibling = np.full(n_words, NONE), np.full(n_words, NONE)
    word = 0
    for child in range(n_words - 1, -1, -1):
        order[child] = NONE
        if heads[child] == ROOT:
            word = child
        else:
            next_sibling[child] = first_child[heads[child]]
            first_child[heads[child]] = child
    rank = 0
    while word != ROOT:
        child = first_child[word]
        if order[word] == NONE and not 0 <= child < word:
            order[word] = rank
            rank += 1
        if child == NONE:
            word = heads[word]
        else:
            first_child[word] = next_sibling[child]
            word = child


@kernel
def find_crossing(heads: Ints) -> Bools:
    """Whether each word's arc passes over a word that its head does not dominate."""
    n_words = len(heads)
    order, crossing = np.full(n_words, 0), np.full(n_words, False)
    # A subtree fills a range of the projective order, which makes dominance a range test.
    projective_order(heads, order)
    low, high = order.copy(), order.copy()
    for word in range(n_words):
        above = heads[word]
        while above != ROOT and not low[above] <= order[word] <= high[above]:
            low[above] = min(low[above], order[word])
            high[above] = max(high[above], order[word])
            above = heads[above]
    for word in range(n_words):
        head = heads[word]
        if head != ROOT:
            for between in range(min(word, head) + 1, max(word, head)):
                crossing[word] |= not low[head] <= order[between] <= high[head]
    return crossing


@kernel
def lift(heads: Ints) -> int:
    """Reattach crossing arcs to ancestors of their heads until the tree is projective.

    The shortest goes first, as in Nivre and Nilsson (2005). Returns how many words have moved.
    """
    moved = np.full(len(heads), 0)
    while True:
        crossing = find_crossing(heads)
        shortest, length = NONE, len(heads)
        for word in range(len(heads)):
            if crossing[word] and abs(heads[word] - word) < length:
                shortest, length = word, abs(heads[word] - word)
        if shortest == NONE:
            return moved.sum()
        heads[shortest] = heads[heads[shortest]]
        moved[shortest] = 1
