"""Beam search under constraints.

The fixed heads are a gold tree with gaps, so the dynamic oracle says which moves keep them within
reach. Where words must be swapped, their order comes from a tree that honours the constraints.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..trees import NONE, ROOT
from .arc_hybrid import will_be_swapped
from .beam import Frontier, Scorer, beam_search
from .constraints import Conflict, Constraint, FixedHead, Subtree, honours, nearest_trees
from .forest import Forest
from .oracle import cheapest_moves, resume, start_with_gold
from .state import (
    N_MOVES,
    SHIFT,
    Gold,
    Golds,
    State,
    States,
    buffer,
    copy,
    new_golds,
    new_state,
    stack,
)
from .systems import ARC_STANDARD, System, apply


class SentenceConflict(ValueError):
    def __init__(self, sentence: int, conflict: Conflict) -> None:
        super().__init__(sentence, conflict)
        self.sentence, self.conflict = sentence, conflict


class _Job(NamedTuple):
    sentence: int
    model_tree: Ints  # a whole tree that honours the constraints
    constraints: Sequence[Constraint]


def steer(
    system: System,
    scorer_for: Callable[[Ints], Scorer],
    constraints: Mapping[int, Sequence[Constraint]],
    free: Mapping[int, Ints],
    width: int,
) -> Forest:
    """At least one tree for each sentence in `constraints`, and only trees that honour them.

    `free` has each sentence's tree without them, and `scorer_for` makes a scorer for some
    sentences. Where every path ends in a breach, the best is repaired by changing the fewest heads.
    """

    def nearest(sentence: int, heads: Ints) -> list[Ints]:
        return repair(sentence, heads, constraints[sentence], system.swap)

    jobs = [
        _Job(sentence, np.array(tree), constraints[sentence])
        for sentence in constraints
        for tree in dict.fromkeys(
            tuple(tree.tolist()) for tree in nearest(sentence, free[sentence])
        )
    ]
    forest = _search(system, scorer_for, jobs, width)
    trees, sentences = forest.each_tree(), forest.sentences.tolist()
    good = [i for i, tree in enumerate(trees) if honours(tree, constraints[sentences[i]])]
    repairs = []
    for sentence in constraints.keys() - {sentences[i] for i in good}:
        best = np.where(forest.sentences == sentence, forest.log_probs, -np.inf).argmax()
        tree = nearest(sentence, trees[best])[0]
        repairs.append(_Job(sentence, tree, [FixedHead(*arc) for arc in enumerate(tree.tolist())]))
    forest = forest.take(np.array(good, np.int64))
    return Forest.join([forest, _search(system, scorer_for, repairs, 1)]) if repairs else forest


def repair(
    sentence: int, heads: Ints, constraints: Sequence[Constraint], crossing: bool
) -> list[Ints]:
    """As `nearest_trees`, for a sentence that has a number."""
    try:
        return nearest_trees(heads, constraints, crossing=crossing)
    except Conflict as conflict:
        raise SentenceConflict(sentence, conflict) from None


def _search(
    system: System, scorer_for: Callable[[Ints], Scorer], jobs: list[_Job], width: int
) -> Forest:
    golds, scratch = new_golds(len(jobs)), new_state()
    lengths, swaps = np.array([len(job.model_tree) for job in jobs]), np.zeros(len(jobs), np.int64)
    # For each job and word: whether it may not be the root. `spans` is padded with empty ones.
    rootless = np.zeros((len(jobs), lengths.max()), bool)
    subtrees = [[c for c in job.constraints if isinstance(c, Subtree)] for job in jobs]
    spans = np.zeros((len(jobs), max(map(len, subtrees)), 2), np.int64)
    for i, (_, tree, constraints) in enumerate(jobs):
        start_with_gold(scratch, golds[i], system.number, system.swap, tree)
        swaps[i] = scratch.swaps_left
        fixed = np.full(len(tree), NONE)
        for word, head in (c for c in constraints if isinstance(c, FixedHead)):
            fixed[word] = max(fixed[word], head)
            rootless[i, word] = head != ROOT
        golds["heads"][i, : len(tree)] = fixed
        spans[i, : len(subtrees[i])] = np.reshape(subtrees[i], (-1, 2))

    def guide(frontier: Frontier) -> Ints:
        allowed = frontier.valid.copy()
        nodes = frontier.states, frontier.places, frontier.sentences
        _narrow(*nodes, golds, rootless, spans, scratch, allowed)
        return allowed

    sentences = np.array([job.sentence for job in jobs])
    forest = beam_search(system, scorer_for(sentences), lengths, width, guide, swaps)
    return forest._replace(sentences=sentences[forest.sentences])


@kernel
def _narrow(
    states: States,
    places: Ints,
    jobs: Ints,
    golds: Golds,
    rootless: Ints,
    spans: Ints,
    after: State,
    allowed: Ints,
) -> None:
    for node in range(len(places)):
        state, job = states[places[node]], jobs[node]
        gold = golds[job]
        resume(state, gold)
        moves = cheapest_moves(state, gold, allowed[node])
        for move in range(N_MOVES):
            if moves >> move & 1:
                copy(state, after)
                apply(after, move)
                word = after.attached
                breach = word != NONE and after.heads[word] == ROOT and rootless[job, word]
                breach |= move == SHIFT and _buries_root(state, gold)
                for i in range(spans.shape[1]):
                    breach |= _breaks_subtree(state, after, spans[job, i, 0], spans[job, i, 1])
                moves &= ~(breach << move)
        allowed[node] = moves


@kernel
def _buries_root(state: State, gold: Gold) -> bool:
    """Where ROOT ends the buffer, only the bottom of the stack can become the root."""
    b0 = buffer(state, 0)
    if state.system == ARC_STANDARD or state.n_stack == 0 or gold.heads[b0] != ROOT:
        return False
    return not will_be_swapped(state, gold, b0)


@kernel
def _breaks_subtree(before: State, after: State, first: int, stop: int) -> bool:
    """Say whether the move between these states keeps a stretch from becoming one subtree.

    A move that shrinks the stack has taken a word out of play, and one that grows it has shifted.
    """
    headless = exits = 0  # the stretch's words with no head yet, and those with one outside it
    for word in range(first, stop):
        headless += after.heads[word] == NONE
        exits += after.heads[word] != NONE and not first <= after.heads[word] < stop
    word, s0 = after.attached, stack(before, 0)
    if word != NONE and (first <= word < stop) != (first <= after.heads[word] < stop):
        # Only its top may be joined to the outside, and that must stay in play for the rest.
        is_early = headless > 0 and after.n_stack < before.n_stack
        if not first <= word < stop or exits > 1 or is_early:
            return True
    # A later word may not cover it while it is in pieces.
    is_covered = first <= s0 < stop and after.n_stack > before.n_stack and stack(after, 0) >= stop
    return is_covered and headless + exits > 1
