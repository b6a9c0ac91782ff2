import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from support import FRENCH, PROJECT, fit, make_examples, small_pipeline

import spacy_arcs
from spacy_arcs import InputError, to_conllu
from spacy_arcs.layers.calibration import Calibrator, describe_arcs, fit_calibrator
from spacy_arcs.parser.format_1 import migrate_inventory
from spacy_arcs.transitions.evidence import N_EVIDENCE

TEXT = "  Owls hunt\tat night.\n\nI saw her duck, " + "and the old man the boats, " * 12 + "too."


def confidences(doc):
    return [token._.arc_confidence for token in doc]


def test_every_word_has_one_and_whitespace_has_none(english):
    doc = english(TEXT)
    for token, value in zip(doc, confidences(doc), strict=True):
        assert value is None if token.is_space else 0 < value < 1
    assert confidences(english.make_doc(TEXT)) == [None] * len(doc)


def test_it_does_not_depend_on_the_batch(english):
    _, doc, _, _ = english.pipe(["Rain fell.", TEXT, "", " "])
    assert confidences(doc) == pytest.approx(confidences(english(TEXT)), abs=1e-3)


def test_it_travels_with_its_tokens(english):
    doc, other = english(TEXT), english("Ships sail.")
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (stored,) = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert confidences(stored) == confidences(doc)
    assert confidences(Doc.from_docs([other, doc])) == confidences(other) + confidences(doc)
    last = list(doc.sents)[-1]
    assert confidences(last.as_doc(copy_user_data=True)) == confidences(last)


def test_an_edited_arc_loses_it(english):
    doc = english("Owls hunt small mice at night.")
    expected = confidences(doc)
    doc[0].dep_, doc[5].head = "vocative", doc[2]
    expected[0] = expected[5] = None
    assert confidences(doc) == expected
    assert to_conllu(doc, confidence=True).count("ArcConfidence=") == len(doc) - 2
    assert None not in confidences(english(doc))


def test_misc_has_one_for_each_word_of_a_fused_token(write):
    nlp = small_pipeline("fr")
    golds = list(spacy_arcs.read_conllu(write(FRENCH), nlp.vocab))
    bare = list(spacy_arcs.read_conllu(write(FRENCH), nlp.vocab, annotations=False))
    fit(nlp, list(map(Example, bare, golds)), steps=30)
    nlp.get_pipe("arc_parser").calibrate(map(Example, bare, golds))
    doc = nlp(bare[0])
    (sentence,) = spacy_arcs.to_tokenlists(doc, confidence=True)
    values = [float(w["misc"]["ArcConfidence"]) for w in sentence if isinstance(w["id"], int)]
    assert len(values) == 6 and sentence[-2]["misc"]["SpaceAfter"] == "No"
    assert values[2] == pytest.approx(doc[2]._.arc_confidence, abs=1e-3)
    assert "ArcConfidence" not in to_conllu(doc) + to_conllu(golds, confidence=True)


def test_a_stale_value_in_misc_is_replaced_or_dropped(english, write):
    text = to_conllu(english("Owls hunt mice."), confidence=True)
    (doc,) = spacy_arcs.read_conllu(write(text), english.vocab)
    assert to_conllu(doc) == text
    doc[0].dep_ = "vocative"
    assert "ArcConfidence" not in to_conllu(doc)
    assert to_conllu(english(doc), confidence=True).count("ArcConfidence") == 4


def test_fitting_recovers_the_true_odds():
    random, n = np.random.default_rng(0), 20_000
    evidence = random.uniform(0, 8, (n, N_EVIDENCE)).astype(np.float32)
    classes, sure = random.integers(-1, 3, n), np.full(n, 9, np.float32)
    arcs = describe_arcs(np.full(n, -1), classes, evidence, sure, sure)
    truth = 1 / (1 + np.exp(2 - evidence[:, 3] / 2 - classes))
    calibrator = fit_calibrator(arcs, random.random(n) < truth, 3)
    assert (
        abs(calibrator(arcs) - truth).mean() < 0.03 < abs(Calibrator.blank()(arcs) - truth).mean()
    )


