"""The classic parsers' registered architectures.

spaCy may import this module where there is no torch, so each builder imports its own network.
"""

from importlib.util import find_spec
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model

from ..errors import InputError
from ..layers.encoder import Encoder
from ..layers.move_scorer import MoveScorer
from ..layers.pair_features import PairFeatures
from ..layers.torch_state import restoring_torch_generators
from ..layers.type_embed import TypeEmbed
from ..parser.arc_model import ArcModel
from ..parser.architectures import assemble
from ..parser.encoders import as_tok2vec

Tok2Vec = Model[list[Doc], list[Any]]

_EMBED_WIDTH, _PIECE_ROWS = 48, 20_000
_LABEL_WIDTH = 96


@restoring_torch_generators()
def build_chen_manning(tok2vec: Tok2Vec, width: int = 48, hidden_width: int = 256) -> Model:
    _require_torch()
    from .chen_manning import ChenManning
    from .stepper_model import assemble_stepper

    return assemble_stepper(tok2vec, ChenManning(width, hidden_width), _embedding(width))


@restoring_torch_generators()
def build_stack_lstm(tok2vec: Tok2Vec, width: int = 96, hidden_width: int = 128) -> Model:
    _require_torch()
    from .stack_lstm import StackLSTM
    from .stepper_model import assemble_stepper

    return assemble_stepper(tok2vec, StackLSTM(width, hidden_width), _embedding(width))


@restoring_torch_generators()
def build_stack_transformer(tok2vec: Tok2Vec, depth: int = 2, n_heads: int = 4) -> Model:
    _require_torch()
    from .stack_transformer import StackTransformer
    from .stepper_model import assemble_stepper

    return assemble_stepper(tok2vec, StackTransformer(_width(tok2vec), depth, n_heads), None)


@restoring_torch_generators()
def build_kiperwasser_goldberg(tok2vec: Tok2Vec, hidden_width: int = 100) -> Model:
    """Build a parser that sees arc-hybrid's first four slots: s0, s1, s2 and b0."""
    layers = {"moves": MoveScorer(hidden_width, 4), "arcs": PairFeatures(_LABEL_WIDTH)}
    return assemble(tok2vec, layers, ArcModel, _LABEL_WIDTH)


@restoring_torch_generators()
def build_stack_pointer(tok2vec: Tok2Vec, hidden_width: int = 192) -> Model:
    _require_torch()
    from .head_selection import assemble_selector
    from .stack_pointer import StackPointer

    return assemble_selector(tok2vec, StackPointer(_width(tok2vec), hidden_width), _LABEL_WIDTH)


@restoring_torch_generators()
def build_biaffine(tok2vec: Tok2Vec, hidden_width: int = 192) -> Model:
    _require_torch()
    from .biaffine import GraphParser
    from .head_selection import assemble_selector

    return assemble_selector(tok2vec, GraphParser(_width(tok2vec), hidden_width), _LABEL_WIDTH)


@restoring_torch_generators()
def build_bilstm_encoder(width: int = 256, depth: int = 2, input_width: int = 96) -> Tok2Vec:
    """Build a BiLSTM tok2vec, whose `width` counts both directions."""
    _require_torch()
    from .bilstm import BiLSTMEncoder

    return as_tok2vec(BiLSTMEncoder(Encoder(_embedding(input_width), depth=0), width, depth), None)


def _embedding(width: int) -> Model:
    return TypeEmbed(width, embed_width=_EMBED_WIDTH, piece_rows=_PIECE_ROWS, min_count=1)


def _width(tok2vec: Tok2Vec) -> int:
    if not tok2vec.has_dim("nO"):
        raise InputError("this architecture needs a tok2vec whose config states its width")
    return tok2vec.get_dim("nO")


def _require_torch() -> None:
    if find_spec("torch") is None:
        raise InputError('the classic parsers need an extra: run pip install ".[torch]" in a clone')
