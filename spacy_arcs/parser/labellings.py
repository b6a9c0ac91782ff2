"""The best labelled trees, given unlabelled ones and each arc's odds for each label."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, bounds_from_sizes, bounds_of
from ..transitions.forest import Forest


class Rank(NamedTuple):
    """A labelled tree for each sentence."""

    trees: Ints  # indices into the forest
    log_probs: Any
    classes: Ints  # of those trees' words, end to end


class _Change(NamedTuple):
    """A departure from a tree's best labels."""

    price: float  # the log probability that it loses
    word: int
    new_class: int


class _Labelling(NamedTuple):
    cost: float  # minus its log probability
    tree: int
    changes: list[_Change]


def best_labellings(forest: Forest, log_probs: Floats, arc_of: Ints, k: int) -> Iterator[Rank]:
    """Yield each sentence's best labelled tree, then its second best, and so on, `k` times.

    `arc_of` gives each of the forest's heads a row of `log_probs`. A sentence that has fewer
    than `k` repeats its best, with a log probability of minus infinity.

    A labelling is a tree with its best labels, and a set of changes to those. Say that tree A
    costs 1 and tree B costs 4, and that A's cheapest changes, x and y, cost 2 and 2.5. Then the
    order is A (1), A with x (3), A with y (3.5), B (4), and A with both (5.5).
    """
    search = _Search(forest, log_probs, arc_of, k)
    order = np.argsort(forest.sentences, kind="stable")
    sentence_bounds = bounds_of(np.diff(forest.sentences[order], prepend=-1) > 0).tolist()
    by_sentence = [
        list(islice(search.cheapest_first(order[first:stop].tolist()), k))
        for first, stop in pairwise(sentence_bounds)
    ]
    for rank in range(k):
        labellings = [
            found[rank] if rank < len(found) else _Labelling(np.inf, found[0].tree, [])
            for found in by_sentence
        ]
        trees = np.array([labelling.tree for labelling in labellings])
        classes = search.best_class[arc_of[forest.words_of(trees)]]
        firsts = bounds_from_sizes(forest.n_words[trees])[:-1].tolist()
        for first, labelling in zip(firsts, labellings, strict=True):
            for change in labelling.changes:
                classes[first + change.word] = change.new_class
        yield Rank(trees, -np.array([labelling.cost for labelling in labellings]), classes)


class _Search:
    def __init__(self, forest: Forest, log_probs: Floats, arc_of: Ints, k: int) -> None:
        self.log_probs = log_probs
        self.arc_of = arc_of
        self.k = k
        self.bounds = bounds_from_sizes(forest.n_words)
        self.best_class = log_probs.argmax(axis=1)
        self.best_log_prob = log_probs[np.arange(len(log_probs)), self.best_class]
        of_labels = np.add.reduceat(self.best_log_prob[arc_of], forest.first_words)
        self.costs = (-forest.log_probs - of_labels).tolist()  # of each tree with its best labels

    def cheapest_first(self, trees: list[int]) -> Iterator[_Labelling]:
        """Yield the labellings of one sentence's trees, in order.

        A tree's changes are sorted by price, and a set of them is a tuple of indices. Each set
        leads to two dearer ones: (0, 2) to (0, 2, 3), which adds the next change, and to (0, 3),
        which takes that instead of its last. So every set is reached once, after a cheaper one.
        """
        heap: list[tuple[float, int, tuple[int, ...]]] = [(self.costs[t], t, ()) for t in trees]
        heapify(heap)
        changes_of: dict[int, list[_Change]] = {}
        while heap:
            cost, tree, picked = heappop(heap)
            made = [changes_of[tree][i] for i in picked]
            stems = []  # the sets that the next change will be added to
            if len({change.word for change in made}) == len(made):  # no word has two labels
                yield _Labelling(cost, tree, made)
                stems.append(picked)
            if picked:
                stems.append(picked[:-1])
                following = picked[-1] + 1
            else:
                changes_of[tree] = self._cheapest_changes(tree)
                following = 0
            changes = changes_of[tree]
            if following < len(changes):
                for stem in stems:
                    dearer = (*stem, following)
                    price = sum(changes[i].price for i in dearer)
                    heappush(heap, (self.costs[tree] + price, tree, dearer))

    def _cheapest_changes(self, tree: int) -> list[_Change]:
        """List the tree's `k` cheapest changes, since no other can be among the `k` best."""
        arcs = self.arc_of[self.bounds[tree] : self.bounds[tree + 1]]
        prices = self.best_log_prob[arcs, None] - self.log_probs[arcs]
        prices[np.arange(len(arcs)), self.best_class[arcs]] = np.inf
        cells = np.argpartition(prices, min(self.k, prices.size - 1), axis=None)[: self.k]
        changes = []
        for cell in cells.tolist():
            word, new_class = divmod(cell, prices.shape[1])
            if prices[word, new_class] < np.inf:
                changes.append(_Change(float(prices[word, new_class]), word, new_class))
        return sorted(changes)
