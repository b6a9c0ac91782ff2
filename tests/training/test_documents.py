"""How training reads generated documents."""

import spacy

from spacy_arcs.doc.batch import START, DocBatch
from spacy_arcs.training.examples import ConlluCorpus


def test_documents_keep_their_paragraphs_and_layout_and_hide_their_starts(write):
    row = "1\tOwls\towl\tNOUN\t_\t_\t0\troot\t_\t{}\n\n"
    documents = write(row.format(r"SpacesAfter=\n") * 8 + row.format("_"), "documents.conllu")
    corpus = ConlluCorpus(write(row.format("_")), documents=documents, known_starts=1.0)
    _, example = corpus(spacy.blank("en"))
    assert example.text == "\n".join(["Owls"] * 9) and not example.predicted.has_unknown_spaces
    assert list(DocBatch([example.predicted]).starts).count(START) == 1
    assert len(list(example.reference.sents)) == 9
    assert not example.reference.has_annotation("LEMMA")
