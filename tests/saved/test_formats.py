"""What an earlier version saved still opens, whole.

Each numbered folder was written by the first version with that format. Never write it again.
`write_fixture.py` writes the folder for a new format.
"""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_arcs import constrain, to_conllu
from spacy_arcs.layers.storage import unpack
from spacy_arcs.parser.saving import MODEL_FORMAT

FOLDERS = sorted(Path(__file__).parent.glob("[0-9]*"))
each_format = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
since_format_2 = pytest.mark.parametrize("folder", FOLDERS[1:], ids=lambda folder: folder.name)

# The second comes from the user's pattern.
RELATIONS = "[(Il, aller à, port), (Le, prix, pain)]"


def read_docs(folder, vocab):
    """The first was parsed under constraints, and the others were read from CoNLL-U."""
    return list(DocBin().from_disk(folder / "docs.spacy").get_docs(vocab))


def assert_parsed_as_saved(doc, folder):
    assert to_conllu(doc, confidence=True) == (folder / "parsed.conllu").read_text("utf-8")
    assert repr(doc._.relations) == RELATIONS


@each_format
def test_saved_docs(folder):
    nlp = spacy.load(folder / "pipeline")
    parsed, *read = docs = read_docs(folder, nlp.vocab)
    kinds = {key[1].removeprefix("arc_") for doc in docs for key in doc.user_data}
    assert kinds >= {
        "source",
        "words",
        "words_given",
        "joined",
        "relations",
        "confidences",
        "constraints",
    }
    assert to_conllu(read) == (folder / "read.conllu").read_text("utf-8")
    assert_parsed_as_saved(parsed, folder)
    assert_parsed_as_saved(nlp(parsed), folder)


@since_format_2
def test_a_saved_doc_from_conllu_plus(folder):
    docs = list(DocBin().from_disk(folder / "plus.spacy").get_docs(spacy.blank("en").vocab))
    assert "arc_other_columns" in {key[1] for key in docs[0].user_data}
    assert to_conllu(docs) == (folder / "plus.conllu").read_text("utf-8")


def assert_deal_as_saved(doc):
    assert [(entity.text, entity.label_) for entity in doc.ents] == [
        ("Dravik", "ORG"),
        ("Quorna", "ORG"),
        ("Monday", "DATE"),
        ("Mira Holt", "PERSON"),
        ("Lumeth", "ORG"),
        ("Lumeth", "ORG"),
    ]
    # The type filters leave out the purchase by a person, and that of land.
    (deal,) = doc._.relations
    spans = deal.subject_entity, deal.object_entity, deal.share, deal.obliques[0].entity
    assert [span.text for span in spans] == ["Dravik", "Quorna", "a stake", "Monday"]
    assert (deal.subject_entity.label_, deal.obliques[0].entity.label_) == ("ORG", "DATE")


@since_format_2
def test_saved_entities_shares_and_type_filters(folder, tmp_path):
    first = spacy.load(folder / "deals")
    (saved,) = DocBin().from_disk(folder / "deals.spacy").get_docs(spacy.blank("en").vocab)
    assert_deal_as_saved(saved)
    first.to_disk(tmp_path)
    for nlp in first, spacy.load(tmp_path):
        doc = nlp(saved.text)
        assert_deal_as_saved(doc)
        assert to_conllu(doc) == to_conllu(saved)


@since_format_2
def test_the_saved_weights_include_int8_tables(folder):
    layers = unpack((folder / "deals/arc_parser/model").read_bytes()).values()
    tables = [x for layer in layers for x in layer["params"].values() if isinstance(x, dict)]
    assert any(table["integers"].dtype == "int8" and table["integers"].any() for table in tables)


def test_each_format_has_a_folder():
    saved = [json.loads((x / "pipeline/arc_parser/cfg").read_bytes())["format"] for x in FOLDERS]
    assert saved == list(range(1, MODEL_FORMAT + 1))


@each_format
def test_a_saved_pipeline_opens_and_is_saved_again(folder, tmp_path):
    first = spacy.load(folder / "pipeline")
    first.to_disk(tmp_path)
    text = read_docs(folder, first.vocab)[0].text
    for nlp in first, spacy.load(tmp_path):
        doc = constrain(nlp.make_doc(text), heads={0: 1}, labels={0: "nsubj"})
        assert_parsed_as_saved(nlp(doc), folder)
        assert [token.text for token in nlp.make_doc("vasy")] == ["vas", "y"]
        rules = json.loads(nlp.get_pipe("arc_relations").to_bytes())
        assert rules["words"] == {"negators": ["guère"]}
