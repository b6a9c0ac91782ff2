from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_trees, clone, is_one_tree, is_projective, moves_in, random_weights, trees

from spacy_arcs.transitions import scoring, systems
from spacy_arcs.transitions.beam import MAX_WIDTH, beam_search, table_scorer
from spacy_arcs.transitions.early_update import run_contests
from spacy_arcs.transitions.greedy import greedy_search
from spacy_arcs.transitions.oracle import oracle_path
from spacy_arcs.transitions.spanning import best_projective_tree, best_tree
from spacy_arcs.transitions.state import MAX_WORDS, N_MOVES, N_SLOTS, SWAP, is_final, new_state
from spacy_arcs.transitions.systems import SYSTEMS, System
from spacy_arcs.trees import ROOT

every_system = pytest.mark.parametrize("system", SYSTEMS, ids=str)
seeds = st.integers(0, 10**6)
lengths = st.lists(st.integers(1, 30), min_size=1, max_size=4)


def search(system, weights, lengths, width):
    firsts = np.cumsum([0, *lengths])
    return beam_search(system, table_scorer(weights, firsts), np.array(lengths), width)


@every_system
@given(lengths=lengths, seed=seeds)
def test_width_one_is_greedy(system, lengths, seed):
    bounds, weights = np.cumsum([0, *lengths]), random_weights(sum(lengths), seed)
    heads, evidence = greedy_search(system, weights, bounds)
    forest = search(system, weights, lengths, 1)
    local = np.where(heads < 0, heads, heads - bounds[:-1].repeat(lengths))
    assert forest.heads.tolist() == local.tolist()
    assert np.allclose(forest.evidence(system), evidence, atol=1e-4)


@every_system
@given(lengths=lengths, seed=seeds, width=st.sampled_from([2, 8, MAX_WIDTH]))
def test_the_beam_holds_different_trees(system, lengths, seed, width):
    lengths = lengths if width < MAX_WIDTH else [4, 1, 6, 2, 3, 5]  # more than one beam holds
    forest = search(system, random_weights(sum(lengths), seed), lengths, width)
    found = [*zip(forest.sentences.tolist(), map(tuple, forest.each_tree()), strict=True)]
    assert len(set(found)) == len(found) and set(forest.sentences) == set(range(len(lengths)))
    for sentence, tree in found:
        assert len(tree) == lengths[sentence] and is_one_tree(tree)
        assert system.swap or is_projective(tree)
    assert (np.bincount(forest.sentences, np.exp(forest.log_probs)) < 1.0001).all()


@every_system
@pytest.mark.parametrize("n_words", [1, 3, 4])
def test_a_wide_beam_sums_over_every_derivation(system, n_words):
    weights = random_weights(n_words, seed=n_words)
    weights.table[:, 4:] = 0  # merged paths may differ in which child came last
    weights.output[:] /= 4
    expected = defaultdict(float)

    def explore(state, probability):
        if is_final(state):
            expected[tuple(state.heads[:n_words])] += probability
            return
        rows, moves = np.empty((1, N_SLOTS), np.int64), moves_in(systems.valid_moves(state))
        scoring.find_rows(state, 0, rows, 0)
        hidden = weights.table[rows[0], range(N_SLOTS)].sum(0).clip(0)
        odds = np.exp(weights.output @ hidden + weights.bias)[moves]
        for move, share in zip(moves, odds / odds.sum(), strict=True):
            systems.apply(following := clone(state), move)
            explore(following, probability * share)

    systems.start(state := new_state(), system.number, n_words, 99 * system.swap)
    explore(state, 1.0)
    forest = search(system, weights, [n_words], MAX_WIDTH)
    found = dict(zip(map(tuple, forest.each_tree()), np.exp(forest.log_probs), strict=True))
    assert found == pytest.approx(expected, rel=1e-3)
    assert len(found) == sum(system.swap or is_projective(tree) for tree in all_trees(n_words))


@pytest.mark.parametrize("name", ["arc-standard", "arc-hybrid"])
def test_paths_are_compared_at_equal_progress(name):
    """Each SWAP is likely, and then every real move is a coin toss. Compared by their number of
    moves, the paths that put off those tosses would fill the beam.
    """
    seen = []

    def scorer(frontier):
        states = frontier.states[frontier.places]
        seen.append({*(2 * states["n_buffer"] + states["n_stack"])})
        return np.tile(np.float32(np.arange(N_MOVES) == SWAP), (len(states), 1))

    forest = beam_search(System(name, True), scorer, np.array([6]), 8)
    assert len(set(forest.n_moves)) > 1 and all(len(progress) == 1 for progress in seen)


@every_system
@pytest.mark.parametrize("score", [np.nan, np.inf, -np.inf])
def test_any_scores_give_trees(system, score):
    for move in range(N_MOVES):
        weights = random_weights(20)
        weights.bias[move] = score
        assert all(map(is_one_tree, map(list, search(system, weights, [20], 4).each_tree())))


def test_the_longest_sentence_fits():
    forest = search(SYSTEMS[3], random_weights(MAX_WORDS), [MAX_WORDS], 2)
    assert is_one_tree(forest.each_tree()[0].tolist())


@every_system
@given(forest=st.lists(trees(max_words=9), min_size=1, max_size=3), seed=seeds)
def test_early_update_stops_where_the_gold_path_falls_out(system, forest, seed):
    bounds = np.cumsum([0, *map(len, forest)])
    heads = [h if h == ROOT else h + first for first, t in zip(bounds, forest) for h in t]  # noqa: B905
    contests = run_contests(system, random_weights(bounds[-1], seed), bounds, np.array(heads), 3)
    assert contests.is_gold.any(1).all() and not (contests.is_gold & ~contests.present).any()
    assert contests.valid[contests.nodes, contests.moves].all()
    for cell in np.flatnonzero(contests.present):
        tree = oracle_path(system, forest[cell // 4])[1]
        systems.start(state := new_state(), system.number, len(tree), 999)
        for move in contests.moves[contests.paths == cell]:
            systems.apply(state, move)
        built = state.heads[: len(tree)]
        assert is_final(state) or contests.present[cell // 4, -1]
        assert ((built == tree) | (built < ROOT)).all() or not contests.is_gold.flat[cell]


@given(n_words=st.integers(1, 5), seed=seeds, ties=st.booleans())
def test_spanning_trees_equal_brute_force(n_words, seed, ties):
    scores = np.random.default_rng(seed).normal(size=(n_words, n_words + 1))
    scores = scores.round() if ties else scores
    candidates = SMALL_TREES[n_words]
    for decode, among in (best_tree, candidates), (best_projective_tree, PROJECTIVE[n_words]):
        found = decode(scores)
        assert tuple(found) in among
        best = scores[range(n_words), np.array(among)].sum(1).max()
        assert scores[range(n_words), found].sum() == pytest.approx(best)


SMALL_TREES = {n_words: all_trees(n_words) for n_words in range(1, 6)}
PROJECTIVE = {n_words: [*filter(is_projective, found)] for n_words, found in SMALL_TREES.items()}
