"""The entity head: what it learns from, where it writes, and when it keeps silent."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from support import fit, make_examples, small_pipeline
from thinc.api import Config, fix_random_seed

import spacy_arcs
from spacy_arcs import InputError
from spacy_arcs.layers.common import param

TREES = [
    ("Mira Holt joined Veltrix .", [2, 0, 2, 2, 2], "nsubj flat ROOT obj punct"),
    ("Bank of Quorna grew .", [3, 2, 0, 3, 3], "nsubj case nmod ROOT punct"),
    ("Rain fell .", [1, 1, 1], "nsubj ROOT punct"),
]
SPANS = [[(0, 2, "PERSON"), (3, 4, "ORG")], [(0, 3, "ORG")], []]
TEXT = TREES[0][0]
FOUND = [("Mira Holt", "PERSON"), ("Veltrix", "ORG")]


def named_examples(vocab):
    examples = make_examples(vocab, TREES)
    for example, spans in zip(examples, SPANS, strict=True):
        example.reference.ents = [Span(example.reference, *span) for span in spans]
    return examples


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    fix_random_seed(0)
    nlp = small_pipeline()
    folder = tmp_path_factory.mktemp("entities")
    # The examples without entities hold the same names, and must not teach that those are none.
    fit(nlp, named_examples(nlp.vocab) + 2 * make_examples(nlp.vocab, TREES)).to_disk(folder)
    return folder


@pytest.fixture
def nlp(saved):
    return spacy.load(saved)


def test_entities_are_learned_saved_and_written(nlp):
    docs = list(nlp.pipe([TEXT, "", " ", "Rain fell .", "Bank of\nQuorna grew ."]))
    assert list(map(entities, docs)) == [FOUND, [], [], [], [("Bank of\nQuorna", "ORG")]]
    assert all(doc.has_annotation("ENT_IOB", require_complete=True) for doc in docs)


def test_entities_that_a_doc_has_are_kept(nlp):
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "SHIP", "pattern": "Mira Holt", "id": "mira"}])
    doc = nlp(TEXT)
    assert entities(doc) == [("Mira Holt", "SHIP"), ("Veltrix", "ORG")]
    assert doc.ents[0].id_ == "mira"


def test_a_blocked_token_stays_out_of_entities(nlp):
    doc = nlp.make_doc(TEXT)
    doc.set_ents([], blocked=[doc[3:4]], default="unmodified")
    assert entities(nlp(doc)) == FOUND[:1]


@pytest.fixture(scope="module")
def scrambled(saved):
    nlp = spacy.load(saved)
    weights = param(nlp.get_pipe("arc_parser").model.get_ref("entities"), "W")
    weights[:] = np.random.default_rng(0).normal(size=weights.shape)
    return nlp


@given(
    st.lists(st.sampled_from([*TEXT.split(), "Bank", "of", "\n", "\n\n"]), min_size=1), st.data()
)
def test_any_weights_give_valid_spans_within_sentences(scrambled, words, data):
    doc = Doc(scrambled.vocab, words)
    place = data.draw(st.integers(0, len(doc) - 1))
    doc.ents = [Span(doc, place, place + 1, "GIVEN")]
    found = list(scrambled(doc).ents)
    found.remove(Span(doc, place, place + 1, "GIVEN"))
    for entity in found:
        assert not (entity[0].is_space or entity[-1].is_space)
        assert entity[0].sent == entity[-1].sent
        assert {token.ent_type_ for token in entity} == {entity.label_}


def test_a_sourced_parser_writes_none_even_after_saving(nlp, tmp_path):
    host = spacy.blank("en")
    host.add_pipe("arc_parser", source=nlp)
    host.to_disk(tmp_path)
    assert not host(TEXT).has_annotation("ENT_IOB")
    assert not spacy.load(tmp_path)(TEXT).has_annotation("ENT_IOB")
    assert entities(nlp(TEXT)) == FOUND


def test_a_parser_sourced_by_a_config_writes_none(saved):
    config = Config({"nlp": {"lang": "en", "pipeline": ["arc_parser"]}})
    config["components"] = {"arc_parser": {"source": str(saved)}}
    host = spacy.util.load_model_from_config(config, auto_fill=True)
    assert not host(TEXT).has_annotation("ENT_IOB")


def test_the_setting_overrules_the_pipeline(saved, tmp_path):
    def load(value):
        return spacy.load(saved, config={"components.arc_parser.entities": value})

    assert not load(False)(TEXT).has_annotation("ENT_IOB")
    host = spacy.blank("en")
    host.add_pipe("arc_parser", source=load(True))
    host.to_disk(tmp_path)
    assert entities(host(TEXT)) == entities(spacy.load(tmp_path)(TEXT)) == FOUND


def test_entities_are_left_to_a_recognizer_that_is_trained_alongside():
    nlp = small_pipeline()
    nlp.add_pipe("ner")
    fit(nlp, named_examples(nlp.vocab), steps=2)
    assert nlp.get_pipe("arc_parser").label_data["entities"] == []


def test_tuning_without_entities_silences_the_head_until_it_is_taught_again(nlp, tmp_path):
    fit(nlp, make_examples(nlp.vocab), steps=1, initialize=False).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert not nlp(TEXT).has_annotation("ENT_IOB")
    fit(nlp, named_examples(nlp.vocab), steps=10, initialize=False, rate=0.001)
    fit(nlp, make_examples(nlp.vocab), steps=3, initialize=False, rate=0.0)
    assert entities(nlp(TEXT)) == FOUND
    fit(nlp, make_examples(nlp.vocab), steps=50, initialize=False, rate=0.0)
    assert not nlp(TEXT).has_annotation("ENT_IOB")


def test_a_new_type_is_learned_from_docs_with_no_trees_and_other_tokens(nlp):
    reference = Doc(nlp.vocab, ["Rain", "fe", "ll", "."], [True, False, True, False])
    reference.ents = [Span(reference, 0, 1, "WEATHER")]
    examples = [*named_examples(nlp.vocab)[:2], Example(nlp.make_doc(reference.text), reference)]
    fit(nlp, examples, steps=60, initialize=False)
    assert entities(nlp("Rain fell .")) == [("Rain", "WEATHER")]
    assert entities(nlp(TEXT)) == FOUND


def test_train_takes_entities_from_a_spacy_file_beside_the_treebank(tmp_path, caplog):
    vocab = spacy.blank("en").vocab
    references = [example.reference for example in named_examples(vocab)]
    DocBin(docs=references).to_disk(tmp_path / "entities.spacy")
    treebank = tmp_path / "treebank"
    treebank.mkdir()
    for split in "train", "dev":
        docs = [example.reference for example in make_examples(vocab, TREES)]
        (treebank / f"en-{split}.conllu").write_text(spacy_arcs.to_conllu(docs))
    overrides = {"training.max_steps": 60, "paths.silver": str(tmp_path / "entities.spacy")}
    model = spacy_arcs.train(treebank, tmp_path / "first", overrides=overrides)
    assert entities(spacy.load(model)(TEXT)) == FOUND

    overrides = {"training.max_steps": 2}
    tuned = spacy_arcs.train(treebank, tmp_path / "second", base_model=model, overrides=overrides)
    assert "finds no entities" in caplog.text
    assert not spacy.load(tuned)(TEXT).ents


def test_given_labels_must_be_tags():
    nlp = small_pipeline()
    parser, examples = nlp.get_pipe("arc_parser"), named_examples(nlp.vocab)
    parser.initialize(lambda: examples, labels={"entities": ["B-GENE"]})
    assert parser.label_data["entities"] == ["B-GENE", "I-GENE", "L-GENE", "O", "U-GENE"]
    with pytest.raises(InputError, match="B-ORG, not 'GENE'"):
        parser.initialize(lambda: examples, labels={"entities": ["GENE"]})
