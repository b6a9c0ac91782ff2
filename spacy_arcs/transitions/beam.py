"""Beam search over many sentences at once, with any scorer.

Paths compete at equal progress, not at equal length: one that has fallen behind by a SWAP catches
up while the others wait. Paths that reach the same state are merged, and their probabilities
added, so the beam holds different trees and not different ways to one tree.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..jit import kernel
from ..trees import NONE
from .forest import Forest
from .scoring import MoveWeights, activate, find_rows, is_forced, score_moves
from .state import N_MOVES, N_SLOTS, States, are_alike, copy, is_final, new_states, work_left
from .systems import System, apply, start, swap_budget, valid_moves

MAX_WIDTH = 256
_MOST_STATES = 2048
_MOST_PADDED_WORDS = 2**16

# What a path pays for a move at a dead end, where its guide allows none.
_DEAD_END = 1000.0

Paths = Any
_PATH = np.dtype([("log_prob", "f8"), ("node", "i8"), ("move", "i8"), ("length", "i8")])


class Frontier(NamedTuple):
    """The states that are to be scored next. Each is a *node* of the search, numbered in turn.

    A scorer that carries state keeps that by node, and derives it from the parent's and the move.
    """

    states: States
    places: Ints  # of these ones, in `states`
    sentences: Ints
    parents: Ints  # NONE at the start of a sentence
    moves: Ints  # that led from the parent
    valid: Ints  # a bit mask of moves
    first_node: int


# (nodes, N_MOVES) float32 scores, of which those of invalid moves are ignored.
Scorer = Callable[[Frontier], Floats]
# For each node, a mask of those of its valid moves that may be taken.
Guide = Callable[[Frontier], Ints]


def check_width(name: str, width: int) -> None:
    if not 1 <= width <= MAX_WIDTH:
        raise InputError(f"{name} must be from 1 to {MAX_WIDTH}, not {width}")


def beam_search(
    system: System,
    scorer: Scorer,
    lengths: Ints,
    width: int,
    guide: Guide | None = None,
    swaps: Ints | None = None,
) -> Forest:
    """Up to `width` different trees for each sentence. `swaps` adds to their budgets for SWAP."""
    forests = []
    for beam in start_beams(system, lengths, width, swaps):
        while frontier := beam.frontier():
            beam.advance(frontier, scorer(frontier), guide(frontier) if guide else frontier.valid)
        forests.append(beam.forest())
    return Forest.join(forests)


def start_beams(
    system: System, lengths: Ints, width: int, swaps: Ints | None = None
) -> Iterator["Beam"]:
    """A few sentences at a time, which bounds the memory, that of a scorer which pads them too."""
    swaps = np.zeros_like(lengths) if swaps is None else swaps
    first = 0
    while first < len(lengths):
        longest = np.maximum.accumulate(lengths[first : first + _MOST_STATES // (2 * width)])
        padded = longest * np.arange(1, len(longest) + 1) * width
        stop = first + max(1, int(padded.searchsorted(_MOST_PADDED_WORDS)))
        yield Beam(system, first, lengths[first:stop], swaps[first:stop], width)
        first = stop


class Beam:
    def __init__(self, system: System, first: int, lengths: Ints, swaps: Ints, width: int) -> None:
        self.first, self.width = first, width
        # Each sentence has two rows of `width` places, and its paths move from one to the other.
        self.states = new_states(2 * width * len(lengths))
        self.paths: Paths = np.zeros(len(self.states), (np.record, _PATH))
        self.paths["node"] = NONE
        self.spans = 2 * width * np.arange(len(lengths))[:, None] + np.arange(2)
        self.is_open = np.ones(len(lengths), bool)
        self._history: list[tuple[Ints, Ints, Floats]] = []
        self._n_nodes = 0
        _start(self.states, system.number, system.swap, lengths, swaps, width)

    def frontier(self) -> Frontier | None:
        found = np.empty((5, len(self.states) // 2), np.int64)
        count = _find_due(self.states, self.paths, self.spans, self.is_open, self.first, found)
        return Frontier(self.states, *found[:, :count], self._n_nodes) if count else None  # type: ignore[call-arg]

    def advance(self, frontier: Frontier, scores: Floats, allowed: Ints) -> None:
        log_probs = np.empty_like(scores)
        _normalize(scores, frontier.valid, allowed, log_probs)
        beam = self.states, self.paths, self.spans, self.width
        _advance(*beam, frontier.places, frontier.first_node, log_probs)
        self._history.append((frontier.parents, frontier.moves, log_probs))
        self._n_nodes += len(scores)

    def places(self) -> Ints:
        """Those of all the paths now in the beam, by sentence."""
        grid = self.spans[:, :1] + np.arange(self.width)
        return grid[grid < self.spans[:, 1:]]

    def trace_back(self, paths: Paths) -> tuple[Ints, Ints, Floats]:
        """The node, the move and the node's log probabilities at each step of these paths."""
        parents, moves, log_probs = map(np.concatenate, zip(*self._history, strict=True))
        steps = np.empty((2, paths["length"].sum()), np.int64)
        _trace_back(paths, parents, moves, steps)
        return steps[0], steps[1], log_probs[steps[0]]

    def forest(self) -> Forest:
        places = self.places()
        paths, n_words = self.paths[places], self.states["n_words"][places]
        _, moves, log_probs = self.trace_back(paths)
        longest = np.arange(n_words.max())
        heads = self.states["heads"][places, : len(longest)][longest < n_words[:, None]]
        sentences = self.first + places // (2 * self.width)
        trees = sentences, paths["log_prob"], n_words, paths["length"]
        return Forest(*trees, heads.astype(np.int64), moves, log_probs)


