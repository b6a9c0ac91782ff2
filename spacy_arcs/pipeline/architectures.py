"""The registered architectures, which join the layers of `model` to Docs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..model.affine import Affine
from ..model.arc_features import ArcFeatures
from ..model.common import Backprop, Layer
from ..model.dropout import dropout
from ..model.encoder import Encoder
from ..model.move_scorer import MoveScorer
from ..model.type_embed import TypeEmbed, WordTypes
from ..model.word_vectors import WordVectors
from ..trees import Floats
from .batch import START, DocBatch
from .labels import TASKS

_ENCODER = "gated_scan_encoder"


def build_encoder(
    width: int = 128,
    depth: int = 3,
    embed_width: int = 64,
    piece_rows: int = 20_000,
    min_count: int = 1,
) -> Model[list[Doc], list[Any]]:
    """A tok2vec for any component. Whitespace tokens are skipped, and get zero vectors."""
    embed = TypeEmbed(width, embed_width=embed_width, piece_rows=piece_rows, min_count=min_count)
    layers = [Encoder(embed, depth=depth)]
    return Model(_ENCODER, _encode_docs, init=_init_encoder, layers=layers, dims={"nO": width})


def build_parser_model(
    tok2vec: Model[list[Doc], list[Any]], hidden_width: int = 64, label_width: int = 64
) -> Model[Any, Any]:
    """The parser's layers. Calling the model maps a `DocBatch` to a vector for each token.

    Search lies between the other layers, so `predict` and `learn` call those by their refs.
    """
    refs = {
        "tok2vec": tok2vec,
        "starts": Affine(2),
        "words": WordVectors(),
        "moves": MoveScorer(hidden_width),
        "arcs": ArcFeatures(label_width),
        **{task: Affine() for task in TASKS},
    }
    return Model(
        "arc_parser",
        _encode_tokens,
        init=_init_parser,
        layers=list(refs.values()),
        refs=refs,  # type: ignore[arg-type]
        attrs={"dropout_rate": 0.0},
    )


def _encode_docs(model: Layer, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Any]:
    if not docs:
        return [], lambda d_vectors: []
    batch = DocBatch(docs)
    X, backprop_encoder = _run_encoder(model, batch, is_train)

    def backprop(d_vectors: list[Any]) -> list[Any]:
        backprop_encoder(_token_rows(model, batch, d_vectors))
        return []

    return _doc_arrays(model, batch, X), backprop


def _encode_tokens(model: Layer, batch: DocBatch, is_train: bool) -> tuple[Floats, Backprop]:
    tok2vec = model.get_ref("tok2vec")
    if tok2vec.name == _ENCODER:
        X, backprop_tok2vec = _run_encoder(tok2vec, batch, is_train)
    else:
        vectors, backprop_docs = tok2vec(batch.docs, is_train)
        X = _token_rows(tok2vec, batch, vectors)

        def backprop_tok2vec(dX: Floats, /) -> Any:
            return backprop_docs(_doc_arrays(tok2vec, batch, dX))

    Y, backprop_dropout = dropout(model, X, is_train)
    return Y, lambda dY: backprop_tok2vec(backprop_dropout(dY))


def _run_encoder(model: Layer, batch: DocBatch, is_train: bool) -> tuple[Floats, Backprop]:
    types = WordTypes(batch.forms, batch.shapes, batch.type_of)
    return model.layers[0]((types, np.concatenate([batch.starts == START, [True]])), is_train)


def _token_rows(model: Layer, batch: DocBatch, arrays: list[Any]) -> Floats:
    """From one array for each Doc, on any device, to a row for each token, on the CPU."""
    # A transformer gives an empty Doc an array of the wrong width.
    arrays = [model.ops.to_numpy(array) for array in arrays if len(array)] or arrays[:1]
    return np.concatenate(arrays, dtype=np.float32)[batch.positions]


def _doc_arrays(model: Layer, batch: DocBatch, X: Floats) -> list[Any]:
    """The inverse of `_token_rows`."""
    padded = np.zeros((batch.bounds[-1], X.shape[1]), np.float32)
    padded[batch.positions] = X
    return model.ops.xp.split(model.ops.asarray(padded), batch.bounds[1:-1].tolist())  # type: ignore[arg-type]


def _init_encoder(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()


def _init_parser(model: Layer, X: list[Doc], Y: Any = None) -> None:
    """The output layers start with no units: the component adds one for each label."""
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=X)
    width = tok2vec.maybe_get_dim("nO") or max(array.shape[1] for array in tok2vec.predict(X))
    for name in "starts", "words", "moves", "arcs":
        model.get_ref(name).set_dim("nI", width)
        model.get_ref(name).initialize()
    for task in TASKS:
        n_inputs = model.get_ref("arcs").get_dim("nO") if task == "deprel" else width
        model.replace_node(model.get_ref(task), Affine(0, n_inputs).initialize())
