"""Huge sentences are refused, and below the limits the work follows the output."""

import sys

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc
from support import is_projective, trees

from spacy_arcs import InputError, extract_relations, noun_chunks, to_conllu
from spacy_arcs.syntax.deps_column import write_deps
from spacy_arcs.syntax.word_lists import word_lists_for
from spacy_arcs.treebank.sentence import Sentence

VOCAB = spacy.blank("en").vocab


def doc_of(words):
    """Make one from each word's form, UPOS, head and label."""
    forms, pos, heads, deps = map(list, zip(*words, strict=True))
    return Doc(VOCAB, forms, lemmas=forms, pos=pos, heads=heads, deps=deps)


def three_lists(size):
    """Return "Go", and then a sentence with so many subjects, verbs and objects."""
    verb = 1 + size
    words = [("Go", "VERB", 0, "ROOT")]
    for form, upos, label in (
        ("Al", "PROPN", "nsubj"),
        ("buy", "VERB", "ROOT"),
        ("it", "PRON", "obj"),
    ):
        first = len(words)
        words += [(form, upos, verb, label)] + [(form, upos, first, "conj")] * (size - 1)
    return doc_of(words)


def test_lists_that_multiply_are_refused():
    assert len(extract_relations(three_lists(10))) == 1000
    with pytest.raises(InputError, match=r'sentence "Al Al .*limit for its 120 words is') as caught:
        extract_relations(three_lists(40))
    assert caught.value.offset == len("Go ")


def test_a_long_sentence_is_refused_but_not_a_long_doc():
    assert extract_relations(doc_of(("Go", "VERB", i, "ROOT") for i in range(10_001))) == []
    doc = doc_of([("Go", "VERB", 0, "ROOT")] + [("on", "ADV", 0, "advmod")] * 10_000)
    with pytest.raises(InputError, match=r'"Go on on .* has 10,001 words') as caught:
        extract_relations(doc)
    assert caught.value.offset == 0


def test_a_cycle_is_refused():
    words = [("Al", "PROPN", 1, "nsubj"), ("buy", "VERB", 3, "ccomp"), ("it", "PRON", 1, "obj")]
    with pytest.raises(InputError, match=r'"Al buy it .* form a cycle'):
        extract_relations(doc_of([*words, ("say", "VERB", 1, "ccomp")]))


def lines_run(action, argument):
    """Count the lines of Python that a call runs, which unlike its time does not vary."""
    count = 0

    def tracer(frame, event, arg):
        nonlocal count
        count += 1
        return tracer

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        action(argument)
    finally:
        sys.settrace(before)
    return count


def repeated(label, upos, is_deep, size):
    """Return a root and so many words, which hang each from the one before or all from it."""
    words = [("word", upos, 0, "ROOT")]
    return doc_of(words + [("word", upos, i if is_deep else 0, label) for i in range(size)])


def deps(doc):
    write_deps(Sentence.from_text(to_conllu(doc)), word_lists_for("en"))


def unasked(doc):
    """Set the rules off, with a predicate that none of their frames has."""
    assert extract_relations(doc, ["word up"]) == []


@pytest.mark.parametrize("action", [deps, noun_chunks, unasked])
@pytest.mark.parametrize("is_deep", [False, True])
def test_work_grows_in_step_with_a_deep_or_wide_tree(action, is_deep):
    action(repeated("conj", "VERB", is_deep, 2))  # for what is done on first use
    for label in "conj", "xcomp", "acl", "advcl", "acl:relcl", "appos", "amod", "obl", "nmod:poss":
        for upos in "NOUN", "VERB":
            small, large = (lines_run(action, repeated(label, upos, is_deep, n)) for n in (50, 200))
            assert large < 5 * small, (label, upos)


def rule(*steps):
    """Make one from the operator of each node after the first, with the node that it starts at."""
    names = ["subject", "object", "predicate"]
    pattern = [{"RIGHT_ID": "subject", "RIGHT_ATTRS": {}}]
    for name, (left, operator) in zip(names[1:], steps, strict=True):
        node = {"LEFT_ID": names[left], "REL_OP": operator, "RIGHT_ID": name, "RIGHT_ATTRS": {}}
        pattern.append(node)
    return {"name": "mine", "pattern": pattern}


def test_a_pattern_costs_no_more_than_its_matches():
    def match(doc):
        assert len(extract_relations(doc, patterns=[rule((0, ">"), (1, ">"))])) == len(doc) - 2

    # Trying every three of these words would take hours.
    match(repeated("dep", "X", True, 1000))
    with pytest.raises(InputError, match="too many possible relations"):
        extract_relations(repeated("dep", "X", False, 1000), patterns=[rule((0, ".*"), (1, ".*"))])


OPERATORS = "< > << >> . .* ; ;* $+ $- $++ $-- >+ >- >++ >-- <+ <- <++ <--"


@pytest.mark.parametrize("operator", OPERATORS.split())
@settings(max_examples=10)
@given(
    heads=trees(3, 6).filter(is_projective),  # where arcs cross, spaCy cuts sentences short
    second=st.tuples(st.integers(0, 1), st.sampled_from(["<", ">", ".*", ";*", "$++"])),
)
def test_a_pattern_matches_as_in_spacy(operator, heads, second):
    words = [("Go", "X", 0, "ROOT")]
    for word, head in enumerate(heads, 1):
        words.append(
            (f"w{word}", "X", word if head < 0 else head + 1, "ROOT" if head < 0 else "dep")
        )
    doc, mine = doc_of(words), rule((0, operator), second)
    matcher = DependencyMatcher(VOCAB)
    matcher.add("mine", [mine["pattern"]])
    expected = [tuple(doc[i].text for i in match) for _, match in matcher(doc)]
    found = extract_relations(doc, patterns=[mine])
    assert [(x.subject.text, x.object.text, x.predicate) for x in found] == [
        match for match in expected if match[0] != match[1]
    ]


def test_a_sentence_that_cannot_hold_the_predicate_is_not_read():
    def ask(doc):
        assert extract_relations(doc, ["own"]) == []

    ask(three_lists(2))  # for what is done on first use
    assert lines_run(ask, three_lists(100)) < lines_run(ask, three_lists(2)) + 5 * 300
