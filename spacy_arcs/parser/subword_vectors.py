"""A pretrained model's subword embeddings, as a tok2vec that training leaves as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import srsly
from spacy.tokens import Doc
from thinc.api import Model, deserialize_attr, serialize_attr

from ..arrays import Floats
from ..doc.batch import DocBatch
from ..errors import InputError
from ..layers.common import CPU, Layer
from ..layers.storage import unpack
from ..subwords.fitting import fit_table
from ..subwords.source import model_folder
from ..subwords.table import SubwordTable
from .encoders import BY_FORM, doc_arrays

ARCHITECTURE = "spacy_arcs.SubwordVectors.v1"
NAME = "subword_vectors"


@dataclass
class _Vectors:
    """The layer's settings, and its table, which alone is saved. No optimizer sees an attribute."""

    name: str | None
    width: int
    max_bytes: int
    table: SubwordTable | None = None

    def __call__(self, forms: Sequence[str]) -> Floats:
        if self.table is None:
            raise InputError("the subword vectors have not been initialized")
        return self.table.vectors(forms)


def build_subword_vectors(
    name: str | None = None, width: int = 256, max_megabytes: float = 14.0
) -> Model[list[Doc], list[Any]]:
    """Build the layer. The model that `name` names is read only when it is initialized."""
    if width < 1:
        raise InputError(f"the width of the subword vectors must be 1 or more, not {width}")
    attrs = {BY_FORM: _Vectors(name, width, int(max_megabytes * 1e6))}
    return Model(NAME, forward, init=init, dims={"nO": None}, attrs=attrs, ops=CPU)


def forward(model: Layer, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Any]:
    if not docs:
        return [], lambda d_vectors: []
    batch = DocBatch(docs)
    X = model.attrs[BY_FORM](batch.forms)
    return doc_arrays(model, batch, X[batch.type_of]), lambda d_vectors: []


def init(model: Layer, X: list[Doc] | None = None, Y: Any = None) -> None:
    """Make do with the sample's words, unless a parser has given all of the treebank's."""
    if model.attrs[BY_FORM].table is None:
        learn_words(model, DocBatch(X).forms if X else [])


def learn_words(model: Layer, forms: Sequence[str]) -> None:
    """Fit the table to these distinct words. Call it before the optimizer's first step."""
    vectors = model.attrs[BY_FORM]
    if not vectors.name:
        raise InputError(f"{ARCHITECTURE} needs the name of a pretrained model, or its folder")
    folder = model_folder(vectors.name)
    vectors.table = fit_table(folder, forms, width=vectors.width, max_bytes=vectors.max_bytes)
    model.set_dim("nO", vectors.table.width)


@serialize_attr.register(_Vectors)
def _save(_: Any, vectors: _Vectors, name: str, model: Layer) -> bytes:
    return srsly.msgpack_dumps(vectors.table and vectors.table.to_data())


@deserialize_attr.register(_Vectors)
def _load(vectors: _Vectors, saved: bytes, name: str, model: Layer) -> _Vectors:
    data = unpack(saved)
    vectors.table = SubwordTable(**data) if data else None
    return vectors
