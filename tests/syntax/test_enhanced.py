"""The graph in DEPS is one that the official validator takes."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import trees
from udtools.validator import Validator

from spacy_arcs import read_conllu, to_conllu
from spacy_arcs.syntax.deps_column import write_deps
from spacy_arcs.syntax.word_lists import word_lists_for
from spacy_arcs.treebank.sentence import DEPS, Sentence

LABELS = """nsubj nsubj:pass csubj obj iobj obl obl:agent nmod conj conj conj cc acl acl:relcl
acl:relcl advcl advcl:relcl xcomp ccomp cop case case mark fixed det advmod"""
# Among them: a capital with no lower case, one whose lower case is not NFC, and a vowel sign.
LEMMAS = ["which", "that", "of", "and", "&", "a:b", "a|b", "_", "\u2102", "J\u030c", "में", "e.g"]
TAGS = ["NOUN", "PRON", "PRON", "VERB", "VERB", "ADP"]


@pytest.fixture(scope="module")
def complaints():
    report = io.StringIO()
    validator = Validator(lang="en", level=2, output=report)

    def complaints(sentences):
        for sentence in sentences:
            write_deps(sentence, word_lists_for("en"))
        report.seek(0)
        report.truncate()
        text = "".join(sentence.to_text() for sentence in sentences)
        state = validator.validate_file_handle(io.StringIO(text))
        return "" if state.passed() else report.getvalue() + text[:2000]

    return complaints


def sentence_of(words):
    """Make one from each word's lemma, UPOS, head and label."""
    rows = [
        [str(number), "w", lemma, upos, "_", "_", str(head + 1), label, "_", "_"]
        for number, (lemma, upos, head, label) in enumerate(words, 1)
    ]
    return Sentence(["# sent_id = 1", "# text = " + " ".join("w" * len(rows))], rows)


@settings(max_examples=300)
@given(heads=trees(max_words=12), data=st.data())
def test_any_tree(complaints, heads, data):
    def pick(values):
        return data.draw(st.sampled_from(values))

    words = [
        (pick(LEMMAS), pick(TAGS), head, "root" if head < 0 else pick(LABELS.split()))
        for head in heads
    ]
    assert complaints([sentence_of(words)]) == ""


@pytest.mark.parametrize(
    ("marker", "label"), [("\u2102", "obl"), ("J\u030c", "obl:\u01f0"), ("में", "obl:में")]
)
def test_a_marker_is_kept_if_the_format_allows_it(complaints, marker, label):
    sentence = sentence_of(
        [("go", "VERB", -1, "root"), (marker, "ADP", 2, "case"), ("home", "NOUN", 0, "obl")]
    )
    assert complaints([sentence]) == ""
    assert sentence.rows[2][DEPS] == f"1:{label}"


def test_the_parses_of_a_treebank(complaints, english, treebanks):
    path = treebanks / "UD_English-EWT" / "en_ewt-ud-dev.conllu"
    text = to_conllu(english.pipe(read_conllu(path, english.vocab, annotations=False)))
    assert complaints([Sentence.from_text(block) for block in text.split("\n\n")[:-1]]) == ""
