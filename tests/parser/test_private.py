"""No model keeps an address, a URL or a phone number as text. All of those here are made up."""

import shutil

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus, Example
from support import PROJECT, conllu, fit, make_examples, small_pipeline

from spacy_arcs import read_conllu
from spacy_arcs.text.edits import Edit
from spacy_arcs.text.private import is_private, is_private_label

PRIVATE = [
    *["ann@example.org", "Ann@SALES", "an...@example.org", "@ann", "mailto:ann", "example.org"],
    *["http://example.org/a", "www.example.test", "Example.Com.", "shop.example.test", "t.co/abc"],
    *["page?user=ann", "192.0.2.1", "202-555-0143", "555-0143", "(202) 555 0143", "202.555.0143"],
    *["+44 20 7946 0018", "202/555-0143", "2025550143", "01 99 00 12 34", "x50143", "5-0143"],
]
ORDINARY = ["Ann", "@", "U.S.", "e.g.", "f.eks.", "Ph.D.", "1,000,000", "3.14", "1990s", "and/or"]

# The second word of each sentence has a lemma that must not be learned.
TREEBANK = conllu("""
    1 Ask     ask          VERB  _ _        0 root     _ _
    2 Zed     ZedQuux@SALES PROPN _ _       1 obj      _ _
    3 Quux@SALES _         X     _ _        2 goeswith _ _

    1 Ask     ask          VERB  _ _        0 root     _ _
    2 moon    moonquux     NOUN  _ _        1 obj      _ _
    3 quux    quux         X     _ _        2 goeswith _ _

    1 Ask     ask          VERB  _ _        0 root     _ _
    2 tin     quux         NOUN  _ Typo=Yes 1 obj      _ _

    1 Ask     ask          VERB  _ _        0 root     _ _
    2 Yan     yan@quux.org PROPN _ _        1 obj      _ _

    1 Ask     ask          VERB  _ _        0 root     _ _
    2 202-555-0143 202-555-0143 NUM _ Url=http://quux.org 1 obj _ _

    1   Ask   ask          VERB  _ _        0 root     _ _
    2-3 quux.org/au _      _     _ _        _ _        _ _
    2   www.quux.org www.quux.org X _ _     1 obj      _ _
    3   le    le           DET   _ _        2 det      _ _
""")


@pytest.mark.parametrize("text", PRIVATE + ORDINARY)
def test_what_is_private(text):
    assert is_private(text) == (text in PRIVATE)


def test_labels_may_hold_dots_and_at_signs():
    assert not any(map(is_private_label, ["comp:aux@pass", "noun.masc.sg", "X@---"]))


@pytest.mark.parametrize("path", ["initialize", "update", ".spacy"])
def test_nothing_private_is_learned(write, tmp_path, path):
    nlp = small_pipeline()
    docs = list(read_conllu(write(TREEBANK), nlp.vocab))
    examples = [Example(Doc(nlp.vocab, [t.text for t in doc]), doc) for doc in docs]
    if path == ".spacy":
        DocBin(docs=docs).to_disk(tmp_path / "train.spacy")
        examples = list(Corpus(tmp_path / "train.spacy", gold_preproc=True)(nlp))
    nlp.initialize(lambda: make_examples(nlp.vocab) if path == "update" else examples)
    fit(nlp, examples, steps=2, initialize=False)
    nlp.to_disk(tmp_path / "model")
    saved = (tmp_path / "model" / "arc_parser" / "inventory").read_bytes().lower()
    assert b"ask" in saved
    assert [x for x in (b"quux", b"0143", b"zed", b"yan", b"moon") if x in saved] == []


def test_a_format_1_table_is_cleaned(tmp_path):
    shutil.copytree(PROJECT / "tests" / "saved" / "1" / "pipeline", tmp_path, dirs_exist_ok=True)
    folder = tmp_path / "arc_parser"
    inventory = srsly.read_msgpack(folder / "inventory")
    inventory["lemmas"] = {
        "tags": [["", "", ""], ["", "", "Typo=Yes"]],
        "edits": [
            [False, "", "", "", "@quux.org"],
            [True, "", "", "", "quux"],
            [True, "", "", "ουσ", "ος"],
        ],
        "forms": ["Zed", "moon", "ΔΡΟΜΟΥΣ"],
        "tags_of": [0, 1, 0],
        "edit_of": [0, 1, 2],
        "counts": [1, 1, 1],
    }
    srsly.write_msgpack(folder / "inventory", inventory)
    nlp = spacy.load(tmp_path, exclude="arc_relations")
    nlp.get_pipe("arc_parser").disabled_heads |= {"tags", "expansions"}
    lemmas = [token.lemma_ for token in nlp(Doc(nlp.vocab, ["Zed", "moon", "ΔΡΟΜΟΥΣ", "ΝΟΜΟΥΣ"]))]
    assert lemmas == ["zed", "moon", "δρομος", "νομος"]
    assert b"quux" not in nlp.get_pipe("arc_parser").to_bytes(exclude=["vocab"])


def test_the_bundled_table_holds_nothing_private(english):
    table = english.get_pipe("arc_parser").inventory.heads["lemmas"].to_data()
    edits = [Edit(*table["edits"][i]) for i in table["edit_of"]]
    lemmas = list(map(Edit.apply, edits, table["forms"]))
    assert sum(map(is_private, table["forms"] + lemmas)) == 0
    assert not any("Typo=Yes" in feats for *_, feats in table["tags"])
    for text in "Daniel fixed the gate.", "Morgan Stanley fell.":
        assert english(text)[0].lemma_ == text.split()[0]


def test_an_address_is_its_own_lemma(english):
    for word in "Ann.Birds@Example.org", "http://example.org/Birds", "Example.org/cats":
        doc = english(Doc(english.vocab, ["Many", word, "are", "here"]))
        assert doc[1].lemma_ == word
