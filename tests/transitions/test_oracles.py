import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_trees, clone, is_one_tree, is_projective, moves_in, trees

from spacy_arcs.transitions import oracle, systems
from spacy_arcs.transitions.projectivity import lift, projective_order
from spacy_arcs.transitions.state import (
    LEFT,
    MOVE_NAMES,
    REDUCE,
    RIGHT,
    SHIFT,
    SWAP,
    is_final,
    new_gold,
    new_state,
)
from spacy_arcs.transitions.systems import SYSTEMS, System
from spacy_arcs.trees import NONE, ROOT, CycleError

SMALL_TREES = [heads for n_words in range(1, 6) for heads in all_trees(n_words)]
every_system = pytest.mark.parametrize("system", SYSTEMS, ids=str)


def start(system, heads):
    state, gold = new_state(), new_gold()
    oracle.start_with_gold(state, gold, system.number, system.swap, np.array(heads, np.int64))
    return state, gold


def test_alice_saw_bob():
    moves, _ = oracle.oracle_path(System("arc-standard", False), [1, ROOT, 1])
    names = [MOVE_NAMES[move] for move in moves]
    assert names == ["shift", "shift", "leftArc", "shift", "rightArc", "rightArc"]


@every_system
def test_static_oracle_rebuilds_every_small_tree(system):
    assert len(SMALL_TREES) == 701
    for heads in SMALL_TREES:
        moves, built = oracle.oracle_path(system, heads)
        assert (built == list(heads)) == (system.swap or is_projective(heads))
        assert (SWAP in moves) == (system.swap and not is_projective(heads))


@every_system
@given(heads=trees(max_words=60))
def test_static_oracle_rebuilds_large_trees(system, heads):
    expected = np.array(heads, np.int64)
    if not system.swap:
        lift(expected)
    assert oracle.oracle_path(system, heads)[1] == expected.tolist()


def test_arc_standard_swaps_lazily():
    # The component {1, 2} is built before it passes word 0's, so one swap serves for both words.
    moves, _ = oracle.oracle_path(System("arc-standard", True), [ROOT, 0, 3, 0, 1])
    assert moves.count(SWAP) == 1


@every_system
@given(heads=trees(max_words=12), random=st.randoms())
def test_any_path_of_cheapest_moves_builds_the_gold_tree(system, heads, random):
    state, gold = start(system, heads)
    while not is_final(state):
        cheapest = oracle.cheapest_moves(state, gold, systems.valid_moves(state))
        oracle.follow(state, gold, random.choice(moves_in(cheapest)))
    assert state.heads[: len(heads)].tolist() == gold.heads[: len(heads)].tolist()


@every_system
@given(heads=trees(), data=st.data())
def test_oracle_takes_unknown_heads(system, heads, data):
    partial = [NONE if data.draw(st.booleans()) else head for head in heads]
    assert is_one_tree(oracle.oracle_path(system, partial)[1])


def test_a_cycle_is_refused():
    with pytest.raises(CycleError):
        oracle.oracle_path(SYSTEMS[0], [1, 0, ROOT])


def unconstrained_moves(state, system):
    """The textbook systems, which allow several roots. Their costs are the exact ones."""
    has_word = state.n_buffer > 1
    if system.name == "arc-hybrid":
        allowed = {SHIFT: has_word, LEFT: state.n_stack > 0, RIGHT: state.n_stack > 1}
    else:
        top = state.heads[state.stack[state.n_stack - 1]] if state.n_stack else None
        allowed = {
            SHIFT: has_word,
            LEFT: top == NONE,
            RIGHT: has_word and top is not None,
            REDUCE: top not in (None, NONE),
        }
    return [move for move in allowed if allowed[move]]


@pytest.mark.parametrize("name", ["arc-hybrid", "arc-eager"])
def test_dynamic_costs_match_exhaustive_search(name):
    system = System(name, False)

    def fewest_errors(state, gold, heads):
        if is_final(state):
            return int((state.heads[: len(heads)] != heads).sum())
        errors = {}
        for move in unconstrained_moves(state, system):
            next_state, next_gold = clone(state), clone(gold)
            oracle.follow(next_state, next_gold, move)
            errors[move] = fewest_errors(next_state, next_gold, heads)
        best = min(errors.values())
        costs = {move: oracle.cost(state, gold, move) for move in errors}
        assert costs == {move: count - best for move, count in errors.items()}
        return best

    projective = [heads for heads in SMALL_TREES if is_projective(heads)]
    for heads in projective[:41] + projective[41::12]:  # all to four words, and some of five
        assert fewest_errors(*start(system, heads), heads) == 0


@given(heads=trees(max_words=7), data=st.data())
def test_arc_standard_costs_match_exhaustive_search(heads, data):
    """In every state that can be reached, with one root, and with some heads unknown too."""
    state, gold = start(System("arc-standard", False), heads)
    for word in data.draw(st.sets(st.integers(0, len(heads) - 1))):
        gold.heads[word], gold.live[word] = NONE, False

    def fewest_errors(state, gold):
        known = gold.heads[: len(heads)]
        if is_final(state):
            return int(((state.heads[: len(heads)] != known) & (known != NONE)).sum())
        errors = {}
        for move in moves_in(systems.valid_moves(state)):
            next_state, next_gold = clone(state), clone(gold)
            oracle.follow(next_state, next_gold, move)
            errors[move] = fewest_errors(next_state, next_gold)
        assert len({count - oracle.cost(state, gold, move) for move, count in errors.items()}) == 1
        return min(errors.values())

    assert fewest_errors(state, gold) == 0


@given(heads=trees(max_words=10), random=st.randoms())
def test_static_dynamic_oracle_keeps_its_live_arcs_after_mistakes(heads, random):
    """Wherever exploring has led, each cheapest move that is free keeps every live arc."""
    state, gold = start(System("arc-hybrid", True), heads)
    paid = 0
    while not is_final(state):
        valid = systems.valid_moves(state)
        cheapest = oracle.cheapest_moves(state, gold, valid)
        choices = (
            cheapest if cheapest == 1 << SWAP or random.random() < 0.7 else valid & ~(1 << SWAP)
        )
        move = random.choice(moves_in(choices))
        paid += oracle.cost(state, gold, move)
        oracle.follow(state, gold, move)
    assert (state.heads[: len(heads)] != heads).sum() <= paid


@given(heads=trees())
def test_projective_order_uncrosses_the_tree(heads):
    order = np.empty(len(heads), np.int64)
    projective_order(np.array(heads, np.int64), order)
    reordered = [ROOT if heads[word] == ROOT else order[heads[word]] for word in order.argsort()]
    assert is_projective(reordered)
    assert (order.tolist() == list(range(len(heads)))) == is_projective(heads)


@given(heads=trees())
def test_lifting_moves_words_up_until_nothing_crosses(heads):
    lifted = np.array(heads, np.int64)
    lift(lifted)
    assert is_one_tree(lifted.tolist()) and is_projective(lifted.tolist())
    assert (lifted.tolist() == heads) == is_projective(heads)
    for old, new in zip(heads, lifted, strict=True):
        while old not in (new, ROOT):
            old = heads[old]
        assert old == new
