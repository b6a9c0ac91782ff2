"""The best tree with one root, given a score for every possible arc.

`scores[word, head]` is that of an arc, and its last column, which `ROOT` indexes, that of being
the root. The scores must be finite.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..jit import kernel
from ..trees import NONE, ROOT

Scores = NDArray[np.float64]


def best_tree(scores: Scores) -> Ints:
    """By the algorithm of Chu and Liu (1965) and Edmonds (1967), in quadratic time."""
    # If a root costs more than any other choice can gain, the best tree has just one.
    priced = scores - scores.min()
    priced[:, ROOT] -= len(scores) * priced.max() + 1
    heads = _contract_cycles(priced)
    return np.where(heads == len(scores), ROOT, heads)


@kernel
def _contract_cycles(scores: Scores) -> Ints:
    """Nodes are the words, then ROOT, then one for each cycle, which stands for its members."""
    root = len(scores)
    n_nodes, most = root + 1, 2 * root + 1
    # The best arc from each word into each node, and the word of that node at which it ends.
    into, ends = np.full((most, root + 1), -np.inf), np.empty((most, root + 1), np.int64)
    for word in range(root):
        for head in range(root + 1):
            into[word, head], ends[word, head] = scores[word, head], word
    node_of, chosen, merged_into = np.arange(root + 1), np.full(most, NONE), np.full(most, NONE)
    node = -1
    while node + 1 < n_nodes:
        node += 1
        if node == root:
            continue
        best = root
        for head in range(root):
            if node_of[head] != node and into[node, head] > into[node, best]:
                best = head
        chosen[node] = best
        member = node_of[best]
        while member != node and chosen[member] != NONE:
            member = node_of[chosen[member]]
        if member != node:
            continue
        while merged_into[member] == NONE:
            merged_into[member] = n_nodes
            for head in range(root + 1):
                gain = into[member, head] - into[member, chosen[member]]
                if gain > into[n_nodes, head]:
                    into[n_nodes, head], ends[n_nodes, head] = gain, ends[member, head]
            member = node_of[chosen[member]]
        for word in range(root):
            if merged_into[node_of[word]] == n_nodes:
                node_of[word] = n_nodes
        n_nodes += 1
    # The arc into a cycle displaces the one that the member it reaches had chosen.
    heads, displaced = np.full(root, NONE), np.full(most, False)
    for node in range(n_nodes - 1, -1, -1):
        if node != root and not displaced[node]:
            member = ends[node, chosen[node]]
            heads[member] = chosen[node]
            while member != node:
                displaced[member] = True
                member = merged_into[member]
    return heads


@kernel
def best_projective_tree(scores: Scores) -> Ints:
    """By the algorithm of Eisner (1996), in cubic time.

    `whole[h, e]` is the best for h with all its dependents as far as e, on either side. `arc[h, d]`
    is the best for the stretch between them, with an arc from h to d.
    """
    n_words = len(scores)
    whole, arc = np.zeros((n_words, n_words)), np.zeros((n_words, n_words))
    whole_split = np.empty((n_words, n_words), np.int64)
    arc_split = np.empty((n_words, n_words), np.int64)
    for length in range(1, n_words):
        for left in range(n_words - length):
            right, top = left + length, -np.inf
            for split in range(left, right):
                if whole[left, split] + whole[right, split + 1] > top:
                    top = whole[left, split] + whole[right, split + 1]
                    arc_split[left, right] = split
            for head, end, step in (left, right, 1), (right, left, -1):
                arc[head, end], whole[head, end] = top + scores[end, head], -np.inf
                for child in range(head + step, end + step, step):
                    if arc[head, child] + whole[child, end] > whole[head, end]:
                        whole[head, end] = arc[head, child] + whole[child, end]
                        whole_split[head, end] = child
    root, top = 0, -np.inf
    for word in range(n_words):
        if whole[word, 0] + whole[word, -1] + scores[word, ROOT] > top:
            root, top = word, whole[word, 0] + whole[word, -1] + scores[word, ROOT]
    heads, pending = np.full(n_words, ROOT), [(root, 0), (root, n_words - 1)]
    while pending:
        head, end = pending.pop()
        if head != end:
            child = whole_split[head, end]
            heads[child] = head
            left, right = min(head, child), max(head, child)
            pending.append((child, end))
            pending.append((left, arc_split[left, right]))
            pending.append((right, arc_split[left, right] + 1))
    return heads
