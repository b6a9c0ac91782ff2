"""`doc._.relations`, in a process that has not made the component."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore
from support import PROJECT

from spacy_arcs.relations import factories


@pytest.fixture(autouse=True)
def no_extensions(monkeypatch):
    monkeypatch.setattr(Underscore, "doc_extensions", {})


def test_saved_relations_show_once_it_is_registered():
    doc_bin = DocBin().from_disk(PROJECT / "tests/saved/1/docs.spacy")
    doc = next(doc_bin.get_docs(spacy.blank("fr").vocab))
    factories.register_extension()
    assert repr(doc._.relations[0]) == "(Il, aller à, port)"


def test_another_plugin_keeps_the_name():
    Doc.set_extension("relations", default="theirs")
    factories.register_extension()
    assert spacy.blank("en")("Go")._.relations == "theirs"
