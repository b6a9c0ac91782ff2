"""The vocabulary's static vectors, as a tok2vec with no weights of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..doc.batch import DocBatch
from ..errors import InputError
from ..layers.common import CPU, Layer
from .encoders import doc_arrays


def build_static_vectors() -> Model[list[Doc], list[Any]]:
    """Build the layer. Unlike spaCy's, it falls back on lower case, and evens out the lengths."""
    return Model("static_vectors", forward, init=init, dims={"nO": None}, ops=CPU)


def forward(model: Layer, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Any]:
    batch = DocBatch(docs)
    vectors = docs[0].vocab.vectors
    width = model.get_dim("nO")
    if vectors.shape[1] != width:
        raise InputError(
            f"this parser needs the static vectors, of width {width}, that it was trained with. "
            "Where it is sourced, copy them too: nlp.vocab.vectors = source.vocab.vectors"
        )
    if vectors.mode == "floret":
        X = CPU.to_numpy(vectors.get_batch(batch.forms))
    else:
        rows = vectors.find(keys=batch.forms)
        rows = np.where(rows >= 0, rows, vectors.find(keys=[form.lower() for form in batch.forms]))
        X = CPU.to_numpy(vectors.data[rows])
        X[rows < 0] = 0
    X = X / np.sqrt((X * X).mean(axis=1, keepdims=True) + np.float32(1e-12))
    return doc_arrays(model, batch, X[batch.type_of]), lambda d_vectors: []


def init(model: Layer, X: list[Doc], Y: Any = None) -> None:
    if not X[0].vocab.vectors.size:
        raise InputError("the encoder asks for static vectors, but [initialize] vectors is not set")
    model.set_dim("nO", X[0].vocab.vectors.shape[1])
