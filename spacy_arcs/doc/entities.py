"""Named entities, as the two attributes in which a Token keeps them."""

from typing import NamedTuple

from spacy import attrs
from spacy.vocab import Vocab

from ..arrays import Ints
from .batch import DocBatch

# spaCy's values for ENT_IOB.
MISSING, INSIDE, OUTSIDE, BEGIN = range(4)
ATTRIBUTES: list[int | str] = [attrs.ENT_IOB, attrs.ENT_TYPE]

# A table of this name marks the vocabulary of a pipeline whose parser has learned entities. It is
# saved with the pipeline, and spaCy leaves it behind when a component is sourced into another.
_MARK = "spacy_arcs_entities"


class Entities(NamedTuple):
    """The entities of a `DocBatch`. Both arrays are uint64, with one item for each position."""

    iob: Ints
    types: Ints  # string ids. A Token that is barred from all entities has BEGIN, and the type 0.

    def columns(self) -> dict[int, Ints]:
        return {attrs.ENT_IOB: self.iob, attrs.ENT_TYPE: self.types}


def read_entities(batch: DocBatch) -> Entities:
    """Read the entities that the Docs had when the batch was made."""
    return Entities(batch.column(attrs.ENT_IOB), batch.column(attrs.ENT_TYPE))


def expect_entities(vocab: Vocab) -> None:
    """Mark a vocabulary, so that a parser gives its Docs entities without being asked."""
    if not expects_entities(vocab):
        vocab.lookups.add_table(_MARK)


def expects_entities(vocab: Vocab) -> bool:
    return vocab.lookups.has_table(_MARK)
