"""What a user may fix of a sentence's tree, and whether any tree can honour it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..trees import NONE, ROOT
from .spanning import Scores, best_projective_tree, best_tree


class FixedHead(NamedTuple):
    word: int
    head: int  # ROOT, a word, or NONE for any word at all


class Subtree(NamedTuple):
    """These words are exactly one word and all that hangs from it."""

    first: int
    stop: int


Constraint = FixedHead | Subtree


class Conflict(ValueError):
    """No tree honours these constraints, though one does if any of them is dropped."""

    def __init__(self, constraints: Sequence[Constraint], *, needs_crossing: bool) -> None:
        super().__init__(constraints)
        self.constraints = constraints
        self.needs_crossing = needs_crossing  # a tree with crossing arcs would honour them


def honours(heads: Ints, constraints: Sequence[Constraint]) -> bool:
    tree = heads.tolist()

    def holds(constraint: Constraint) -> bool:
        if isinstance(constraint, FixedHead):
            word, head = constraint
            return tree[word] == head or (head == NONE and tree[word] != ROOT)
        first, stop = constraint
        is_under = (first <= heads) & (heads < stop)
        return bool(is_under.sum() == is_under[first:stop].sum() == stop - first - 1)

    return all(map(holds, constraints))


def nearest_trees(heads: Ints, constraints: Sequence[Constraint], *, crossing: bool) -> list[Ints]:
    """The trees that honour `constraints` and keep most of `heads`.

    One is projective and, with `crossing`, one is free to cross. With neither, raises `Conflict`.
    """

    def solve(decode: Callable[[Scores], Ints], some: Sequence[Constraint]) -> list[Ints]:
        tree = decode(_arc_scores(heads, some))
        return [tree] if honours(tree, some) else []

    projective = solve(best_projective_tree, constraints)
    free = solve(best_tree, constraints) if crossing or not projective else []
    if projective or (crossing and free):
        return projective + free
    decode = best_projective_tree if free else best_tree
    conflict = _least_conflict(lambda some: bool(solve(decode, some)), [], list(constraints))
    raise Conflict(conflict, needs_crossing=bool(free))


def _arc_scores(heads: Ints, constraints: Sequence[Constraint]) -> Scores:
    """A point for each arc of `heads`, and a price above all those for each breach."""
    words = np.arange(len(heads))
    breaches = np.zeros((len(heads), len(heads) + 1))
    for constraint in constraints:
        if isinstance(constraint, Subtree):
            # Every arc across its edge. Each tree has one at least, which is all that may remain.
            inside = np.zeros(len(heads) + 1, bool)
            inside[constraint.first : constraint.stop] = True
            breaches += inside[:-1, None] != inside
        elif constraint.head == NONE:
            breaches[constraint.word, ROOT] += 1
        else:
            breaches[constraint] -= 1
    scores = breaches * (-2 * len(heads))
    scores[:, :-1] -= abs(words[:, None] - words) / len(heads) ** 2  # of equals, the shorter arc
    scores[words, heads] += 1
    return scores


def _least_conflict(
    can_hold: Callable[[list[Constraint]], bool], kept: list[Constraint], rest: list[Constraint]
) -> list[Constraint]:
    """A minimal part of `rest` that cannot hold with `kept`, by halving (Junker 2004)."""
    if not can_hold(kept):
        return []
    if len(rest) == 1:
        return rest
    early, late = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    late = _least_conflict(can_hold, kept + early, late)
    return _least_conflict(can_hold, kept + late, early) + late
