"""No chunk, name or phrase holds half of a pair of brackets or quotation marks."""

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import trees

from spacy_arcs import extract_relations, noun_chunks

VOCAB = spacy.blank("en").vocab
PAIRS = ["()", "[]", "“”", "«»", '""']
MARKS = set("".join(PAIRS))
LABELS = ["nsubj", "obj", "obl", "compound", "flat", "amod", "det", "appos", "nmod:poss", "conj"]


def is_balanced(span):
    text = "".join(token.text for token in span if token.text in MARKS)
    while pair := next((pair for pair in PAIRS if pair in text), None):
        text = text.replace(pair, "")
    return not text


@pytest.mark.parametrize("opener_head", [0, 2, 5, 6])
def test_a_pair_stays_together_wherever_one_of_it_hangs(opener_head):
    doc = Doc(
        VOCAB,
        ["A", "(", "very", ")", "old", "map", "burned"],
        heads=[5, opener_head, 4, 2, 5, 6, 6],
        deps=["det", "punct", "advmod", "punct", "amod", "nsubj", "ROOT"],
        pos=["DET", "PUNCT", "ADV", "PUNCT", "ADJ", "NOUN", "VERB"],
    )
    assert [chunk.text for chunk in noun_chunks(doc)] == ["A ( very ) old map"]


def test_from_raw_text(english):
    assert all(map(is_balanced, noun_chunks(english("A (very) old map was found."))))
    (relation,) = extract_relations(english("Veltrix bought its rival (Quorna)."), ["buy"])
    assert relation.object_phrase.text == "its rival (Quorna)"


@st.composite
def bracketed_docs(draw):
    forms = ["Word"] * draw(st.integers(3, 7))
    for opener, closer in draw(st.lists(st.sampled_from(PAIRS), max_size=3, unique=True)):
        place = draw(st.sampled_from([i for i, form in enumerate(forms) if form == "Word"]))
        stop = place + 1
        while forms[stop : stop + 1] == ["Word"] and draw(st.booleans()):
            stop += 1
        forms[place:stop] = [opener, *forms[place:stop], closer]
    words = [index for index, form in enumerate(forms) if form == "Word"]
    heads = [draw(st.sampled_from(words)) for _ in forms]
    deps, pos = ["punct"] * len(forms), ["PUNCT"] * len(forms)
    for word, head in zip(words, draw(trees(len(words), len(words))), strict=True):
        heads[word] = word if head < 0 else words[head]
        deps[word] = "ROOT" if head < 0 else draw(st.sampled_from(LABELS))
        pos[word] = draw(st.sampled_from(["NOUN", "PROPN", "VERB"]))
    return Doc(VOCAB, forms, lemmas=forms, heads=heads, deps=deps, pos=pos)


@settings(max_examples=300)
@given(doc=bracketed_docs())
def test_any_tree(doc):
    spans = noun_chunks(doc)
    for relation in extract_relations(doc, prepositional=True, clausal=True):
        spans += relation.subject, relation.subject_phrase, relation.object, relation.object_phrase
        spans += [span for oblique in relation.obliques for span in oblique[1:]]
    assert [span.text for span in spans if not is_balanced(span)] == []


def test_a_mark_of_inches_is_no_quotation_mark():
    doc = Doc(
        VOCAB,
        ["a", "5", '"', "disk"],
        heads=[3, 3, 3, 3],
        deps=["det", "nummod", "punct", "ROOT"],
        pos=["DET", "NUM", "PUNCT", "NOUN"],
    )
    assert [chunk.text for chunk in noun_chunks(doc)] == ['a 5 " disk']
