from itertools import accumulate

import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import trees

from spacy_arcs.doc.batch import DocBatch
from spacy_arcs.doc.words import read_words
from spacy_arcs.trees import NONE, ROOT

VOCAB = spacy.blank("en").vocab


@given(st.lists(trees(), min_size=1, max_size=4))
def test_whole_trees_give_the_heads_and_the_sentences(forest):
    bounds = [0, *accumulate(map(len, forest))]
    heads = [
        head if head == ROOT else head + first
        for first, tree in zip(bounds, forest, strict=False)
        for head in tree
    ]
    doc = Doc(
        VOCAB,
        words=["x"] * len(heads),
        heads=[word if head == ROOT else head for word, head in enumerate(heads)],
        deps=["ROOT" if head == ROOT else "dep" for head in heads],
    )
    words = read_words(DocBatch([doc]))
    assert words.heads.tolist() == heads
    assert words.sentence_bounds().tolist() == bounds


def test_heads_skip_whitespace_and_are_unknown_if_they_lie_on_it():
    doc = Doc(
        VOCAB,
        words=["a", "\n", "b", "c", "\n"],
        heads=[2, 0, 2, 4, 2],
        deps=["dep", "dep", "ROOT", "dep", "dep"],
    )
    assert read_words(DocBatch([doc])).heads.tolist() == [1, ROOT, NONE]


def test_gold_data_needs_the_root_label_to_make_a_root():
    batch = DocBatch([Doc(VOCAB, words=["a", "b", "c"], deps=["root", "dep", "_"])])
    assert read_words(batch).heads.tolist() == [ROOT, ROOT, NONE]
    assert read_words(batch, as_gold=True).heads.tolist() == [ROOT, NONE, NONE]
