import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.text import cutter, segmenter
from spacy_arcs.text.cutter import Cutter, train_cutter
from spacy_arcs.text.protected import protect
from spacy_arcs.text.segmenter import TOKEN, WORD, Segmenter
from spacy_arcs.text.spellings import Spellings

ALPHABET = "ab1A.,'@:/ \n\r\t\xa0\u0301\u200d\ufe0f猫カ🦉🇩🇰\x00"


def split_text(marked):
    """From text with "|" between tokens, "+" between words, and "_" for a space in a word."""
    text, words, start, kind = "", [], 0, TOKEN
    for character in marked + "|":
        if character in " |+":
            words.append((start, len(text), kind))
            text += " " * (character == " ")
            start, kind = len(text), WORD if character == "+" else TOKEN
        else:
            text += character.replace("_", " ")
    return text, words


def split(model, text):
    return [text[start:stop] for start, stop, _ in model.segmenter.split(text, model.label(text))]


def split_untrained(text):
    return [text[start:stop] for start, stop, _ in Segmenter.untrained().split(text, protect(text))]


def random_cutter(seed):
    weights = np.random.default_rng(seed).standard_normal((64, 2), np.float32)
    spellings = Spellings(["ab."], clitics={"'a": WORD}) if seed % 3 else Spellings()
    return Cutter(Segmenter(weights, np.zeros(8, np.uint16), bool(seed % 2)), spellings)


@given(text=st.text(ALPHABET, max_size=30), seed=st.integers(0, 99))
def test_words_cover_all_but_whitespace_whatever_the_weights(text, seed):
    words = split(random_cutter(seed), text)
    assert "".join("".join(words).split()) == "".join(text.split())
    assert all(word and word == word.strip() and "\n\n" not in word for word in words)


@pytest.mark.parametrize(
    "whole",
    [
        "https://example.org/a_(b)?c=1&d=e-f#g",
        "www.example.org/x",
        "first.last+tag@mail.example.org",
        "andré.o'brien@exämple.fr",
        "https://zh.example.org/wiki/猫头鹰",
        "👩🏽‍🔬",
        "🇩🇰",
        "❤️",
        "1️⃣",
    ],
)
@given(seed=st.integers(0, 99))
def test_protected_stretches_are_one_token_whatever_the_weights(whole, seed):
    assert whole in split(random_cutter(seed), f"see ({whole}), ok")


@given(seed=st.integers(0, 99))
def test_numbers_and_accents_are_never_cut(seed):
    words = split(random_cutter(seed), "$1,234.50 cafe\u0301s")
    assert any("1,234.50" in word for word in words) and any("e\u0301" in word for word in words)


@pytest.mark.parametrize(
    "marked",
    [
        ["We do+n't know|.", "Dr. Owl ca+n't|, (|sadly|)|."],
        ["我|喜欢|猫头鹰|。", "猫头鹰|喜欢|老鼠|。"],
        ["sinh_viên đọc sách_báo", "học_sinh và sinh_viên"],
    ],
    ids=["multiword tokens", "no spaces", "spaces in words"],
)
def test_it_learns_its_treebank(marked, monkeypatch):
    monkeypatch.setattr(segmenter, "_N_WEIGHTS", 2**14)
    texts = [split_text(line) for line in marked]
    model = train_cutter(texts * 2)
    for text, words in texts:
        assert model.segmenter.split(text, model.label(text)).tolist() == [
            list(word) for word in words
        ]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("看http://a.org/b获取", "http://a.org/b"),
        ("www.a.org—it", "www.a.org"),
        ("写a@b.org给", "a@b.org"),
    ],
)
def test_protection_ends_where_the_text_resumes(text, whole):
    assert whole in split_untrained(text)
    assert split_untrained("Awww.That") == ["Awww.That"]


def test_a_treebank_with_no_spacing_still_teaches_punctuation():
    lines = ["Oui , l' homme ( Paul ) dort .", "Non , l' eau ( froide ) coule , M. Roy ."]
    model = train_cutter([split_text(line) for line in lines * 5])
    assert split(model, "Oui, l'eau (Paul) coule, M. Roy.") == [
        *lines[0].split()[:3],
        "eau",
        "(",
        "Paul",
        ")",
        *lines[1].split()[-5:],
    ]


def test_a_word_seen_once_counts_once_though_its_text_is_copied():
    model = train_cutter([split_text("Oui , Paul dort .")]).segmenter
    assert set((model.counts[model.counts > 0] & 3).tolist()) == {1}


def test_the_memory_of_chunks_is_bounded(monkeypatch):
    monkeypatch.setattr(cutter, "MOST_REMEMBERED", 3)
    model = train_cutter([split_text("Oui|, Paul dort|.")])
    assert split(model, "a b c d e, a") == ["a", "b", "c", "d", "e", ",", "a"]
    assert len(model._remembered) <= 3


@pytest.mark.parametrize(
    ("lines", "marked"),
    [
        (["Se bl.a. side to|.", "Det er to|.", "Se to"], "Det er bl.a. Bl.a.|, (|bl.a.|) to|."),
        (["den 12. maj|, den 14. juni", "i 1999|."], "den 27. i 2004|."),
        (["EU:n ja YK:n|, se|: on"], "USA:n se|: on"),
        (["Ann+'s Bo+'s Cy+'s cat|."], "Zed|'s (|Zed|)|'s"),
        (["arma+que viri+que rosa+que|, arma viri rosa"], "terra|que terra"),
        (["vu|.|. et|.|. ok|."], "non|.|. non|..."),
    ],
    ids=["abbreviations", "ordinals", "colons", "clitics", "enclitics", "two stops"],
)
def test_it_learns_a_languages_spellings(lines, marked):
    model = train_cutter([split_text(line) for line in lines])
    assert split(model, marked.replace("|", "")) == marked.replace("|", " ").split()
