"""What comes out is a valid file, in the columns that went in."""

import json
import unicodedata

import pytest
import spacy
from support import ENGLISH, FRENCH, assert_valid, conllu, fit, make_examples, small_pipeline

import spacy_arcs
from spacy_arcs import InputError, convert, parse_corpus, read_conllu, to_conllu

SHUFFLED = conllu("""
    # global.columns = ID FORM UPOS LEMMA HEAD DEPREL XPOS FEATS MISC TOY:NE
    # sent_id = 1
    # text = Owls hunt
    1 Owls NOUN owl  2 nsubj NNS _ _ B-BIRD
    2 hunt VERB hunt 0 root  VBP _ _ *

    # sent_id = 2
    # text = Mice hid
    1 Mice NOUN mouse 2 nsubj NNS _ _ B-RODENT
    2 hid  VERB hide  0 root  VBD _ _ O
""")
NARROW = conllu("""
    # global.columns = FORM ID NE
    Owls 1 B-BIRD
    hunt 2 O
""")


@pytest.mark.parametrize("text", [SHUFFLED, NARROW], ids=["ten", "three"])
def test_conllu_plus_comes_back(write, tmp_path, english, text):
    assert to_conllu(read_conllu(write(text), english.vocab)) == text
    convert(write(text), tmp_path / "docs.spacy")
    for source in write(text), tmp_path / "docs.spacy":
        convert(source, tmp_path / "copy.conllup")
        assert (tmp_path / "copy.conllup").read_text() == text


def test_conllu_plus_is_read_by_its_header(write, english):
    _, doc = read_conllu(write(SHUFFLED), english.vocab)
    assert (doc[0].lemma_, doc[0].pos_, doc[0].tag_, doc[0].head.i) == ("mouse", "NOUN", "NNS", 1)
    assert spacy_arcs.to_tokenlists(doc)[0][0]["toy:ne"] == "B-RODENT"
    with pytest.raises(InputError, match=r"line 1: expected 10 columns, found 3.*CoNLL-U Plus"):
        list(read_conllu(write("1\tOwls\tB-BIRD\n"), english.vocab))


def test_a_parse_adds_the_columns_that_it_needs(write, tmp_path, english):
    source = write(NARROW + NARROW.partition("\n")[2] * 30)
    parse_corpus([write("Hi", "a.txt"), source], tmp_path / "out.conllu")
    parse_corpus(source, tmp_path / "out", output_format="jsonl")
    parse_corpus(source, f"{tmp_path}/shards/", shard_size=0.0001)
    (shard,) = tmp_path.glob("shards/*.conllu")
    in_python = to_conllu(english.pipe(read_conllu(source, english.vocab)))
    for text in (tmp_path / "out.conllu").read_text(), shard.read_text(), in_python:
        assert text.startswith("# global.columns = FORM ID NE LEMMA UPOS XPOS FEATS HEAD DEPREL")
        assert text.count("\nhunt\t2\tO\thunt\t") == 31 and "\t0\troot" in text
    assert json.loads((tmp_path / "out").read_text().split("\n")[0])["words"][0]["NE"] == "B-BIRD"


def test_a_column_is_never_dropped(write, tmp_path):
    with pytest.raises(InputError, match="no column NE"):
        convert(write(FRENCH + NARROW), tmp_path / "out.conllu")


@pytest.mark.parametrize("options", [{}, {"k_best": 2}, {"keep_arcs": True}])
def test_a_file_with_deps_has_them_throughout(write, tmp_path, options):
    partial = ENGLISH.replace("4\tnsubj\t4:nsubj", "_\t_\t_")
    parse_corpus(write(partial), tmp_path / "out.conllu", **options)
    assert_valid(tmp_path / "out.conllu")


def test_an_edited_doc_gets_a_new_graph(write, english):
    docs = list(read_conllu(write(ENGLISH), english.vocab))
    docs[0][0].dep_ = "vocative"
    with docs[1].retokenize() as retokenizer:
        retokenizer.merge(docs[1][3:5])
    assert "\tvocative\t4:vocative\t" in to_conllu(docs)
    assert_valid(write(to_conllu(docs)))


@pytest.mark.parametrize(("forms", "text"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_may_be_composed_otherwise_in_the_text(write, english, forms, text):
    clean = unicodedata.normalize(forms, conllu("# text = Déjà!\n1 Déjà" + " _" * 8))
    clean = clean.replace("\n\n", "\n2\t!" + "\t_" * 8 + "\n\n")
    first, _, rest = clean.partition("\n")
    (doc,) = read_conllu(write(f"{unicodedata.normalize(text, first)}\n{rest}"), english.vocab)
    assert to_conllu(doc) == clean and not doc[0].whitespace_


def test_copied_columns_earn_no_score(write, tmp_path):
    nlp = small_pipeline()
    fit(nlp, make_examples(nlp.vocab), steps=1).to_disk(tmp_path / "model")
    gold, parsed = write(FRENCH), tmp_path / "parsed.conllu"
    parse_corpus(gold, parsed, model=tmp_path / "model")
    with pytest.raises(InputError, match="needs a calibrated parser"):
        parse_corpus(gold, parsed, model=tmp_path / "model", confidence=True)
    assert "\taller\tVERB\t" in parsed.read_text("utf-8")
    scores = spacy_arcs.evaluate(gold, parsed)
    assert scores["UPOS"]["f1"] == scores["Lemmas"]["f1"] == 0
    parse_corpus(parsed, tmp_path / "again.conllu")
    assert "not_predicted" not in (tmp_path / "again.conllu").read_text("utf-8")


def test_spans_are_written_as_their_sentences(write, english):
    doc = english("Owls don't sing. They hunt at night. Mice hide.")
    whole = to_conllu(doc, confidence=True)
    assert to_conllu(doc.sents, confidence=True) == whole
    for sentence, block in zip(doc.sents, whole.split("\n\n"), strict=False):
        rows = block[block.index("# text") :]
        assert rows in to_conllu(sentence, confidence=True)
        assert to_conllu(sentence[1:2]) == to_conllu(sentence)
    (read,) = read_conllu(write(FRENCH), english.vocab, sentences_per_doc=2)
    assert "".join(map(to_conllu, read.sents)) == FRENCH
    with pytest.raises(InputError, match="Docs or Spans, but got str"):
        to_conllu("Owls hunt.")


def test_saved_docs_behave_as_parsed_ones(write, tmp_path, english):
    text = "The farmer took eggs from the barn."
    parse_corpus(write(text, "in.txt"), f"{tmp_path}/docs/", output_format="spacy")
    (doc,) = spacy_arcs.read_docs(tmp_path / "docs", spacy.blank("en").vocab)
    assert [chunk.text for chunk in doc.noun_chunks] == ["The farmer", "eggs", "the barn"]
    assert doc[1]._.arc_confidence == english(text)[1]._.arc_confidence
    assert doc._.relations is None
