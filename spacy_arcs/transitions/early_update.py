"""Beam search in training, stopped where the gold path falls out (Collins and Roark 2004)."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from ..jit import kernel
from ..trees import NONE
from .beam import Beam, Frontier, Paths, Scorer, slot_rows, start_beams, table_scorer
from .oracle import cheapest_moves, resume, start_with_gold
from .rollout import local_heads, unpack_moves
from .scoring import MoveWeights
from .state import Golds, States, new_golds, new_state
from .systems import System


class Contests(NamedTuple):
    """For each sentence, the paths that were left in its beam, and one that has lost no arc."""

    # An item for each node that some path goes through:
    rows: Ints  # (nodes, N_SLOTS), into the table
    valid: Bools  # (nodes, N_MOVES)
    # For each step of each path:
    nodes: Ints
    moves: Ints
    paths: Ints  # an index into the flattened arrays below
    # (sentences, width + 1):
    present: Bools
    is_gold: Bools


def run_contests(
    system: System, weights: MoveWeights, bounds: Ints, heads: Ints, width: int
) -> Contests:
    lengths, local = np.diff(bounds), local_heads(bounds, heads)
    golds, scratch, swaps = new_golds(len(lengths)), new_state(), np.zeros_like(lengths)
    for i, gold in enumerate(golds):
        start_with_gold(scratch, gold, system.number, system.swap, local[bounds[i] : bounds[i + 1]])
        swaps[i] = scratch.swaps_left
    scorer, parts = table_scorer(weights, bounds), []
    n_nodes = 0
    for beam in start_beams(system, lengths, width, swaps):
        part = _run(beam, scorer, bounds, golds)
        offset = beam.first * (width + 1)
        parts.append(part._replace(nodes=part.nodes + n_nodes, paths=part.paths + offset))
        n_nodes += len(part.rows)
    return Contests(*map(np.concatenate, zip(*parts, strict=True)))


def _run(beam: Beam, scorer: Scorer, firsts: Ints, golds: Golds) -> Contests:
    n_sentences, width = len(beam.spans), beam.width
    rows, valid = [], []
    # For each node, the moves that keep its path gold. The last two let NONE index it.
    gold_moves = np.ones(2, np.int64)
    fallen: Paths = np.zeros(n_sentences, beam.paths.dtype)  # the latest gold path of each

    def is_gold(nodes: Ints, moves: Ints) -> Bools:
        return gold_moves[nodes] >> moves & 1 == 1

    while frontier := beam.frontier():
        scores = scorer(frontier)
        cheapest = np.where(is_gold(frontier.parents, frontier.moves), frontier.valid, 0)
        _narrow(frontier.states, frontier.places, frontier.sentences, golds, cheapest)
        gold_moves = np.concatenate([gold_moves[:NONE], cheapest, gold_moves[NONE:]])
        rows.append(slot_rows(frontier, firsts))
        valid.append(frontier.valid)
        _remember(beam, frontier, np.where(unpack_moves(cheapest), scores, -np.inf), fallen)
        beam.advance(frontier, scores, frontier.valid)
        places = beam.places()
        kept = places[is_gold(beam.paths["node"][places], beam.paths["move"][places])]
        beam.is_open = np.bincount(kept // (2 * width), minlength=n_sentences) > 0

    places = beam.places()
    lost = np.flatnonzero(~beam.is_open)
    paths = np.concatenate([beam.paths[places], fallen[lost]])
    cells = np.append(
        places // (2 * width) * (width + 1) + places % width, lost * (width + 1) + width
    )
    present, gold = np.zeros((2, n_sentences, width + 1), bool)
    present.flat[cells], gold.flat[cells] = True, is_gold(paths["node"], paths["move"])
    nodes, moves, _ = beam.trace_back(paths)
    used, nodes = np.unique(nodes, return_inverse=True)
    rows_used, valid_used = np.concatenate(rows)[used], unpack_moves(np.concatenate(valid)[used])
    steps = nodes, moves, cells.repeat(paths["length"])
    return Contests(rows_used, valid_used, *steps, present, gold)


def _remember(beam: Beam, frontier: Frontier, gold_scores: np.ndarray, fallen: Paths) -> None:
    """Put each sentence's best gold node in `fallen`, with its best gold move."""
    nodes = np.flatnonzero(gold_scores.max(axis=1) > -np.inf)[::-1]  # so the first is written last
    paths = beam.paths[frontier.places[nodes]]
    paths["node"], paths["move"] = frontier.first_node + nodes, gold_scores[nodes].argmax(axis=1)
    paths["length"] += 1
    fallen[frontier.sentences[nodes] - beam.first] = paths


@kernel
def _narrow(states: States, places: Ints, sentences: Ints, golds: Golds, moves: Ints) -> None:
    for node in range(len(places)):
        if moves[node]:
            state, gold = states[places[node]], golds[sentences[node]]
            resume(state, gold)
            moves[node] = cheapest_moves(state, gold, moves[node])
