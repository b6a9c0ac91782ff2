import sys
import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.text.characters import plain_spelling
from spacy_arcs.text.edits import Edit
from spacy_arcs.text.expansions import find_rule
from spacy_arcs.text.pieces import hash_pieces
from spacy_arcs.unicode import normalize

FORMS = ["NFC", "NFD", "NFKC", "NFKD"]
MARKS = "\u0301\u0316\u0323\u0344\u0f73\u0f71\uff9e\u0338\u034f≠´"
HEAP = "a" + "\u0301\u0316" * 45000


@given(st.lists(st.text("aệ =한ｶ") | st.text(MARKS, min_size=70)).map("".join))
def test_it_agrees_with_the_standard_library(text):
    for form in FORMS:
        assert normalize(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize("form", FORMS)
def test_a_heap_of_all_the_marks_is_quick(form):
    def opens_with_mark(character):
        return unicodedata.combining(unicodedata.normalize("NFKD", character)[0])

    marks = "".join(filter(opens_with_mark, map(chr, range(min(sys.maxunicode, 0x20000)))))
    start = time.process_time()
    normalize(form, "a" + marks * 200)
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "work",
    [
        plain_spelling,
        lambda word: hash_pieces([word], 10),
        lambda word: Edit.between("a\u0301" * 50, word),
        lambda word: find_rule(word, [word[:9000], "b"]),
    ],
)
def test_a_heap_of_marks_in_a_word_is_quick(work):
    work("a")
    start = time.process_time()
    work(HEAP)
    assert time.process_time() - start < 2


def test_a_heap_of_marks_is_parsed_quickly(english):
    english("Caf\u00e9s open.")
    start = time.process_time()
    (token,) = english(HEAP)
    assert time.process_time() - start < 2
    assert token.text == HEAP and token.lemma_.startswith("\u00e1\u0316")
