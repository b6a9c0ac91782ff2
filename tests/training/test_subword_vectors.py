"""A parser that is trained with a pretrained model's subword embeddings, and then lacks it."""

import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.training import Example
from support import FRENCH, arcs
from tiny_models import write_model

from spacy_arcs import InputError, train
from spacy_arcs.parser.encoders import reads_only_forms
from spacy_arcs.workflow import steps

BRIEF = {"training.max_steps": 2}
TEXT = "Il va au port, mais portons Paris à Ωmega."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subwords")
    (folder / "bank").mkdir()
    for split in "train", "dev":
        (folder / f"bank/fr_toy-ud-{split}.conllu").write_text(FRENCH, "utf-8")
    write_model(folder / "tiny")
    train(folder / "bank", folder / "out", vectors=str(folder / "tiny"), overrides=BRIEF)
    shutil.rmtree(folder / "tiny")
    return folder


@pytest.fixture(scope="module")
def nlp(folder):
    return spacy.load(folder / "out/model-best")


def encoder(nlp):
    return nlp.get_pipe("arc_parser").model.get_ref("tok2vec")


def encoded(nlp, layer=None):
    return (layer or encoder(nlp)).predict([nlp.make_doc(TEXT)])[0]


def test_the_model_is_credited_and_its_path_is_not_saved(folder, nlp):
    assert {"name": "tiny", "author": "", "license": "Apache-2.0"} in nlp.meta["sources"]
    for path in filter(Path.is_file, nlp.path.rglob("*")):
        assert os.fsencode(folder) not in path.read_bytes()


def test_the_encoder_reads_the_vectors_alike_in_training_and_prediction(nlp):
    copy = encoder(nlp).copy()
    for layer in copy.walk():
        layer.attrs["dropout_rate"] = 0.0
    in_training = copy.begin_update([nlp.make_doc(TEXT)])[0][0]
    assert reads_only_forms(copy) and np.allclose(in_training, encoded(nlp), atol=0.15)
    copy.layers[2].set_param("W", 0 * copy.layers[2].get_param("W"))
    assert not np.allclose(encoded(nlp, copy), encoded(nlp), atol=0.15)


def test_the_table_travels_with_the_parser(nlp):
    sourced = spacy.blank("fr")
    sourced.tokenizer = nlp.tokenizer
    sourced.add_pipe("arc_parser", source=nlp)
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for other in sourced, rebuilt, pickle.loads(pickle.dumps(nlp)):
        assert np.array_equal(encoded(other), encoded(nlp))
    assert [arcs(doc) for doc in nlp.pipe([TEXT] * 2, n_process=2)] == [arcs(nlp(TEXT))] * 2


def test_fine_tuning_keeps_the_table_and_the_credit(folder, nlp):
    best = train(folder / "bank", folder / "tuned", base_model=str(nlp.path), overrides=BRIEF)
    tuned = spacy.load(best)
    before, after = (encoded(each, encoder(each).layers[1]) for each in (nlp, tuned))
    assert before.any() and np.array_equal(before, after)
    assert "tiny" in [source["name"] for source in tuned.meta["sources"]]


def test_training_anew_asks_for_the_model(nlp):
    parser = spacy.util.load_model_from_config(nlp.config).get_pipe("arc_parser")
    with pytest.raises(InputError, match="needs the name of a pretrained model"):
        parser.initialize(lambda: [Example(nlp.make_doc(TEXT), nlp(TEXT))])


def test_another_component_can_use_the_vectors(tmp_path):
    write_model(tmp_path / "tiny")
    vectors = {"@architectures": "spacy_arcs.SubwordVectors.v1", "name": str(tmp_path / "tiny")}
    nlp = spacy.blank("fr")
    nlp.add_pipe("tok2vec", config={"model": vectors})
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("il va"), {})])
    port, space, unknown = nlp("port  Ω").tensor
    assert port.any() and not space.any() and not unknown.any()


def test_the_workflow_takes_such_a_model(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(FRENCH, "assets/treebank/fr_toy-ud-train.conllu")
    write_model(tmp_path / "tiny")
    steps.write_config("default", lang="fr", vectors="tiny", max_steps=2)
    config = spacy.util.load_config("assets/config.cfg", interpolate=True)
    model = config["components"]["arc_parser"]["model"]
    assert model["tok2vec"]["pretrained"]["name"] == str(tmp_path / "tiny")
