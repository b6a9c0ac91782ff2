"""A prediction holds all that its Docs will show, so that it can be written without them."""

import pickle

import pytest
from spacy.tokens import Doc
from support import FRENCH, PORTUGUESE, fit, small_pipeline

from spacy_arcs import constrain
from spacy_arcs.doc.batch import LABEL_ATTRS, DocBatch
from spacy_arcs.doc.fused import store_forms
from spacy_arcs.doc.words import read_words, write_words
from spacy_arcs.parser.constraints import ConstraintError
from spacy_arcs.training.examples import ConlluCorpus


def as_lists(words):
    arrays = {"token_of": words.token_of, "starts": words.starts, "heads": words.heads}
    arrays.update(words.labels)
    return {name: array.tolist() for name, array in arrays.items()}, words.fused_forms


@pytest.mark.parametrize("overwrite_tags", [False, True])
def test_a_prediction_is_what_the_docs_will_show(write, overwrite_tags):
    nlp = small_pipeline("fr", overwrite_tags=overwrite_tags)
    fit(nlp, list(ConlluCorpus(write(FRENCH + PORTUGUESE))(nlp)), steps=60)
    parser = nlp.get_pipe("arc_parser")
    docs = [nlp.make_doc(text) for text in ("\nIl va au port.\n\nLe prix du pain.", "", "Il va")]
    docs[0][3].tag_ = "ON_A_FUSED_TOKEN"
    docs[2][0].lemma_ = "given"
    for prediction in parser.predict_ranks(docs, 3):
        assert len(prediction.words.fused_forms) == 2
        copies = [doc.copy() for doc in docs]
        parser.set_annotations(copies, [prediction])
        assert as_lists(read_words(DocBatch(copies))) == as_lists(prediction.words)
        assert copies[0][3].tag_ == "ON_A_FUSED_TOKEN"
        assert copies[2][0].lemma_ == ("il" if overwrite_tags else "given")


def test_the_forms_of_a_fused_token_can_be_stored_without_a_batch(english):
    stored, written = (Doc(english.vocab, ["va", "au", "port"]) for _ in range(2))
    store_forms(stored, 3, "au", ["à", "le"])
    words = read_words(DocBatch([stored]))
    assert words.token_bounds.tolist() == [0, 1, 3, 4]
    write_words(DocBatch([written]), words, LABEL_ATTRS)
    assert written.user_data == stored.user_data


def test_every_doc_with_impossible_constraints_is_named(english):
    docs = [Doc(english.vocab, ["Owls", "hunt", "mice"]) for _ in range(5)]
    constrain(docs[1], heads={0: 1, 1: 0})
    constrain(docs[2], heads={0: 1})
    constrain(docs[3], heads={0: 2})[2].is_sent_start = True
    constrain(docs[4], heads={1: 2, 2: 1})
    with pytest.raises(ConstraintError, match="no tree can honour") as caught:
        english.get_pipe("arc_parser").predict_ranks(docs)
    by_doc = pickle.loads(pickle.dumps(caught.value)).by_doc
    assert list(by_doc) == [1, 3, 4]
    assert "a sentence starts between them" in by_doc[3]


def test_the_confidences_have_the_same_bits_in_any_batch(english):
    texts = [f"Ship {n} sailed{' far' * (n % 9)} from the port. It rained." for n in range(300)]
    alone = [english(text) for text in texts[::23]]
    together = list(english.pipe(texts))[::23]
    for first, second in zip(alone, together, strict=True):
        assert first.user_data and first.user_data == second.user_data
