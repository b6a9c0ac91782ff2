"""Word lists go by the language."""

import json

import pytest
import spacy
from spacy.vocab import Vocab
from support import PROJECT, conllu

from spacy_arcs import extract_corpus_relations, extract_relations, read_conllu

# "Construction" is an event noun in the English lists.
BRIDGE = conllu("""
    1 La           le           DET   _ _        2 det  _ _
    2 construction construction NOUN  _ _        0 root _ _
    3 de           de           ADP   _ _        4 case _ _
    4 Pontal       Pontal       PROPN _ _        2 nmod _ _
    5 Veltrix      Veltrix      PROPN _ _        2 nmod:poss _ _
    6 Quorna       Quorna       PROPN _ Case=Gen 2 nmod _ _
""")
REFUSAL = conllu("""
    1 The    the    DET   _ _ 2 det    _ _
    2 firm   firm   NOUN  _ _ 4 nsubj  _ _
    3 never  never  ADV   _ _ 4 advmod _ _
    4 bought buy    VERB  _ _ 0 root   _ _
    5 Quorna Quorna PROPN _ _ 4 obj    _ _
""")
OWNED = "[(Veltrix, have, construction)]"


def vocab_of(lang):
    return spacy.blank(lang).vocab if lang else Vocab()


@pytest.mark.parametrize("lang", ["fr", "en", "xx", ""])
def test_french_trees_get_no_english_lists(write, lang):
    (doc,) = read_conllu(write(BRIDGE), vocab_of(lang))
    assert repr(extract_relations(doc)) == OWNED


@pytest.mark.parametrize(
    ("lang", "negated"), [("en", True), ("xx", True), ("", True), ("fr", False)]
)
def test_english_trees_get_them_unless_another_language_is_claimed(write, lang, negated):
    (doc,) = read_conllu(write(REFUSAL), vocab_of(lang))
    assert [relation.negated for relation in extract_relations(doc)] == [negated]


def test_a_french_file_needs_no_french_model(write, tmp_path):
    extract_corpus_relations(write(BRIDGE), tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text())["predicate"] == "have"


def test_changes_apply_over_the_lists_of_the_language_and_are_saved(write):
    nlp = spacy.blank("fr")
    extractor = nlp.add_pipe("arc_relations")
    extractor.set_words({"implied_predicates": {"possessive": "avoir"}})
    extractor.set_words({"implied_predicates": {"apposition": "être"}})
    loaded = spacy.blank("fr").add_pipe("arc_relations").from_bytes(extractor.to_bytes())
    (doc,) = read_conllu(write(BRIDGE), nlp.vocab)
    assert repr(loaded.extract(doc)) == "[(Veltrix, avoir, construction)]"


def test_format_1_keeps_only_the_lists_that_the_user_changed(write):
    saved = json.loads((PROJECT / "tests/saved/1/pipeline/arc_relations").read_bytes())
    saved["words"]["negators"] = ["jamais"]
    nlp = spacy.blank("fr")
    extractor = nlp.add_pipe("arc_relations").from_bytes(json.dumps(saved).encode())
    (doc,) = read_conllu(write(BRIDGE), nlp.vocab)
    assert repr(extractor.extract(doc)) == OWNED
    again = json.loads(extractor.to_bytes())
    assert (again["format"], again["words"]) == (2, {"negators": ["jamais"]})


@pytest.mark.parametrize("lang", ["da", "en", "xx"])
def test_negation_that_a_treebank_does_not_mark(write, lang):
    danish = conllu("""
        1 Veltrix Veltrix PROPN _ _ 2 nsubj  _ _
        2 købte   købe    VERB  _ _ 0 root   _ _
        3 ikke    ikke    ADV   _ _ 2 advmod _ _
        4 Quorna  Quorna  PROPN _ _ 2 obj    _ _
    """)
    (doc,) = read_conllu(write(danish), vocab_of(lang))
    assert repr(extract_relations(doc)) == "[(Veltrix, not købe, Quorna)]"
