"""Rows that compiled code joins are those that Python would."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.formats.cells import Cells, Joiner
from spacy_arcs.treebank.sentence import MISC, Sentence, UnsplitSentence

ROWS = st.lists(st.lists(st.text("_aé京\0\r\u2028👍", max_size=3), min_size=10, max_size=10))


@given(ROWS, st.integers(0, 3))
def test_rows_are_joined_by_stretches(rows, cut):
    cells = Cells.from_array(np.array(rows, object).reshape(-1, 10))
    assert cells.to_array().tolist() == rows
    bounds = np.array([0, min(cut, len(rows)), len(rows)])
    assert Joiner(cells).lines(cells.indices, bounds) == [
        "".join("\t".join(row) + "\n" for row in part) for part in (rows[:cut], rows[cut:])
    ]


def test_a_line_break_in_a_cell_is_refused():
    with pytest.raises(ValueError, match="line break"):
        Joiner(Cells.from_array(np.full((1, 10), "a\nb", object)))


def test_an_unsplit_sentence_acts_as_any_other():
    whole = Sentence(["# text = a\u2028b"], [["1", "a\u2028b", *"________"]])
    unsplit = UnsplitSentence.of(whole.comments, "\t".join(whole.rows[0]) + "\n")
    assert unsplit.to_text() == whole.to_text()
    assert pickle.loads(pickle.dumps(unsplit)).rows == replace(unsplit, line=2).rows == whole.rows
    unsplit.rows[0][MISC] = whole.rows[0][MISC] = "Gloss=x"
    assert unsplit.to_text() == whole.to_text()
