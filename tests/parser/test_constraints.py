import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import arcs, assert_well_formed, make_examples, small_pipeline, trees

from spacy_arcs import InputError, constrain, k_best
from spacy_arcs.trees import ROOT

TELESCOPE = "I saw the star with the telescope"
WORDS = f"{TELESCOPE} . Then it fell ,".split()


@given(heads=trees(max_words=16), data=st.data())
def test_any_subset_of_a_trees_arcs_is_in_the_output(english, heads, data):
    words = [data.draw(st.sampled_from(WORDS)) for _ in heads]
    names = st.sampled_from(["nsubj", "obl", "punct", "unheard:of"])
    gold = [(i, "ROOT") if h == ROOT else (h, data.draw(names)) for i, h in enumerate(heads)]
    subsets, everything = st.sets(st.integers(0, len(heads) - 1)), range(len(heads))
    for some, others in (data.draw(subsets), data.draw(subsets)), (everything, everything):
        doc = Doc(english.vocab, words)
        constrain(doc, heads={i: gold[i][0] for i in some}, labels={i: gold[i][1] for i in others})
        found = arcs(english(doc))
        assert_well_formed(doc)
        assert all(found[i][0] == gold[i][0] for i in some)
        assert all(found[i][1] == gold[i][1] for i in others)
    assert found == gold and {token._.arc_confidence for token in doc} == {1}


@pytest.mark.parametrize(
    ("settings", "arc"),
    [
        ({"heads": {6: 3}}, (3, "nmod")),
        ({"heads": {6: 1}}, (1, "obl")),
        ({"labels": {6: "nmod"}}, (3, "nmod")),
        ({"labels": {6: "obl"}}, (1, "obl")),
        ({"subtrees": [(2, 7)]}, (3, "nmod")),
        ({"subtrees": [(2, 4)]}, (1, "obl")),
    ],
    ids=str,
)
def test_the_rest_follows(english, settings, arc):
    doc = english(TELESCOPE)
    expected = arcs(doc)
    assert arcs(english(constrain(doc, **settings))) == [*expected[:6], arc]
    assert arcs(english(constrain(doc))) == expected


def test_they_travel_with_the_doc_and_leave_its_neighbours_alone(english):
    texts = ["Rain fell.", f"Owls hunt.  {TELESCOPE}", TELESCOPE]
    docs = [*map(english.make_doc, texts)]
    constrain(docs[1], heads={docs[1][-1]: docs[1][-7]})
    docs[1] = Doc(english.vocab).from_bytes(docs[1].to_bytes())
    first, second, third = english.pipe(docs)
    assert second[-1].head.text == "I" and arcs(second[:3]) == arcs(english(texts[1])[:3])
    assert [arcs(first), arcs(third)] == [arcs(english(text)) for text in texts[::2]]
    assert {parse.sentence[-1].head.text for parse in k_best(english, second)[1]} == {"I"}


def test_free_sentence_starts_give_way_and_preset_ones_do_not(english):
    joined = english(constrain(english.make_doc("Owls hunt. Mice hide."), heads={4: 1}))
    split = english(constrain(english.make_doc("Owls hunt mice"), heads={1: None, 2: None}))
    rootless = english(constrain(english.make_doc("I saw it. Thanks"), labels={4: "discourse"}))
    assert [len(list(doc.sents)) for doc in (joined, split, rootless)] == [1, 2, 1]
    with pytest.raises(InputError, match="joins 'hunt' and 'hide', but a sentence starts between"):
        english(constrain(english("Owls hunt. Mice hide."), heads={4: 1}))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"heads": {0: 1, 2: 3, 3: 6, 6: 2}},
            r"together: the head of 'the' \(word 3\) is 'star' \(word 4\); [^;]*; [^;]*$",
        ),
        (
            {"heads": {1: 1, 3: None}},
            r"'saw' \(word 2\) is the root; 'star' \(word 4\) is the root",
        ),
        ({"heads": {1: None}, "labels": {1: "obj"}}, "has a label other than root"),
        ({"subtrees": [(0, 3), (2, 5)]}, '"I saw the" is one subtree; "the star with" is one'),
        ({"heads": {9: 1}}, "token 9 is not a word"),
        ({"labels": {1: "a b"}}, "no label for 'saw'"),
        ({"subtrees": [(3, 3)]}, "span 3:3"),
    ],
)
def test_impossible_constraints_are_refused_by_name(english, settings, message):
    with pytest.raises(InputError, match=message):
        english(constrain(english(TELESCOPE), **settings))


def test_crossing_arcs_need_swap():
    nlp = small_pipeline(system="arc-eager")
    nlp.initialize(lambda: make_examples(nlp.vocab))
    with pytest.raises(InputError, match=r"only a system with SWAP.*'a'.*'c'.*'b'.*'d'"):
        nlp(constrain(nlp.make_doc("a b c d"), heads={0: 2, 1: 3}))


def test_a_sentence_over_the_limit_is_refused(english):
    doc = Doc(english.vocab, ["word"] * 1030, sent_starts=[True] + [False] * 1029)
    for word in 0, 1028:
        with pytest.raises(InputError, match="at most 1,024 words"):
            english(constrain(doc, heads={word: word + 1}))
