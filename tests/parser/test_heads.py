"""A head that is written in this file alone is trained, saved, loaded and written to Docs."""

import numpy as np
import pytest
import spacy
from support import analysis, fit, make_examples, small_pipeline
from thinc.api import fix_random_seed

import spacy_arcs
from spacy_arcs import InputError, k_best
from spacy_arcs.layers.affine import Affine
from spacy_arcs.parser.heads import HEADS
from spacy_arcs.parser.heads.base import GoldLabels, TokenHead

OUTSIDE = "O"
KINDS = {"Mira": "PERSON", "man": "PERSON", "Ships": "CRAFT"}
TEXT = "Mira , sit\ndown"


class Names(TokenHead):
    """Gives each Token an `ent_id_`, through a hidden layer of its own."""

    name = "names"
    outputs = ("name_kinds",)

    @classmethod
    def build_layers(cls):
        return {"name_features": Affine(8), "name_kinds": Affine(None, 8)}

    def read_gold(self, targets):
        ids = np.zeros(len(targets.batch), np.uint64)
        labels = set()
        kinds = [t.ent_id_ for doc in targets.reference.docs for t in doc if not t.is_space]
        for token in np.flatnonzero(targets.is_exact):
            ids[targets.holder[token]] = spacy.strings.get_string_id(kinds[token])
            labels.add(kinds[token])
        return {"name_kinds": GoldLabels(ids, labels)}

    def learn(self, training, X, dX):
        features, backprop = training.model.get_ref("name_features").begin_update(X)
        classes = self.labels["name_kinds"].classes(training.gold["name_kinds"].ids)
        dX += backprop(training.classify("name_kinds", features, classes))

    def predict(self, draft):
        features = draft.model.get_ref("name_features").predict(draft.X)
        best = draft.model.get_ref("name_kinds").predict(features).argmax(1)
        ids = np.zeros(draft.batch.bounds[-1], np.uint64)
        ids[draft.batch.positions] = self.labels["name_kinds"].ids[best]
        return ids

    def columns(self, output):
        return {spacy.attrs.ENT_ID: output}


@pytest.fixture
def with_names():
    HEADS.insert(0, Names)
    yield
    if Names in HEADS:
        HEADS.remove(Names)


def named_examples(vocab):
    examples = make_examples(vocab)
    for doc in (example.reference for example in examples):
        for token in doc:
            token.ent_id_ = KINDS.get(token.text, OUTSIDE)
    return examples


def entities(doc):
    return [(token.text, token.ent_id_) for token in doc if token.ent_id_ not in ("", OUTSIDE)]


def test_a_new_head_is_trained_saved_loaded_and_written(with_names, tmp_path):
    nlp = small_pipeline()
    fit(nlp, named_examples(nlp.vocab)).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    parser = nlp.get_pipe("arc_parser")
    assert parser.label_data["name_kinds"] == ["CRAFT", "O", "PERSON"]
    found = list(map(entities, nlp.pipe([TEXT, "", "Ships sail . Rain fell ."])))
    assert found == [[("Mira", "PERSON")], [], [("Ships", "CRAFT")]]
    assert entities(k_best(nlp, TEXT, 2)[0][1].sentence.doc) == found[0]
    parser.disabled_heads.add("names")
    assert entities(nlp(TEXT)) == []

    HEADS.remove(Names)
    with pytest.raises(InputError, match="a head, 'names', that this spacy-arcs lacks"):
        spacy.load(tmp_path)


def test_an_older_model_runs_without_the_head_until_it_learns_it(english, with_names):
    nlp = spacy_arcs.load()
    assert not any(token.ent_id for token in nlp(TEXT))
    assert analysis(nlp(TEXT)) == analysis(english(TEXT))
    fit(nlp, named_examples(nlp.vocab), steps=30, initialize=False, rate=0.003)
    assert entities(nlp(TEXT)) == [("Mira", "PERSON")]


def test_a_head_with_no_data_changes_nothing_that_is_saved(with_names):
    def train():
        fix_random_seed(0)
        nlp = small_pipeline()
        fit(nlp, make_examples(nlp.vocab), steps=5, drop=0.2)
        return nlp.get_pipe("arc_parser").to_bytes(exclude=["vocab"])

    with_head = train()
    HEADS.remove(Names)
    assert train() == with_head


def test_lemmas_do_without_tags():
    nlp = spacy_arcs.load()
    nlp.get_pipe("arc_parser").disabled_heads.add("tags")
    doc = nlp("Owls hunt.")
    assert not doc.has_annotation("POS") and doc.has_annotation("LEMMA", require_complete=True)


def test_two_layers_may_not_share_a_name(with_names, monkeypatch):
    monkeypatch.setattr(Names, "build_layers", lambda: {"upos": Affine()})
    with pytest.raises(ValueError, match="upos"):
        small_pipeline()
