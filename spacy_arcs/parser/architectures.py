"""The parser's registered architecture."""

from typing import Any

from spacy.tokens import Doc
from thinc.api import Model

from ..arrays import Floats
from ..doc.batch import DocBatch
from ..layers.affine import Affine
from ..layers.common import Backprop, Layer
from ..layers.dropout import dropout
from ..layers.move_scorer import MoveScorer
from ..layers.pair_features import PairFeatures
from ..layers.word_vectors import WordVectors
from .arc_model import ArcModel
from .encoders import encode_tokens, initialize_tok2vec
from .heads import HEADS


def build_parser_model(
    tok2vec: Model[list[Doc], list[Any]], hidden_width: int = 64, label_width: int = 64
) -> Model[Any, Any]:
    layers = {"moves": MoveScorer(hidden_width), "arcs": PairFeatures(label_width)}
    return assemble(tok2vec, layers, ArcModel, label_width)


def assemble(
    tok2vec: Layer, layers: dict[str, Layer], arc_model: type[ArcModel], label_width: int
) -> Layer:
    """Put the parser's layers together. Calling the model gives a vector for each token.

    Search lies between the other layers, so `predict` and `learn` call those by their refs.
    `layers` are those of `arc_model`, whose arcs have `label_width` features.
    """
    refs = {"tok2vec": tok2vec, "words": WordVectors(), **layers, "deprel": Affine()}
    for kind in HEADS:
        its_layers = kind.build_layers()
        if taken := sorted(its_layers.keys() & refs.keys()):
            raise ValueError(f"the head {kind.name!r} has layers whose names are taken: {taken}")
        refs |= its_layers
    return Model(
        "arc_parser",
        forward,
        init=init,
        layers=list(refs.values()),
        refs=refs,  # type: ignore[arg-type]
        attrs={"dropout_rate": 0.0, "arc_model": arc_model, "label_width": label_width},
    )


def forward(model: Layer, batch: DocBatch, is_train: bool) -> tuple[Floats, Backprop]:
    X, backprop_tok2vec = encode_tokens(model.get_ref("tok2vec"), batch, is_train)
    Y, backprop_dropout = dropout(model, X, is_train)
    return Y, lambda dY: backprop_tok2vec(backprop_dropout(dY))


def init(model: Layer, X: list[Doc], Y: Any = None) -> None:
    """Draw new weights. A layer that has labels gets none until the component knows those."""
    width = initialize_tok2vec(model.get_ref("tok2vec"), X)
    model.get_ref("words").set_dim("nI", width)
    reset_output_layers(model)
    for kind in HEADS:
        head = kind()
        if not head.is_idle:
            head.initialize_layers(model)
    others = {"tok2vec", "deprel", *head_layers()}
    for name in model.ref_names:
        if name not in others:
            layer = model.get_ref(name)
            if "nI" in layer.dim_names:
                layer.set_dim("nI", width)
            layer.initialize()


def head_layers() -> dict[str, Layer]:
    """Build the layers of all the heads, with no weights."""
    layers: dict[str, Layer] = {}
    for kind in HEADS:
        layers |= kind.build_layers()
    return layers


def reset_output_layers(model: Layer) -> None:
    """Replace the relations' layer and the heads' layers with ones that have no weights."""
    layers = {"deprel": Affine(None, model.attrs["label_width"]), **head_layers()}
    for name, layer in layers.items():
        model.replace_node(model.get_ref(name), layer)
