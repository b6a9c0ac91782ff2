import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import is_one_tree, trees

from spacy_arcs.arrays import pack
from spacy_arcs.trees import ROOT, CycleError, check_acyclic, contract, depths


@given(trees())
def test_a_word_is_one_deeper_than_its_head(heads):
    depth = depths(heads)
    assert depth == [0 if head == ROOT else depth[head] + 1 for head in heads]


@pytest.mark.parametrize(("heads", "on_cycle"), [([0], {0}), ([1, 2, 1, ROOT], {1, 2})])
def test_a_cycle_is_named_by_a_word_on_it(heads, on_cycle):
    with pytest.raises(CycleError) as error:
        check_acyclic(heads)
    assert error.value.word in on_cycle


@given(heads=trees(), data=st.data())
def test_merging_words_leaves_a_tree(heads, data):
    groups = np.cumsum([0] + [data.draw(st.booleans()) for _ in heads[1:]])
    tops, merged = contract(np.array(heads), groups)
    assert groups[tops].tolist() == list(range(groups[-1] + 1))
    assert is_one_tree(merged.tolist())


def test_pack_gives_a_long_stretch_its_own_run():
    assert list(pack(np.array([0, 2, 4, 14, 15, 16]), 5)) == [(0, 2), (2, 3), (3, 5)]
