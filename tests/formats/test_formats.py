"""What an earlier version saved still opens, whole.

Each numbered folder was written by the first version with that format. Never write it again.
"""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_arcs import to_conllu


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda x: x.name
)
def test_a_saved_pipeline_and_saved_docs(folder):
    nlp = spacy.load(folder / "pipeline")
    parsed, *read = DocBin().from_disk(folder / "docs.spacy").get_docs(nlp.vocab)
    assert to_conllu(read) == (folder / "read.conllu").read_text("utf-8")
    for doc in parsed, nlp(parsed.text):
        assert to_conllu(doc) == (folder / "parsed.conllu").read_text("utf-8")
        assert repr(doc._.relations[0]) == "(Il, aller à, port)"
