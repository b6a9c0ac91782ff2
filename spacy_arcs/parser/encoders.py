"""Our encoder as a spaCy tok2vec, and any tok2vec as a source of token vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..arrays import Floats, with_end
from ..doc.batch import START, DocBatch
from ..layers.affine import Affine
from ..layers.common import Backprop, Layer
from ..layers.dropout import dropout
from ..layers.encoder import Encoder
from ..layers.type_embed import TypeEmbed, WordTypes

_NAME = "gated_scan_encoder"
# A tok2vec that learns nothing and reads no context may have this attribute: a function that gives
# a row for each of some forms.
BY_FORM = "by_form"


def build_encoder(
    width: int = 128,
    depth: int = 3,
    embed_width: int = 64,
    piece_rows: int = 20_000,
    min_count: int = 1,
    pretrained: Model | None = None,
) -> Model[list[Doc], list[Any]]:
    """Build a tok2vec for any component. Whitespace tokens are skipped, and get zero vectors.

    `pretrained` is another tok2vec, such as static vectors or a transformer. Its output is
    projected and added to the embedding.
    """
    embed = TypeEmbed(width, embed_width=embed_width, piece_rows=piece_rows, min_count=min_count)
    return as_tok2vec(Encoder(embed, depth=depth), pretrained)


def as_tok2vec(encoder: Layer, pretrained: Model | None) -> Layer:
    """Make a tok2vec of a layer that takes the same inputs as an `Encoder`."""
    width = encoder.get_dim("nO")
    layers = [encoder]
    if pretrained:
        layers += [pretrained, Affine(width)]
    attrs = {"dropout_rate": 0.0}
    return Model(_NAME, forward, init=init, layers=layers, dims={"nO": width}, attrs=attrs)


def forward(model: Layer, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Any]:
    if not docs:
        return [], lambda d_vectors: []
    batch = DocBatch(docs)
    X, backprop_tokens = encode_tokens(model, batch, is_train)

    def backprop(d_vectors: list[Any]) -> list[Any]:
        backprop_tokens(_token_rows(model, batch, d_vectors))
        return []

    return doc_arrays(model, batch, X), backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    encoder, *pretrained = model.layers
    encoder.initialize()
    if pretrained:
        tok2vec, projection = pretrained
        projection.set_dim("nI", initialize_tok2vec(tok2vec, X))
        projection.initialize()


def initialize_tok2vec(tok2vec: Layer, docs: list[Doc]) -> int:
    """Initialize it and return its width, which a transformer shows only in its output."""
    tok2vec.initialize(X=docs)
    return tok2vec.maybe_get_dim("nO") or max(array.shape[1] for array in tok2vec.predict(docs))


def reads_only_forms(tok2vec: Layer) -> bool:
    """Say whether a tok2vec is known to read no lexical attribute, such as a norm or a shape."""
    if tok2vec.name != _NAME:
        return BY_FORM in tok2vec.attrs
    return len(tok2vec.layers) == 1 or reads_only_forms(tok2vec.layers[1])


def encode_tokens(tok2vec: Layer, batch: DocBatch, is_train: bool) -> tuple[Floats, Backprop]:
    """Return a row for each token, on the CPU. Our own encoder works on flat arrays throughout."""
    if BY_FORM in tok2vec.attrs:
        return tok2vec.attrs[BY_FORM](batch.forms).take(batch.type_of, axis=0), lambda dX: []
    if tok2vec.name != _NAME:
        return _encode_with_foreign(tok2vec, batch, is_train)
    encoder, *pretrained = tok2vec.layers
    types = WordTypes(batch.forms, batch.type_of, batch.treebank_of if is_train else None)
    breaks = with_end(batch.starts == START)
    if not pretrained:
        return encoder((types, breaks, None), is_train)
    source, projection = pretrained
    if BY_FORM in source.attrs and not is_train:
        X = projection.predict(source.attrs[BY_FORM](batch.forms))
        return encoder((types, breaks, X.take(batch.type_of, axis=0)), is_train)
    X, backprop_source = encode_tokens(source, batch, is_train)
    X, backprop_dropout = dropout(tok2vec, X, is_train)
    X, backprop_projection = projection(X, is_train)
    X, backprop_encoder = encoder((types, breaks, X), is_train)

    def backprop(dX: Floats) -> Any:
        d_projected = backprop_encoder(dX)
        return backprop_source(backprop_dropout(backprop_projection(d_projected)))

    return X, backprop


def _encode_with_foreign(
    tok2vec: Layer, batch: DocBatch, is_train: bool
) -> tuple[Floats, Backprop]:
    """Run any other tok2vec, which takes Docs and gives an array for each."""
    if not is_train:
        return _token_rows(tok2vec, batch, _predict_by_length(tok2vec, batch.docs)), lambda dX: []
    vectors, backprop = tok2vec(batch.docs, is_train)
    X = _token_rows(tok2vec, batch, vectors)
    return X, lambda dX: backprop(doc_arrays(tok2vec, batch, dX))


def doc_arrays(model: Layer, batch: DocBatch, X: Floats) -> list[Any]:
    """Turn a row for each token into an array for each Doc, on the model's device."""
    padded: Any = np.zeros((batch.bounds[-1], X.shape[1]), np.float32)
    padded[batch.positions] = X
    return model.ops.xp.split(model.ops.asarray(padded), batch.bounds[1:-1].tolist())


def _predict_by_length(tok2vec: Layer, docs: Sequence[Doc]) -> list[Any]:
    """Give a transformer Docs of like length together, since it pads each to the longest."""
    if not any(node.shims for node in tok2vec.walk()):
        return tok2vec.predict(docs)
    sizes = [len(doc.text).bit_length() for doc in docs]
    vectors: dict[int, Any] = {}
    for size in set(sizes):
        chosen = [index for index in range(len(docs)) if sizes[index] == size]
        vectors.update(zip(chosen, tok2vec.predict([docs[index] for index in chosen]), strict=True))
    return [vectors[index] for index in range(len(docs))]


def _token_rows(model: Layer, batch: DocBatch, arrays: list[Any]) -> Floats:
    """Turn an array for each Doc into a row for each token."""
    # A transformer gives an empty Doc an array of the wrong width.
    arrays = [model.ops.to_numpy(array) for array in arrays if len(array)] or arrays[:1]
    return np.concatenate(arrays, dtype=np.float32)[batch.positions]
