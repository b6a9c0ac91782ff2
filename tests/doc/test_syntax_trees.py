"""A Doc's entities, as stretches of the words of its tree."""

import spacy
from spacy.tokens import Doc

from spacy_arcs.doc.syntax_trees import TreeReader


def entities(doclike):
    return TreeReader([doclike], ("deprel", "upos")).tree(0).tree.entities


def test_entities_count_words_and_not_whitespace():
    doc = Doc(
        spacy.blank("en").vocab,
        ["Go", "\n", "Hale", "\n", "Corp", "Oslo", "grew"],
        pos=["VERB", "SPACE", "PROPN", "SPACE", "PROPN", "PROPN", "VERB"],
        heads=[0, 0, 6, 2, 2, 2, 6],
        deps=["ROOT", "dep", "nsubj", "dep", "flat", "flat", "ROOT"],
        ents=["O", "B-ORG", "B-ORG", "I-ORG", "I-ORG", "B-GPE", "O"],
    )
    assert entities(doc) == [(1, 3, "ORG"), (3, 4, "GPE")]
    assert entities(doc[5:6]) == [(0, 2, "ORG"), (2, 3, "GPE")]
    assert entities(doc[0:0]) == entities(Doc(doc.vocab)) == []
