"""What the manual promises to those who run the parser inside a service."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

import spacy_arcs

TEXTS = [f"Firm{number} bought shares. " * (1 + number % 5) for number in range(200)]


def load():
    nlp = spacy_arcs.load()
    nlp.add_pipe("arc_relations")
    return nlp


def analyse(nlp, text):
    doc = nlp(text)
    relations = [relation.to_dict() for relation in doc._.relations]
    return spacy_arcs.to_conllu(doc, confidence=True), relations


@pytest.fixture(scope="module")
def expected():
    nlp = load()
    return [analyse(nlp, text) for text in TEXTS]


def in_threads(handle):
    """Handle the texts in threads that interrupt one another as often as they can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            return list(pool.map(handle, TEXTS))
    finally:
        sys.setswitchinterval(interval)


def test_threads_may_share_a_pipeline(expected):
    nlp = load()
    assert in_threads(lambda text: analyse(nlp, text)) == expected


def test_threads_may_share_memory_zones_under_a_lock(expected):
    nlp = load()
    lock = threading.Lock()

    def handle(text):
        with lock, nlp.memory_zone():
            return analyse(nlp, text)

    assert in_threads(handle) == expected
    assert "Firm7" not in nlp.vocab.strings


def test_threads_may_have_pipelines_and_zones_of_their_own(expected):
    own = threading.local()

    def handle(text):
        if not hasattr(own, "nlp"):
            own.nlp = load()
        with own.nlp.memory_zone():
            return analyse(own.nlp, text)

    assert in_threads(handle) == expected


def test_odd_input_leaves_the_pipeline_fit_for_use(expected):
    nlp = load()
    for text in ["a" * 1_000_001, "a \ud800 b"]:
        with pytest.raises(ValueError, match=r"E088|surrogate"), nlp.memory_zone():
            nlp(text)
    for text in ["", " \n", "a\0b\x1b"]:
        with nlp.memory_zone():
            assert nlp(text).text == text
    assert analyse(nlp, TEXTS[3]) == expected[3]


def test_a_lemma_is_there_after_a_memory_zone_and_in_another_vocabulary():
    nlp = spacy_arcs.load()
    text = "Two quorbles grazed."
    with nlp.memory_zone():
        assert nlp(text)[1].lemma_ == "quorble"
    assert nlp(text)[1].lemma_ == nlp(text)[1].lemma_ == "quorble"
    other = spacy.blank("en")
    other.add_pipe("arc_parser", source=nlp)
    assert other(text)[1].lemma_ == "quorble"
