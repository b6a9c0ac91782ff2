"""What the tokenizer remembers never changes a Doc."""

import pickle

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.vocab import Vocab

import spacy_arcs
from spacy_arcs.pipeline import chunk_tokens
from spacy_arcs.pipeline.tokenizer import ArcTokenizer

PIECES = [
    *"aZ1.,'’-( \n\t\u00a0\u0301\u00ad👍",
    " ",
    "  ",
    "n't",
    "gonna",
    "det",
    "www.a.org",
    "京",
]
TEXT = "Owls don't  sing.\n"
TOKENS = ["Owls", "do", "n't", " ", "sing", ".", "\n"]


@pytest.fixture(scope="module")
def english():
    return spacy_arcs.load().tokenizer


@pytest.fixture
def tokenizer(english):
    fresh = ArcTokenizer(Vocab())
    fresh.cutter = english.cutter
    return fresh


def texts(doc):
    return [token.text for token in doc]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example(" a \n b\n ")
@example("a \u0301b.\u0301 can't ")
def test_chunks_are_cut_as_in_the_whole_text(english, text):
    words, spaces, joined = english._chunks_of(english.cutter).split(text)
    words = [english.vocab.strings.as_string(word) for word in words]
    assert (words, spaces, joined) == english._split_in_context(text, [])
    assert english(text).text == text


def test_words_from_a_memory_zone_come_back_after_it(tokenizer):
    for _ in range(2):
        with tokenizer.vocab.memory_zone():
            assert texts(tokenizer(TEXT)) == TOKENS
        assert "Owls" not in tokenizer.vocab.strings
    assert texts(tokenizer(TEXT)) == TOKENS


def test_it_follows_a_new_vocabulary_or_cutter(tokenizer):
    tokenizer(TEXT)
    assert texts(pickle.loads(pickle.dumps(tokenizer))(TEXT)) == TOKENS
    tokenizer.vocab = Vocab()
    assert texts(tokenizer(TEXT)) == TOKENS
    tokenizer.from_bytes(ArcTokenizer(Vocab()).to_bytes())
    assert texts(tokenizer(TEXT)) == ["Owls", "don't", " ", "sing.", "\n"]


def test_its_memory_is_bounded(tokenizer, monkeypatch):
    monkeypatch.setattr(chunk_tokens, "MOST_REMEMBERED", 3)
    assert texts(tokenizer("a b c d e, a")) == ["a", "b", "c", "d", "e", ",", "a"]
    assert len(tokenizer._chunks) <= 3
