"""The parser's registered architecture."""

from typing import Any

from spacy.tokens import Doc
from thinc.api import Model

from ..arrays import Floats
from ..doc.batch import UNKNOWN_SPACING, DocBatch
from ..layers.affine import Affine
from ..layers.common import Backprop, Layer
from ..layers.dropout import dropout
from ..layers.move_scorer import MoveScorer
from ..layers.pair_features import PairFeatures
from ..layers.word_vectors import WordVectors
from .arc_model import ArcModel
from .encoders import encode_tokens, initialize_tok2vec
from .inventory import TASKS

_GAP_WIDTH = 32


def build_parser_model(
    tok2vec: Model[list[Doc], list[Any]], hidden_width: int = 64, label_width: int = 64
) -> Model[Any, Any]:
    layers = {"moves": MoveScorer(hidden_width), "arcs": PairFeatures(label_width)}
    return assemble(tok2vec, layers, ArcModel, label_width)


def assemble(
    tok2vec: Layer, layers: dict[str, Layer], arc_model: type[ArcModel], label_width: int
) -> Layer:
    """The parser's layers. Calling the model maps a `DocBatch` to a vector for each token.

    Search lies between the other layers, so `predict` and `learn` call those by their refs.
    `layers` are those of `arc_model`, whose arcs have `label_width` features.
    """
    refs = {
        "tok2vec": tok2vec,
        "gaps": PairFeatures(_GAP_WIDTH, UNKNOWN_SPACING + 1),
        "starts": Affine(2, _GAP_WIDTH),
        "words": WordVectors(),
        **layers,
        **{task: Affine() for task in TASKS},
    }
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
    """The output layers start with no units: the component adds one for each label."""
    width = initialize_tok2vec(model.get_ref("tok2vec"), X)
    model.get_ref("starts").initialize()
    for name in (name for name in model.ref_names if name not in ("tok2vec", "starts", *TASKS)):
        if "nI" in model.get_ref(name).dim_names:
            model.get_ref(name).set_dim("nI", width)
        model.get_ref(name).initialize()
    for task in TASKS:
        n_inputs = model.attrs["label_width"] if task == "deprel" else width
        model.replace_node(model.get_ref(task), Affine(0, n_inputs).initialize())
