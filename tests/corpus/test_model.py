"""A run skips what its output does not show, but only in a pipeline that is wholly its own."""

import pickle

import pytest

import spacy_arcs
from spacy_arcs.corpus.model import PortableModel
from spacy_arcs.corpus.outputs.conllu import ConlluOutput
from spacy_arcs.corpus.outputs.doc_bin import DocBinOutput
from spacy_arcs.corpus.outputs.json_lines import JsonLinesOutput


def work_of(model):
    """Say whether the pipeline makes lexical attributes, and whether it may look for entities."""
    doc = model.nlp.make_doc("Zorbl")
    assert doc.lang_ == "en"
    return doc[0].shape_ == "Xxxxx", model.nlp.get_pipe("arc_parser").entities is not False


@pytest.mark.parametrize(
    ("output", "work"),
    [
        (ConlluOutput(), (False, False)),
        (ConlluOutput(entities=True), (False, True)),
        (JsonLinesOutput(), (False, True)),
        (DocBinOutput(False, False, False), (True, True)),
    ],
)
def test_a_named_pipeline_does_what_the_output_needs(output, work):
    model = PortableModel("spacy_arcs", None, output)
    assert work_of(model) == work_of(pickle.loads(pickle.dumps(model))) == work


def test_a_given_pipeline_and_one_with_other_components_do_everything(tmp_path):
    nlp = spacy_arcs.load()
    assert work_of(PortableModel(nlp, None, ConlluOutput())) == (True, True)
    nlp.add_pipe("merge_entities")
    nlp.to_disk(tmp_path)
    assert work_of(PortableModel(tmp_path, None, ConlluOutput())) == (True, True)
