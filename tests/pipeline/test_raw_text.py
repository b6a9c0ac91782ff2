"""The bundled pipeline from raw text to complete CoNLL-U."""

import pickle
import re
import textwrap
import unicodedata
from random import Random

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from support import ENGLISH, FRENCH, assert_valid

import spacy_arcs
from spacy_arcs import InputError, to_conllu
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.treebank.augmentation import Variation, vary
from spacy_arcs.treebank.reader import read_sentences

BITS = [
    "don't",
    "Owls",
    "hunt",
    ". ",
    " ",
    "\n",
    "\n\n",
    "\t",
    "\xa0",
    "e\u0301",
    "\u212b",
    "#",
    "_",
    "|",
    "\\",
    "=",
    "🦉",
]
texts = st.lists(st.sampled_from(BITS) | st.characters(codec="utf-8"), max_size=25).map("".join)

STORY = (
    "\"We didn't see the café,\" she said. The owner's dog, a poodle, barked at Zoë for 1.5 hours."
)


def rebuild(conllu):
    """The text, by the rules in docs/conllu.md."""
    letters = {"s": " ", "t": "\t", "r": "\r", "n": "\n"}

    def unescape(value):
        return re.sub(
            r"\\([strn]|u.{4}|U.{8})", lambda m: letters.get(m[1]) or chr(int(m[1][1:], 16)), value
        )

    text, covered = "", 0
    for line in conllu.split("\n"):
        if not line[:1].isdigit():
            covered = 0
            continue
        number, form, *_, misc = line.split("\t")
        if int(number.split("-")[-1]) > covered:
            covered = int(number.split("-")[-1])
            values = {
                k: unescape(v) for k, _, v in (item.partition("=") for item in misc.split("|"))
            }
            text += values.get("SpacesBefore", "") + values.get("OrigForm", form)
            text += values.get("SpacesAfter", "" if "SpaceAfter" in values else " ")
    return text


def parse(nlp, text):
    words = [token for token in nlp(text) if not token.is_space]
    return [(words.index(token.head), token.dep_, token.tag_, token.lemma_) for token in words]


@given(text=texts)
@example("e\u0301\u0301 \u0301a <\u0338 https://a.b/c|d=e\u212b")
def test_any_text_gives_valid_conllu_from_which_it_can_be_rebuilt(english, text):
    doc = english(text)
    assert doc.text == text
    assert_valid(to_conllu([doc, english("And more")]))
    assert rebuild(to_conllu(doc)) == (text if text.strip() else "")


@given(first=texts, second=texts)
def test_files_too(english, write, first, second):
    contents = [
        text.replace("\r", "").replace("\0", "").lstrip("\ufeff") for text in (first, second)
    ]
    paths = [write(text, f"{index}.txt") for index, text in enumerate(contents)]

    def output(paths):
        spacy_arcs.parse_corpus(paths, paths[0].with_name("out.conllu"), model=english)
        return paths[0].with_name("out.conllu").read_text("utf-8")

    assert_valid(output(paths))
    assert rebuild(output(paths[:1])) == (contents[0] if contents[0].strip() else "")


def test_a_contraction_gets_a_range_line_and_its_lemmas(english):
    doc = english("She didn't zorble the wugs.")
    assert [token.lemma_ for token in doc] == ["she", "do", "not", "zorble", "the", "wug", "."]
    for copy in doc, pickle.loads(pickle.dumps(doc)):
        assert "2-3\tdidn't\t" in to_conllu(copy)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: textwrap.fill(text, 20),
        lambda text: text.replace('"We', "“We").replace('"', "”").replace("'", "’"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", " \t "),
        lambda text: unicodedata.normalize("NFD", text),
    ],
    ids=["wrapped", "curly", "no-break", "wide", "decomposed"],
)
def test_typography_changes_nothing(english, change):
    assert parse(english, change(STORY)) == parse(english, STORY)


@pytest.mark.parametrize("change", [str.lower, str.upper, lambda text: text.rstrip(".")])
def test_case_and_a_missing_stop_leave_a_plain_sentence_its_tree(english, change):
    text = "The company bought a small factory."
    assert [x[:2] for x in parse(english, change(text))][:6] == [
        x[:2] for x in parse(english, text)
    ][:6]


def test_the_parser_alone_brings_its_lemmas_to_spacys_tokenizer():
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=spacy_arcs.load())
    assert [(t.lemma_, t.dep_) for t in nlp("Mice were hiding")] == [
        ("mouse", "nsubj"),
        ("be", "aux"),
        ("hide", "ROOT"),
    ]


def test_a_tokenizer_with_no_path_learns_from_the_examples(write):
    nlp = spacy.blank(
        "xx", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_arcs.Tokenizer.v1"}}}
    )
    nlp.initialize()
    assert [token.text for token in nlp("don't sing.")] == ["don't", "sing."]
    nlp.initialize(lambda: ConlluCorpus(write(ENGLISH))(nlp))
    assert [token.text for token in nlp("don't sing.")] == ["do", "n't", "sing", "."]


def test_merged_tokens_still_give_valid_conllu(english):
    doc = english("I don't like it.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert_valid(to_conllu(doc))


def test_special_cases_apply_to_whole_words_and_are_saved(tmp_path):
    nlp = spacy_arcs.load()
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    nlp.tokenizer.add_special_case("C++/CLI", ["C++/CLI"])
    nlp.tokenizer.add_special_case("New York", ["New York"])
    nlp.to_disk(tmp_path)
    words = [token.text for token in spacy.load(tmp_path)("(gimme) gimmes C++/CLI, New York")]
    assert words == ["(", "gim", "me", ")", "gimmes", "C++/CLI", ",", "New York"]
    assert len(nlp("http://example.org/gimme/x")) == 1
    for pieces in ["gi", "me"], [{"ORTH": "gimme", "NORM": "give"}], ["", "gimme"]:
        with pytest.raises(InputError, match="gimme"):
            nlp.tokenizer.add_special_case("gimme", pieces)


@given(seed=st.integers(0, 999))
def test_varied_sentences_are_still_sound(write, seed):
    sentences = list(read_sentences(write(ENGLISH + FRENCH)))
    vary(sentences, Random(seed), Variation(lower=0.2, upper=0.2, headline=0.5, no_stop=0.5))
    (doc,) = spacy_arcs.read_conllu(
        write("".join(s.to_text() for s in sentences)), spacy.vocab.Vocab(), sentences_per_doc=4
    )
    assert (
        doc.text.lower().replace(".", "")
        == "owls don't sing two hunt and one too il va au port le prix du pain"
    )
    assert [token.text.lower() for token in doc[1:3]] == ["do", "n't"]


def test_each_variation_happens(write):
    def varied(seed=0, **rates):
        sentences = list(read_sentences(write(ENGLISH)))[:1]
        vary(sentences, Random(seed), Variation(0, 0, 0, 0)._replace(**rates))
        return " ".join(token.row[1] for token in sentences[0].tokens())

    assert [varied(), varied(lower=1), varied(no_stop=1)] == [
        "Owls don't sing .",
        "owls don't sing .",
        "Owls don't sing",
    ]
    assert varied(upper=1) == "OWLS DON'T SING ."
    headlines = {varied(seed, headline=1).rstrip(" .") for seed in range(30)}
    assert headlines == {"OWLS DON'T SING", "Owls Don't Sing"}