def table_scorer(weights: MoveWeights, firsts: Ints) -> Scorer:
    """The scorer of greedy search, for sentences that begin at these rows of the table."""

    def score(frontier: Frontier) -> Floats:
        scores = np.zeros((len(frontier.places), N_MOVES), np.float32)
        _score(*weights, slot_rows(frontier, firsts), frontier.valid, scores)
        return scores

    return score


def slot_rows(frontier: Frontier, firsts: Ints) -> Ints:
    """(nodes, N_SLOTS) as in `find_rows`."""
    rows = np.empty((len(frontier.places), N_SLOTS), np.int64)
    _find_all_rows(frontier.states, frontier.places, firsts[frontier.sentences], rows)
    return rows


@kernel
def _find_all_rows(states: States, places: Ints, firsts: Ints, rows: Ints) -> None:
    for node in range(len(places)):
        find_rows(states[places[node]], firsts[node], rows, node)


@kernel
def _score(
    table: Floats, output: Floats, bias: Floats, rows: Ints, valid: Ints, scores: Floats
) -> None:
    hidden = np.empty((1, table.shape[2]), np.float32)
    for node in range(len(rows)):
        if not is_forced(valid[node]):
            activate(table, rows[node : node + 1], hidden, 0)
            score_moves(output, bias, hidden, valid[node], scores, node)


@kernel
def _start(states: States, system: int, swap: bool, lengths: Ints, swaps: Ints, width: int) -> None:
    for i in range(len(lengths)):
        start(states[2 * width * i], system, lengths[i], swap_budget(swap, lengths[i]) + swaps[i])


@kernel
def _find_due(
    states: States, paths: Paths, spans: Ints, is_open: Any, first: int, found: Ints
) -> int:
    """In each sentence, the paths that are furthest behind."""
    count = 0
    for sentence in range(len(spans)):
        begin, end, most = spans[sentence, 0], spans[sentence, 1], 0
        for place in range(begin, end if is_open[sentence] else begin):
            most = max(most, work_left(states[place]))
        for place in range(begin, end):
            if work_left(states[place]) == most and not is_final(states[place]):
                found[0, count], found[1, count] = place, first + sentence
                found[2, count], found[3, count] = paths[place].node, paths[place].move
                found[4, count] = valid_moves(states[place])
                count += 1
    return count


@kernel
def _normalize(scores: Floats, valid: Ints, allowed: Ints, log_probs: Floats) -> None:
    """Log probabilities among the valid moves, and minus infinity for a move that is not open."""
    limit = np.float32(1e6)
    for node in range(len(scores)):
        top, total = -limit, np.float32(0)
        for move in range(N_MOVES):
            score = scores[node, move]
            log_probs[node, move] = min(score, limit) if score > -limit else -limit  # NaN too
            if valid[node] >> move & 1:
                top = max(top, log_probs[node, move])
        for move in range(N_MOVES):
            if valid[node] >> move & 1:
                total += np.exp(log_probs[node, move] - top)
        price = np.log(total) + (0 if allowed[node] else _DEAD_END)
        for move in range(N_MOVES):
            is_open = (allowed[node] or valid[node]) >> move & 1
            log_probs[node, move] = log_probs[node, move] - top - price if is_open else -np.inf


@kernel
def _advance(
    states: States,
    paths: Paths,
    spans: Ints,
    width: int,
    due: Ints,
    first_node: int,
    log_probs: Floats,
) -> None:
    """Make each sentence's next beam of its best candidates, and merge those that end up alike.

    A candidate is a path with a move, or with NONE if it waits. A sentence has two rows of `width`
    places: the new beam is built in the one that the old beam does not use.
    """
    totals = np.empty(width * N_MOVES)
    places = np.empty(width * N_MOVES, np.int64)
    moves, nodes = np.empty_like(places), np.empty_like(places)
    node = 0
    while node < len(due):
        sentence = due[node] // (2 * width)
        begin, end, count = spans[sentence, 0], spans[sentence, 1], 0
        for place in range(begin, end):
            is_due = node < len(due) and due[node] == place
            for move in range(N_MOVES if is_due else 1):
                if not is_due or log_probs[node, move] > -np.inf:
                    totals[count] = paths[place].log_prob + (log_probs[node, move] if is_due else 0)
                    places[count] = place
                    moves[count] = move if is_due else NONE
                    nodes[count] = first_node + node
                    count += 1
            node += is_due
        first_row = 2 * width * sentence
        begin = end = first_row + width if begin == first_row else first_row
        for _ in range(count):
            best = 0
            for candidate in range(count):
                if totals[candidate] > totals[best]:
                    best = candidate
            source, move, state, path = places[best], moves[best], states[end], paths[end]
            copy(states[source], state)
            paths[end] = paths[source]
            path.log_prob, totals[best] = totals[best], -np.inf
            if move != NONE:
                apply(state, move)
                path.node, path.move = nodes[best], move
                path.length += 1
            twin = begin
            while twin < end and not are_alike(states[twin], state):
                twin += 1
            if twin < end:
                paths[twin].log_prob += np.log1p(np.exp(path.log_prob - paths[twin].log_prob))
            else:
                end += 1
                if end - begin == width:
                    break
        spans[sentence, 0], spans[sentence, 1] = begin, end


@kernel
def _trace_back(paths: Paths, parents: Ints, moves: Ints, steps: Ints) -> None:
    stop = 0
    for path in paths:
        node, move = path.node, path.move
        stop += path.length
        for step in range(stop - 1, stop - 1 - path.length, -1):
            steps[0, step], steps[1, step] = node, move
            node, move = parents[node], moves[node]
