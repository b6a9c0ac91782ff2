"""The bundled pipeline finds entities, and its parser alone leaves them to another pipeline."""

import re

import spacy
from support import PROJECT, arcs

TEXT = "Last year, Susan Miller moved to Germany. She sold 15% of Norvale Inc. for $3 million."


def test_the_pipeline_finds_entities(english):
    assert [(entity.text, entity.label_) for entity in english(TEXT).ents] == [
        ("Last year", "DATE"),
        ("Susan Miller", "PERSON"),
        ("Germany", "GPE"),
        ("15%", "PERCENT"),
        ("Norvale Inc.", "ORG"),
        ("$3 million", "MONEY"),
    ]


def test_a_text_without_names_has_none(english):
    doc = english("The dog chased a ball across the garden.")
    assert {token.ent_iob_ for token in doc} == {"O"}


def test_the_manual_lists_the_types(english):
    tags = english.get_pipe("arc_parser").label_data["entities"]
    listed = re.findall(r"`([A-Z_]+)`", (PROJECT / "docs/entities.md").read_text("utf-8"))
    assert set(listed) == {tag.removeprefix("B-") for tag in tags if tag.startswith("B-")}


def test_the_parser_finds_none_when_it_is_sourced_alone(english):
    host = spacy.blank("en")
    host.add_pipe("arc_parser", source=english)
    doc = host("Susan Miller moved to Germany.")
    assert not doc.has_annotation("ENT_IOB")
    original = english(doc.text)
    assert original.ents and arcs(doc) == arcs(original)
