from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import is_one_tree, is_projective, random_weights, trees

from spacy_arcs import InputError
from spacy_arcs.transitions import systems
from spacy_arcs.transitions.greedy import greedy_search
from spacy_arcs.transitions.rollout import roll_out
from spacy_arcs.transitions.state import MAX_WORDS, N_MOVES, SWAP, is_final, new_state
from spacy_arcs.transitions.systems import SYSTEMS, System
from spacy_arcs.trees import NONE, ROOT

every_system = pytest.mark.parametrize("system", SYSTEMS, ids=str)


def sentences(heads, bounds):
    return [[h if h == ROOT else h - a for h in heads[a:b].tolist()] for a, b in pairwise(bounds)]


@every_system
@given(lengths=st.lists(st.integers(1, 40), min_size=1, max_size=4), seed=st.integers(0, 10**6))
def test_random_scores_give_one_tree_a_sentence(system, lengths, seed):
    bounds = np.cumsum([0, *lengths])
    for tree in sentences(
        greedy_search(system, random_weights(bounds[-1], seed), bounds)[0], bounds
    ):
        assert is_one_tree(tree)
        assert system.swap or is_projective(tree)


@every_system
@pytest.mark.parametrize("score", [np.nan, np.inf, -np.inf, 1e9])
def test_any_favourite_move_still_gives_a_tree(system, score):
    for move in range(N_MOVES):
        weights = random_weights(50)
        weights.bias[move] = score
        assert is_one_tree(greedy_search(system, weights, np.array([0, 50]))[0].tolist())


@every_system
def test_the_longest_sentence_fits_and_a_longer_one_is_refused(system):
    weights = random_weights(MAX_WORDS + 1)
    assert is_one_tree(greedy_search(system, weights, np.array([0, MAX_WORDS]))[0].tolist())
    with pytest.raises(ValueError, match="too long"):
        greedy_search(system, weights, np.array([0, MAX_WORDS + 1]))


@pytest.mark.parametrize("name", ["arc-standard", "arc-hybrid"])
def test_swaps_stop_at_their_budget(name):
    state, swaps = new_state(), 0
    systems.start(state, System(name, True).number, 30, 7)
    while not is_final(state):
        valid = systems.valid_moves(state)
        move = SWAP if valid >> SWAP & 1 else next(m for m in range(N_MOVES) if valid >> m & 1)
        swaps += move == SWAP
        systems.apply(state, move)
    assert swaps == 7


@every_system
@given(heads=trees(), exploration=st.sampled_from([0.0, 1.0]), static=st.booleans(), data=st.data())
def test_rollouts_record_a_real_choice_at_every_step(system, heads, exploration, static, data):
    heads = np.array([data.draw(st.sampled_from([head] * 5 + [NONE])) for head in heads])
    bounds = np.unique([0, data.draw(st.integers(0, len(heads))), len(heads)])
    weights = random_weights(len(heads))
    steps = roll_out(system, weights, bounds, heads, static=static, exploration=exploration)
    assert steps.cheapest.any(1).all() and (steps.valid != steps.cheapest).any(1).all()
    assert not (steps.cheapest & ~steps.valid).any()
    assert ((steps.rows >= NONE) & (steps.rows < len(heads))).all()


@every_system
def test_only_dynamic_oracles_explore(system):
    heads, weights = np.array([ROOT, *range(39)]), random_weights(40, seed=3)
    weights.output[:] = weights.bias[:] = 0  # so a wrong move is as likely as the right one
    for static in False, True:
        calm, bold = (
            roll_out(system, weights, np.array([0, 40]), heads, static=static, exploration=rate)
            for rate in (0.0, 1.0)
        )
        assert np.array_equal(calm.rows, bold.rows) == static


def test_a_systems_name_says_what_it_means():
    assert [System.parse(str(system)) for system in SYSTEMS] == list(SYSTEMS)
    assert not System.parse("arc-hybrid-no-swap").swap
    with pytest.raises(InputError, match=r"arc-hybrid\+swap or arc-hybrid-no-swap"):
        System.parse("arc-hybrid-swap")


def test_impossible_systems_are_refused():
    assert System.named("arc-hybrid").swap and not System.named("arc-eager").swap
    with pytest.raises(InputError, match="no SWAP"):
        System("arc-eager", True)
    with pytest.raises(InputError, match="choose from"):
        System("arc-lazy", False)
