"""Beam search, the k best trees and traces, on Docs."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import arcs, assert_well_formed, fit, make_examples, small_pipeline

import spacy_arcs
from spacy_arcs import InputError, k_best, trace
from spacy_arcs.parser.labellings import best_labellings
from spacy_arcs.transitions.forest import Forest
from spacy_arcs.transitions.systems import SYSTEMS

TELESCOPE = "I saw the star with the telescope"
TEXT = f" {TELESCOPE}.  Time flies like an arrow.\n\nYes"


@pytest.fixture(scope="module")
def wide():
    return spacy_arcs.load(config={"components.arc_parser.beam_width": 8})


def test_the_telescope_has_both_readings(english):
    (parses,) = k_best(english, TELESCOPE)
    readings = {(parse.sentence[6].head.text, parse.sentence[6].dep_) for parse in parses}
    assert {("saw", "obl"), ("star", "nmod")} <= readings


def test_the_k_best_differ_and_come_in_order(english, wide):
    found = k_best(english, TEXT, 8)
    assert [len(parses) for parses in found] == [8, 8, 1]
    for parses, sentence in zip(found, wide(TEXT).sents, strict=True):
        assert arcs(parses[0].sentence) == arcs(sentence)
        assert len({tuple(arcs(parse.sentence)) for parse in parses}) == len(parses)
        probabilities = [parse.probability for parse in parses]
        assert probabilities == sorted(probabilities, reverse=True) and sum(probabilities) <= 1
        for parse in parses:
            assert_well_formed(parse.sentence.doc)
    assert [arcs(p.sentence) for (p,) in k_best(english, TEXT, 1)] == [
        *map(arcs, english(TEXT).sents)
    ]


@given(lengths=st.lists(st.integers(1, 3), min_size=1, max_size=3), seed=st.integers(0, 999))
def test_labellings_equal_brute_force(lengths, seed):
    random, n_words = np.random.default_rng(seed), np.array(lengths)
    log_probs = np.log(random.dirichlet(np.ones(3), sum(lengths))).astype(np.float32)
    trees = np.zeros_like(n_words), -random.random(len(lengths)), n_words
    forest = Forest(*trees, *[None] * 4)
    expected = [
        base + sum(choice)
        for base, rows in zip(forest.log_probs, np.split(log_probs, n_words.cumsum()), strict=False)
        for choice in product(*rows)
    ]
    found = []
    for tree, (total,), classes in best_labellings(forest, log_probs, np.arange(sum(lengths)), 12):
        actual = forest.log_probs[tree] + log_probs[forest.words_of(tree), classes].sum()
        assert total in (-np.inf, pytest.approx(actual.item(), abs=1e-4))
        found.append(total)
    assert found == pytest.approx(sorted(expected + [-np.inf] * 12)[:-13:-1], abs=1e-4)


def test_odd_docs(english, wide):
    last = list(english(TEXT).sents)[-1]
    assert len(k_best(english, last)) == len(trace(last)) == 1
    assert k_best(english, "") == k_best(english, " \n") == []
    words = ["word", "and"] * 1024 + ["more"]
    doc = Doc(english.vocab, words, sent_starts=[True] + [False] * 2048)
    ((first, second),) = k_best(english, doc, 2)
    assert arcs(first.sentence) != arcs(second.sentence) and not doc.has_annotation("DEP")
    assert first.log_probability >= second.log_probability
    for parsed in second.sentence.doc, *wide.pipe(["", doc, " ", "Hi"]):
        assert_well_formed(parsed)


def test_later_components_see_each_tree():
    nlp = spacy_arcs.load()
    nlp.add_pipe("arc_relations")
    (parses,) = k_best(nlp, TELESCOPE, 2)
    phrases = {parse.sentence.doc._.relations[0].object_phrase.text for parse in parses}
    assert phrases == {"the star", "the star with the telescope"}


@pytest.mark.parametrize("width", [0, 257])
def test_widths_have_limits(english, width):
    with pytest.raises(InputError, match="beam_width must be from 1 to 256"):
        small_pipeline(beam_width=width)
    with pytest.raises(InputError, match="k must be"):
        k_best(english, "Hi", width)


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
@pytest.mark.parametrize("loss", ["likelihood", "margin"])
def test_beam_training_learns_its_examples(system, loss):
    settings = {"training_beam_width": 3, "exploration_ramp": [10, 30], "beam_width": 3}
    nlp = small_pipeline(system=system.name, swap=system.swap, loss=loss, **settings)
    examples = make_examples(nlp.vocab)[not system.swap :]
    fit(nlp, examples, steps=60)
    for example in examples:
        assert arcs(nlp(example.predicted.copy())) == arcs(example.reference)


def test_exploration_follows_its_ramp():
    parser = small_pipeline(exploration=0.8, exploration_ramp=[2, 5], training_beam_width=4)
    methods = [parser.get_pipe("arc_parser").curriculum.at(update) for update in range(7)]
    assert [m.exploration for m in methods] == pytest.approx([0, 0, 0.2, 0.4, 0.6, 0.8, 0.8])
    assert [m.beam_width for m in methods] == [1, 1, 4, 4, 4, 4, 4]
    with pytest.raises(InputError, match="in order"):
        small_pipeline(exploration_ramp=[5, 2])


def test_the_oracles_trace_of_alice_saw_bob(english):
    doc = Doc(
        english.vocab, ["Alice", "saw", "Bob"], heads=[1, 1, 1], deps=["nsubj", "ROOT", "dobj"]
    )
    (found,) = trace(doc, system="arc-standard")
    actions = "shift shift leftArc-nsubj shift rightArc-dobj rightArc-root"
    assert [step.action for step in found.steps] == actions.split()
    assert found.table()[3] == ["[ROOT Alice saw]", "[Bob]", "saw → Alice", "leftArc-nsubj"]
    assert trace(doc, english)[0].steps[0].probability == 1


def test_a_trace_says_which_arcs_it_has_lifted(english):
    doc = make_examples(english.vocab)[0].reference
    assert "swap" in [step.move for step in trace(doc)[0].steps] and not trace(doc)[0].note
    assert trace(doc, system="arc-hybrid-no-swap")[0].note.endswith("lifted: sang")
    doc[0].dep_ = ""
    with pytest.raises(InputError, match="no whole tree"):
        trace(doc)


def test_the_models_trace_builds_its_parse(english):
    doc = english(f"{TELESCOPE}. Rain fell.")
    for found, sentence in zip(trace(doc.text, english), doc.sents, strict=True):
        built = {step.arc.dependent: step.arc for step in found.steps if step.arc}
        for word, token in enumerate(sentence):
            head = -1 if token.dep_ == "ROOT" else token.head.i - sentence.start
            assert built[word] == (head, word, token.dep_.replace("ROOT", "root"))
        for step in found.steps:
            assert sum(step.probabilities.values()) == pytest.approx(1)
            assert step.probability == max(step.probabilities.values())