def test_calibration_follows_held_out_errors_and_is_saved():
    nlp = small_pipeline()
    fit(nlp, make_examples(nlp.vocab))
    parser = nlp.get_pipe("arc_parser")
    disputed = [("Mira , sit down", [2, 0, 2, 2], "nsubj punct ROOT compound:prt")]
    parser.calibrate(make_examples(nlp.vocab, disputed * 200))
    values = confidences(nlp("Mira , sit down"))
    assert values[0] < 0.3 and min(values[1:]) > 0.8
    assert confidences(small_pipeline().from_bytes(nlp.to_bytes())("Mira , sit down")) == values
    with pytest.raises(InputError, match="no gold arcs"):
        parser.calibrate([Example(nlp.make_doc("Hi"), nlp.make_doc("Hi"))])


def test_relations_can_be_filtered_by_it(english):
    doc = english("Veltrix bought Quorna.")
    (relation,) = spacy_arcs.extract_relations(doc)
    expected = doc[0]._.arc_confidence * doc[2]._.arc_confidence
    assert relation.confidence == pytest.approx(expected)
    assert relation.to_dict()["confidence"] == round(expected, 3)
    assert spacy_arcs.extract_relations(doc, min_confidence=expected - 1e-4) == [relation]
    assert spacy_arcs.extract_relations(doc, min_confidence=expected + 1e-4) == []
    doc.user_data.clear()
    assert spacy_arcs.extract_relations(doc, min_confidence=1)[0].confidence is None


def test_it_is_none_until_calibrated_and_after_more_training():
    nlp, text = small_pipeline(), "Mira , sit down"
    examples = make_examples(nlp.vocab)
    fit(nlp, examples, steps=5)
    assert confidences(nlp(text)) == [None] * 4
    assert "ArcConfidence" not in to_conllu(nlp(text), confidence=True)
    assert confidences(small_pipeline().from_bytes(nlp.to_bytes())(text)) == [None] * 4
    nlp.get_pipe("arc_parser").calibrate(examples)
    assert None not in confidences(nlp(text))
    fit(nlp, examples, steps=1, initialize=False)
    assert confidences(nlp(text)) == [None] * 4


def test_a_blank_calibrator_of_format_1_counts_as_none():
    data = srsly.read_msgpack(PROJECT / "tests/saved/1/pipeline/arc_parser/inventory")
    assert migrate_inventory(data).calibrator is not None
    data["calibrator"] = [weights.tolist() for weights in Calibrator.blank()]
    assert migrate_inventory(data).calibrator is None


def test_an_uncalibrated_parser_cannot_filter_relations():
    nlp = spacy_arcs.load()
    fit(nlp, make_examples(nlp.vocab), steps=1, initialize=False, rate=1e-6)
    doc = nlp("Veltrix bought Quorna.")
    assert [relation.confidence for relation in spacy_arcs.extract_relations(doc)] == [None]
    with pytest.raises(InputError, match="calibrate"):
        spacy_arcs.extract_relations(doc, min_confidence=0.5)


@pytest.mark.parametrize("k", [2, 8, 40])
def test_rival_arcs_share_it_in_the_order_of_their_trees(english, k):
    text = "I saw the star with the telescope. I saw her duck. Hi."
    for parses in spacy_arcs.k_best(english, text, k=k):
        for versions in zip(*(parse.sentence for parse in parses), strict=True):
            by_arc = {}
            for token in versions:
                value = token._.arc_confidence
                assert by_arc.setdefault((token.head.i, token.dep_), value) == value
            values = list(by_arc.values())
            assert values == sorted(values, reverse=True)
            assert sum(values) <= 1 + 1e-6
    (parses,) = spacy_arcs.k_best(english, "I saw the star with the telescope", k=k)
    assert parses[1].sentence[6]._.arc_confidence > 0.1
