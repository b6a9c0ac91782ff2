import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_trees, is_one_tree, is_projective, random_weights, trees

from spacy_arcs.transitions import steering
from spacy_arcs.transitions.beam import table_scorer
from spacy_arcs.transitions.constraints import FixedHead, Subtree, honours
from spacy_arcs.transitions.greedy import greedy_search
from spacy_arcs.transitions.oracle import oracle_path
from spacy_arcs.transitions.systems import SYSTEMS
from spacy_arcs.trees import NONE, ROOT

every_system = pytest.mark.parametrize("system", SYSTEMS, ids=str)
seeds = st.integers(0, 10**6)
TREES_OF_FIVE = all_trees(5)


def steer(system, n_words, constraints, seed, width=2):
    weights = random_weights(n_words, seed)
    free, _ = greedy_search(system, weights, np.array([0, n_words]))
    forest = steering.steer(
        system, lambda some: table_scorer(weights, some), {0: constraints}, {0: free}, width
    )
    return [tree.tolist() for tree in forest.each_tree()]


def descendants(tree, top):
    return {top}.union(*(descendants(tree, word) for word, head in enumerate(tree) if head == top))


def holds(tree, constraint):
    """Written apart from `honours`, to serve as its reference."""
    if isinstance(constraint, Subtree):
        return any(descendants(tree, top) == {*range(*constraint)} for top in range(len(tree)))
    word, head = constraint
    return tree[word] != ROOT if head == NONE else tree[word] == head


@every_system
@given(heads=trees(max_words=20), seed=seeds, data=st.data())
def test_any_subset_of_a_tree_is_in_the_output(system, heads, seed, data):
    heads = oracle_path(system, heads)[1]
    arcs = [FixedHead(*arc) for arc in enumerate(heads)]
    some = [arc for arc in arcs if data.draw(st.booleans())]
    spans = [sorted(descendants(heads, top)) for top in range(len(heads))]
    some += [
        Subtree(span[0], span[-1] + 1)
        for span in spans
        if span[-1] - span[0] == len(span) - 1 and data.draw(st.integers(0, 3)) == 3
    ]
    found = steer(system, len(heads), some, seed)
    assert found and all(holds(tree, constraint) for tree in found for constraint in some)
    assert all(is_one_tree(tree) and (system.swap or is_projective(tree)) for tree in found)
    assert {*map(tuple, steer(system, len(heads), arcs, seed))} == {tuple(heads)}


@every_system
@given(heads=trees(max_words=20), seed=seeds, data=st.data())
def test_fixed_heads_need_no_repair_unless_arc_standard_must_swap(system, heads, seed, data):
    heads = oracle_path(SYSTEMS[0] if system == SYSTEMS[1] else system, heads)[1]
    some = [FixedHead(*arc) for arc in enumerate(heads) if data.draw(st.booleans())]
    with pytest.MonkeyPatch.context() as patch:
        searches, search = [], steering._search
        patch.setattr(steering, "_search", lambda *job: searches.append(job) or search(*job))
        steer(system, len(heads), some, seed, width=1)
    assert len(searches) == 1


words = st.integers(0, 4)
any_constraint = st.one_of(
    st.builds(FixedHead, words, st.integers(NONE, 4)),
    st.tuples(words, words).map(lambda ends: Subtree(min(ends), max(ends) + 1)),
)


@every_system
@given(constraints=st.lists(any_constraint, max_size=5), seed=seeds)
def test_constraints_are_refused_exactly_when_no_tree_honours_them(system, constraints, seed):
    def honouring(some, crossing):
        candidates = (tree for tree in TREES_OF_FIVE if all(holds(tree, c) for c in some))
        return next((tree for tree in candidates if crossing or is_projective(tree)), None)

    if tree := honouring(constraints, system.swap):
        assert honours(np.array(tree), constraints)
        assert all(
            holds(found, c) for found in steer(system, 5, constraints, seed) for c in constraints
        )
        return
    with pytest.raises(steering.SentenceConflict) as raised:
        steer(system, 5, constraints, seed)
    named, needs_crossing = raised.value.conflict.constraints, raised.value.conflict.needs_crossing
    assert needs_crossing == bool(honouring(constraints, True))
    assert not honouring(named, not needs_crossing)
    assert all(honouring(named[:i] + named[i + 1 :], not needs_crossing) for i in range(len(named)))
