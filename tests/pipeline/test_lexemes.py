"""Our tokenizer makes new lexemes cheaper, and leaves every attribute as spaCy has it."""

import pickle
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import attrs
from spacy.lang import lex_attrs
from spacy.vocab import Vocab

from spacy_arcs.pipeline.tokenizer import ArcTokenizer

WORDS = [
    *["Twelve", "THIRD", "21st", "-1,000.5", "3/4", "²", "the", "n't", "''", "``", "€", "US$"],
    *["a@b.org", "http://", "www.x", "x.com/", "Aaaaaaah!!!!!!", "\n" * 6, "x" * 99, "x" * 100],
]


def blank(language):
    return spacy.blank(language, config={"nlp.tokenizer.@tokenizers": "spacy_arcs.Tokenizer.v1"})


def values(vocab, word):
    return {name: getter(word) for name, getter in vocab.lex_attr_getters.items()}


@pytest.fixture(scope="module", params=["en", "de", "fr"])
def vocabs(request):
    return blank(request.param).vocab, spacy.blank(request.param).vocab


@given(st.text(min_size=1) | st.text("aaaB1.,/@-", min_size=1) | st.sampled_from(WORDS))
def test_any_word_has_spacys_values(vocabs, word):
    ours, spacys = vocabs
    assert values(ours, word) == values(spacys, word)


def test_every_mark_and_listed_word_has_spacys_values(vocabs):
    ours, spacys = vocabs
    assert ours.lex_attr_getters[attrs.SHAPE] is not spacys.lex_attr_getters[attrs.SHAPE]
    for word in [*map(chr, range(0x3100)), chr(sys.maxunicode), *WORDS]:
        assert values(ours, word) == values(spacys, word)


def test_own_getters_flags_and_stop_words_work(monkeypatch):
    class Defaults(spacy.Language.Defaults):
        lex_attr_getters = {attrs.LIKE_NUM: "umpteen".__eq__}  # noqa: RUF012
        stop_words = set()  # noqa: RUF012

    monkeypatch.setattr(spacy.util.get_lang_class("en"), "Defaults", Defaults)
    nlp = blank("en")
    Defaults.stop_words.add("owls")
    is_bird = nlp.vocab.add_flag("Owls".__eq__)
    nlp.vocab.lex_attr_getters[attrs.SUFFIX] = str.upper
    assert [
        (x.like_num, x.is_stop, x.check_flag(is_bird), x.suffix_) for x in nlp("umpteen Owls")
    ] == [
        (True, False, False, "UMPTEEN"),
        (False, True, True, "OWLS"),
    ]


def test_shared_getters_are_left_alone():
    before = dict(lex_attrs.LEX_ATTRS)
    ArcTokenizer(Vocab(lex_attrs.LEX_ATTRS))
    assert before == lex_attrs.LEX_ATTRS


def test_the_getters_survive_a_pickle(vocabs):
    ours, spacys = vocabs
    copy = pickle.loads(pickle.dumps(ours))
    assert [values(copy, word) for word in WORDS] == [values(spacys, word) for word in WORDS]
