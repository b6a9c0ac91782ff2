"""The best labelled trees, given unlabelled ones and each arc's odds for each label."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import islice, pairwise
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, bounds_of
from ..transitions.forest import Forest

# A departure from a tree's best labels: what it costs, the word, and its class.
Change = tuple[float, int, int]


def best_labellings(
    forest: Forest, log_probs: Floats, arc_of: Ints, k: int
) -> Iterator[tuple[Ints, Any, Ints]]:
    """For each rank: each sentence's tree, its log probability, and its words' classes.

    `arc_of` gives each of the forest's heads a row of `log_probs`. A sentence that has fewer
    than `k` repeats its best, with a log probability of minus infinity.
    """
    best_class = log_probs.argmax(axis=1)
    top = log_probs[np.arange(len(log_probs)), best_class]
    firsts = forest.first_words
    costs = (-forest.log_probs - np.add.reduceat(top[arc_of], firsts)).tolist()

    def cheapest_changes(tree: int) -> list[Change]:
        arcs = arc_of[firsts[tree] :][: forest.n_words[tree]]
        prices = top[arcs, None] - log_probs[arcs]
        prices[np.arange(len(arcs)), best_class[arcs]] = np.inf
        cheapest = np.argpartition(prices, min(k, prices.size - 1), axis=None)[:k].tolist()
        width = prices.shape[1]
        found = ((float(prices.flat[i]), i // width, i % width) for i in cheapest)
        return sorted(change for change in found if change[0] < np.inf)

    def in_order(trees: list[int]) -> Iterator[tuple[float, int, list[Change]]]:
        """A set of changes leads to two dearer ones: the next is added, or replaces its last."""
        heap: list[tuple[float, int, tuple[int, ...]]] = [(costs[t], t, ()) for t in trees]
        heapify(heap)
        changes: dict[int, list[Change]] = {}
        while heap:
            _, tree, picked = heappop(heap)
            made = [changes[tree][i] for i in picked]
            is_sound = len({word for _, word, _ in made}) == len(made)
            if is_sound:
                yield costs[tree] + sum(price for price, _, _ in made), tree, made
            if not picked:
                changes[tree] = cheapest_changes(tree)
            following = picked[-1] + 1 if picked else 0
            for kept in [picked] * is_sound + [picked[:-1]] * bool(picked):
                if following < len(changes[tree]):
                    price = sum(changes[tree][i][0] for i in (*kept, following))
                    heappush(heap, (costs[tree] + price, tree, (*kept, following)))

    order = np.argsort(forest.sentences, kind="stable")
    groups = pairwise(bounds_of(np.diff(forest.sentences[order], prepend=-1) > 0).tolist())
    ranked = [[*islice(in_order(order[first:stop].tolist()), k)] for first, stop in groups]
    for rank in range(k):
        row = [found[rank] if rank < len(found) else (np.inf, found[0][1], []) for found in ranked]
        trees = np.array([tree for _, tree, _ in row])
        classes, first = best_class[arc_of[forest.words_of(trees)]], 0
        for (_, _, made), n_words in zip(row, forest.n_words[trees].tolist(), strict=True):
            for _, word, its_class in made:
                classes[first + word] = its_class
            first += n_words
        yield trees, -np.array([cost for cost, _, _ in row]), classes
