import textwrap

import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.doc.batch import DocBatch
from spacy_arcs.doc.lines import AFTER_FULL_LINE, AFTER_SHORT_LINE, find_breaks

NLP = spacy.blank("en")
WORDS = st.lists(st.text("abcX", min_size=1, max_size=14), min_size=1, max_size=80)


def breaks(*texts):
    batch = DocBatch([NLP(text) for text in texts])
    return [(batch.form(token), kind) for token, kind in enumerate(find_breaks(batch)) if kind]


def test_a_heading_a_wrapped_line_and_a_doubtful_one():
    text = (
        "Results\n"
        "The second batch kept its colour for a week, and\n"
        "Monday's sample did too. The count had reached\n"
        "12. That was enough."
    )
    expected = [("The", AFTER_SHORT_LINE), ("12", AFTER_FULL_LINE)]
    assert breaks(text) == breaks(text.replace("\n", "\r\n")) == expected


@given(WORDS, st.integers(55, 130), st.sampled_from(["", "  "]))
def test_wrapped_words_show_no_break(words, width, indent):
    assert (
        breaks(textwrap.fill(" ".join(words), width + len(indent), subsequent_indent=indent)) == []
    )


def test_a_line_that_is_too_long_for_a_page_was_not_wrapped():
    line = "owls hunt " * 20
    assert breaks(f"{line}\nMice hide") == [("Mice", AFTER_SHORT_LINE)]


@given(st.lists(st.text("aX1- \n", max_size=60), min_size=1, max_size=4))
def test_no_doc_or_paragraph_tells_on_another(texts):
    singly = [found for text in texts for found in breaks(text)]
    assert breaks(*texts) == singly == breaks("\n\n".join(texts))


def test_a_long_address_does_not_make_the_other_lines_short():
    words = "owls hunt at night and " * 6
    found = breaks(textwrap.fill(f"{words}{'x' * 150} {words}", 60, break_long_words=False))
    assert found == [("x" * 150, AFTER_FULL_LINE)]
