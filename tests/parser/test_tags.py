"""Tags that are missing from some of the training data, or given on some words of a Doc."""

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import FRENCH, fit, small_pipeline

import spacy_arcs

# A form, its lemma, then its UPOS, XPOS and FEATS.
DOGS = [
    ("dogs", "dog", "NOUN", "NNS", "Number=Plur"),
    ("bark", "bark", "VERB", "VBP", "Tense=Pres"),
]
CAT = [("cat", "cat", "NOUN", "NN", "Number=Sing"), ("slept", "sleep", "VERB", "VBD", "Tense=Past")]
UPOS, XPOS, FEATS = 2, 3, 4


def without(words, *columns):
    return [tuple("" if i in columns else x for i, x in enumerate(word)) for word in words]


def example(vocab, words):
    forms, *_ = map(list, zip(*words, strict=True))
    gold = Doc(vocab, forms, heads=[1, 1], deps=["nsubj", "ROOT"])
    for token, (_, lemma, upos, xpos, feats) in zip(gold, words, strict=True):
        token.lemma_, token.pos_, token.tag_ = lemma, upos, xpos
        token.set_morph(feats or None)
    return Example(Doc(vocab, forms), gold)


def annotation(doc):
    return [(t.text, t.lemma_, t.pos_, t.tag_, str(t.morph)) for t in doc]


@pytest.mark.parametrize("is_fine_tuned", [False, True])
@pytest.mark.parametrize(
    ("from_dogs", "from_cat"),
    [([], [UPOS]), ([], [XPOS]), ([], [FEATS]), ([], [UPOS, XPOS]), ([FEATS], [XPOS])],
)
def test_a_missing_tag_restricts_no_other(from_dogs, from_cat, is_fine_tuned):
    nlp = small_pipeline()
    dogs, cat = without(DOGS, *from_dogs), without(CAT, *from_cat)
    examples = [example(nlp.vocab, dogs), example(nlp.vocab, cat)]
    nlp.initialize(lambda: examples[:1] if is_fine_tuned else examples)
    fit(nlp, examples, steps=50, initialize=False)
    assert without(annotation(nlp("cat slept")), *from_cat) == cat
    assert without(annotation(nlp("dogs bark")), *from_dogs) == dogs


def test_lemmas_that_were_learned_without_xpos_still_win_in_fine_tuning():
    nlp = spacy_arcs.load()
    words = [("Dogs", "hound", "NOUN", "", "Number=Plur"), ("bark", "", "", "", "")]
    fit(nlp, [example(nlp.vocab, words)], steps=1, initialize=False, rate=1e-6)
    assert annotation(nlp("Dogs eat meat."))[0] == ("Dogs", "hound", "NOUN", "NNS", "Number=Plur")


def test_the_gaps_around_a_rulers_tags_are_filled(english):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"ORTH": "Veltrix"}]], {"POS": "PROPN", "LEMMA": "Veltrix Ltd"})
    nlp.add_pipe("arc_parser", source=english)
    doc = nlp("Veltrix bought shares.")
    assert annotation(doc)[0] == ("Veltrix", "Veltrix Ltd", "PROPN", "NNP", "Number=Sing")
    assert annotation(doc)[1:] == annotation(english(doc.text))[1:]
    assert [relation.predicate for relation in spacy_arcs.extract_relations(doc)] == ["buy"]


def test_predicted_tags_and_lemma_fit_a_given_upos(english):
    doc = english.make_doc("We saw it")
    doc[1].pos_ = "NOUN"
    word = english(doc)[1]
    assert (word.lemma_, word.tag_[:2], word.morph.get("Tense")) == ("saw", "NN", [])


def test_a_fused_token_keeps_its_given_tag_on_its_top_word(write):
    nlp = small_pipeline("fr")
    golds = spacy_arcs.read_conllu(write(FRENCH), nlp.vocab)
    bare = spacy_arcs.read_conllu(write(FRENCH), nlp.vocab, annotations=False)
    fit(nlp, list(map(Example, bare, golds)), steps=80)
    doc = Doc(nlp.vocab, ["Il", "va", "au", "port", "."], sent_starts=[1, -1, -1, -1, -1])
    doc[2].lemma_ = "MINE"
    (sentence,) = spacy_arcs.to_tokenlists(nlp(doc))
    lemmas = [word["lemma"] for word in sentence if isinstance(word["id"], int)]
    assert lemmas == ["il", "aller", "MINE", "le", "port", "."]
