"""`doc.noun_chunks` follows the labels that the Doc has."""

import multiprocessing
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from support import START_METHODS

import spacy_arcs

FOX, FOX_CHUNKS = "A fox took eggs from the barn", ["A fox", "eggs", "the barn"]
FOX_UPOS = "DET NOUN VERB NOUN ADP DET NOUN"


def chunks(doc):
    return [chunk.text for chunk in doc.noun_chunks]


def make_doc(vocab, words, upos, heads, deps):
    return Doc(vocab, words.split(), pos=upos.split(), heads=heads, deps=deps.split())


def fox_in_spacys_scheme(vocab):
    return make_doc(
        vocab, FOX, FOX_UPOS, [1, 2, 2, 2, 2, 6, 4], "det nsubj ROOT dobj prep det pobj"
    )


@pytest.fixture
def sourced(english):
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=english)
    return nlp


@pytest.mark.parametrize("undo", ["remove_pipe", "disable_pipe"])
@pytest.mark.parametrize("is_sourced", [False, True])
def test_another_parsers_docs_keep_their_chunks(english, undo, is_sourced):
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=english if is_sourced else None)
    if is_sourced:
        assert chunks(nlp(FOX)) == FOX_CHUNKS
    getattr(nlp, undo)("arc_parser")
    assert chunks(fox_in_spacys_scheme(nlp.vocab)) == FOX_CHUNKS


def test_a_doc_that_is_parsed_again_follows_its_new_labels(english):
    doc, names = english(FOX), ["HEAD", "DEP"]
    doc.from_array(names, fox_in_spacys_scheme(english.vocab).to_array(names))
    assert chunks(doc) == FOX_CHUNKS


def test_copies_keep_their_chunks(sourced):
    doc = sourced(FOX)
    (stored,) = DocBin(docs=[doc]).get_docs(sourced.vocab)
    for copy in doc.copy(), doc[:].as_doc(), stored, pickle.loads(pickle.dumps(doc)), doc[:]:
        assert chunks(copy) == FOX_CHUNKS


@pytest.mark.parametrize("method", START_METHODS)
def test_relations_and_chunks_come_back_from_workers(sourced, method, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    sourced.add_pipe("arc_relations")
    for doc in sourced.pipe([FOX] * 2, n_process=2, batch_size=1):
        assert repr(doc._.relations) == "[(fox, take, eggs)]"
        assert chunks(doc) == FOX_CHUNKS


def test_a_sourced_parser_in_a_worker_asks_for_the_call(sourced, monkeypatch, caplog):
    monkeypatch.setattr("os.getpid", lambda: -1)
    sourced(FOX), sourced(FOX)
    assert caplog.text.count("follow_ud_labels") == 1


def test_other_pipelines_keep_their_own_chunks():
    nlp = spacy.blank("en")
    spacy_arcs.follow_ud_labels(nlp.vocab)
    chunker = nlp.vocab.get_noun_chunks
    spacy_arcs.follow_ud_labels(nlp.vocab)
    assert nlp.vocab.get_noun_chunks is chunker
    tree = "Take eggs", "VERB NOUN", [0, 0], "ROOT obj"
    assert chunks(make_doc(nlp.vocab, *tree)) == ["eggs"]
    assert chunks(make_doc(spacy.blank("en").vocab, *tree)) == []


def test_labels_that_both_schemes_have(english):
    ud = "owls in barns", "NOUN ADP NOUN", [0, 2, 0], "ROOT case nmod"
    assert chunks(make_doc(english.vocab, *ud)) == ["owls", "barns"]
    spacys = "only owls hunt", "ADV NOUN VERB", [1, 2, 2], "advmod nsubj ROOT"
    assert chunks(make_doc(english.vocab, *spacys)) == ["only owls"]
    doc = english("Even owls sleep")
    assert chunks(doc) == [chunk.text for chunk in spacy_arcs.noun_chunks(doc)] == ["owls"]
