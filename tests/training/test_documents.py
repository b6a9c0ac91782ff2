"""Generated documents, and how training reads them."""

import subprocess
import sys
from random import Random

import spacy
from support import PROJECT

import spacy_arcs
from spacy_arcs.doc.batch import START, DocBatch
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.trees import NONE, ROOT

PEOPLE = ["Anna Berg", "Tom Hale", "Lake Erie Shipping", "She", "Workers"]
THINGS = ["a painting", "the contract", "books and pictures", "a new machine"]
FRAMES = ["{} sold {}.", "{} wants to buy {}.", "{} sent {} to Peter Lund.", "Did {} see {}?"]


def test_the_generator_makes_whole_trees_and_every_layout(english, write, tmp_path):
    draw = Random(0).choice
    texts = [draw(FRAMES).format(draw(PEOPLE), draw(THINGS)) for _ in range(300)]
    silver, made = write(spacy_arcs.to_conllu(english.pipe(texts))), tmp_path / "made.conllu"
    script = PROJECT / "scripts" / "english_documents"
    subprocess.run([sys.executable, script, silver, made, "20000"], check=True)

    for sentence in read_sentences(made):
        assert NONE not in sentence.heads() and sentence.heads().count(ROOT) == 1
    docs = spacy_arcs.read_conllu(made, english.vocab, sentences_per_doc=100)
    text = "\n\n".join(doc.text for doc in docs)
    for layout in " v. ", "et al.", ".[", "\n- ", "\n2. ", "## ", "Dear ", ',"':
        assert layout in text


def test_documents_keep_their_paragraphs_and_layout_and_hide_their_starts(write):
    row = "1\tOwls\towl\tNOUN\t_\t_\t0\troot\t_\t{}\n\n"
    documents = write(row.format(r"SpacesAfter=\n") * 8 + row.format("_"), "documents.conllu")
    corpus = ConlluCorpus(write(row.format("_")), documents=documents, known_starts=1.0)
    _, example = corpus(spacy.blank("en"))
    assert example.text == "\n".join(["Owls"] * 9) and not example.predicted.has_unknown_spaces
    assert list(DocBatch([example.predicted]).starts).count(START) == 1
    assert len(list(example.reference.sents)) == 9
    assert not example.reference.has_annotation("LEMMA")
