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


@given(st.lists(st.lists(st.text("_1aé#", max_size=3), min_size=9, max_size=9)))
def test_only_the_rows_of_words_are_split(values):
    words = [[str(number), *row] for number, row in enumerate(values, 1)]
    others = [["1-2", *"_________"], ["0.1", *"_________"]]
    text = Sentence(["# 1\t2"], others + words).to_text()
    assert Cells.of_words(text * 2, 2 * len(words)).to_array().tolist() == words * 2


def test_more_strings_than_slots_keep_their_values():
    rows = [[str(number), *(f"{number}{x}" for x in "abcdefghi")] for number in range(5000)]
    text = Sentence([], rows).to_text()
    assert Cells.of_words(text * 2, 10_000).to_array().tolist() == rows * 2


@pytest.mark.parametrize("text", ["", "1", "1\ta", "1" + "\ta" * 10])
def test_missing_or_misshapen_rows_are_refused(text):
    with pytest.raises(ValueError, match="expected 1 rows"):
        Cells.of_words(text, 1)
