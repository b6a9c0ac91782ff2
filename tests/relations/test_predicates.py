"""Predicates, as people ask for them."""

import json

import pytest
import spacy
from support import FRENCH, run

from spacy_arcs import InputError, extract_relations, read_conllu

NEWS = (
    "Veltrix acquires Quorna. Dravik will acquire Lumeth. Acme is based in Paris. "
    "Mira bought a shop. She is selling toys. Omar founded a bank. Lena found a coin."
)


@pytest.fixture(scope="module")
def news(english):
    return english(NEWS)


@pytest.mark.parametrize(
    ("asked", "lemmas"),
    [
        ("acquired", ["acquire"]),
        ("Acquiring", ["acquire"]),
        ("was acquired by", ["acquire"]),
        ("based in", ["base in"]),
        ("is based in", ["base in"]),
        ("has bought", ["buy"]),
        ("sold, buys", ["buy", "sell"]),
        ("founded", ["found"]),
    ],
)
def test_any_form_finds_what_the_lemma_finds(news, asked, lemmas):
    found = extract_relations(news, [asked])
    assert found == extract_relations(news, lemmas)
    assert sorted({relation.predicate for relation in found}) == lemmas


def test_a_verb_of_its_own_is_no_form_of_another(english, news):
    assert repr(extract_relations(news, ["found"])) == "[(Omar, found, bank)]"
    doc = english("The film stars Mira. We hop fences. They sing songs.")
    assert extract_relations(doc, ["stared", "hoped", "singed"]) == []
    assert len(extract_relations(doc, ["starred", "hopped", "sang"])) == 3


def test_the_component_and_the_command_take_the_same(news):
    extractor = spacy.blank("en").add_pipe("arc_relations", config={"predicates": ["based in"]})
    assert repr(extractor(news.copy())._.relations) == "[(Acme, base in, Paris)]"
    lines = run("relations", "--predicate", "buy,sold", stdin=NEWS).out.splitlines()
    assert [json.loads(line)["predicate"] for line in lines] == ["buy", "sell"]


def test_another_language_is_told_the_lemma(write):
    doc, _ = read_conllu(write(FRENCH), spacy.blank("fr").vocab)
    with pytest.warns(UserWarning, match="to find 'va', ask for 'aller'"):
        extract_relations(doc, ["va à"])


def test_a_blank_predicate_is_refused(news):
    with pytest.raises(InputError, match="should be a verb"):
        extract_relations(news, [" "])


def test_an_adjective_is_a_predicate_only_if_asked_for(english):
    doc = english("Omar is not interested in art.")
    (relation,) = extract_relations(doc, ["is interested in"])
    assert repr(relation) == "(Omar, not interested in, art)"
    assert [token.text for token in relation.predicate_tokens] == ["is", "not", "interested", "in"]
    assert repr(extract_relations(doc, prepositional=True)) == "[(Omar, not be, interested)]"
