"""Crossing arcs: the word order that undoes them, and the lifting that removes them.

Both kernels take the heads of one whole tree, and change or fill an array in place.
"""

import numpy as np

from ..jit import kernel
from ..trees import NONE, ROOT, Ints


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
def lift(heads: Ints) -> None:
    """Reattach crossing arcs to ancestors of their heads until the tree is projective.

    The shortest goes first, as in Nivre and Nilsson (2005).
    """
    n_words = len(heads)
    order, low, high = np.full(n_words, 0), np.full(n_words, 0), np.full(n_words, 0)
    while True:
        # A subtree fills a range of the projective order, which makes dominance a range test.
        projective_order(heads, order)
        for word in range(n_words):
            low[word] = high[word] = order[word]
        for word in range(n_words):
            above = heads[word]
            while above != ROOT and not low[above] <= order[word] <= high[above]:
                low[above] = min(low[above], order[word])
                high[above] = max(high[above], order[word])
                above = heads[above]
        shortest, length = NONE, n_words
        for word in range(n_words):
            head = heads[word]
            if head != ROOT and abs(head - word) < length:
                for between in range(min(word, head) + 1, max(word, head)):
                    if not low[head] <= order[between] <= high[head]:
                        shortest, length = word, abs(head - word)
                        break
        if shortest == NONE:
            return
        heads[shortest] = heads[heads[shortest]]
