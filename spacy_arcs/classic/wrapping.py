"""PyTorch modules as thinc layers, saved as plain arrays, and the padding that they need."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import srsly
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, torch2xp, xp2torch
from thinc.util import convert_recursive, is_torch_array, is_xp_array
from torch import Tensor, nn

from ..arrays import Ints
from ..layers.common import CPU, Layer
from ..trees import NONE

_MOST_PADDED_WORDS = 4096

Value = TypeVar("Value")


class Network(nn.Module):
    """A module whose dropout follows the training config's."""

    dropout_rate = 0.0

    def drop(self, X: Tensor) -> Tensor:
        return nn.functional.dropout(X, self.dropout_rate, self.training)


@dataclass
class Given(Generic[Value]):
    """An input that the wrapper is to leave as it is."""

    value: Value


def choice_loss(scores: Tensor, valid: Tensor, right: Tensor, smoothing: float) -> Tensor:
    """Sums minus the log of the probability on each row's right choices, among its valid ones."""
    log_probs = scores.masked_fill(~valid, -torch.inf).log_softmax(1).masked_fill(~valid, 0)
    chosen = log_probs.masked_fill(~right, -torch.inf).logsumexp(1)
    even = log_probs.sum(1) / valid.sum(1)
    return -((1 - smoothing) * chosen + smoothing * even).sum()


def wrap(network: Network) -> Layer:
    """The layer passes its inputs on, with the arrays among them as tensors."""
    shim = PyTorchWrapper_v3(
        network,
        convert_outputs=_convert_outputs,
        device=torch.device("cpu"),
        serialize_model=_to_bytes,
        deserialize_model=_from_bytes,
    )
    return Model("network", _forward, layers=[shim], attrs={"dropout_rate": 0.0}, ops=CPU)


def unwrap(layer: Layer) -> Any:
    """The layer's network, ready to predict."""
    return layer.layers[0].shims[0]._model.eval()


def _forward(model: Layer, inputs: Any, is_train: bool) -> tuple[Any, Any]:
    for module in unwrap(model).modules():
        module.dropout_rate = model.attrs["dropout_rate"]
    return model.layers[0](inputs, is_train)


def _convert_outputs(model: Layer, pair: tuple[Any, Any], is_train: bool) -> tuple[Any, Any]:
    """thinc's own way takes one tensor only, and not a tuple."""

    def convert_gradients(dY: Any) -> ArgsKwargs:
        return ArgsKwargs(
            (pair[1],), {"grad_tensors": convert_recursive(is_xp_array, xp2torch, dY)}
        )

    return convert_recursive(is_torch_array, torch2xp, pair[1]), convert_gradients


def _to_bytes(network: nn.Module) -> bytes:
    """thinc's own way is a pickle."""
    return srsly.msgpack_dumps({name: x.numpy() for name, x in network.state_dict().items()})


def _from_bytes(network: nn.Module, data: bytes, device: torch.device) -> nn.Module:
    network.load_state_dict(
        {name: torch.tensor(x) for name, x in srsly.msgpack_loads(data).items()}
    )
    return network


class Group(NamedTuple):
    """Sentences of like length, longest first."""

    sentences: Ints
    lengths: Ints
    words: Ints  # (sentences, longest), padded with NONE

    @classmethod
    def of(cls, sentences: Ints, firsts: Ints, lengths: Ints) -> "Group":
        columns = np.arange(lengths.max())
        return cls(
            sentences,
            lengths,
            np.where(columns < lengths[:, None], firsts[:, None] + columns, NONE),
        )

    def pad(self, X: Tensor) -> Tensor:
        return X[torch.from_numpy(self.words.clip(0))]


def group_by_length(bounds: Ints) -> Iterator[Group]:
    lengths = np.diff(bounds)
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        some = order[: max(1, _MOST_PADDED_WORDS // longest)]
        some = some[5 * lengths[some] + 20 >= 2 * longest]
        yield Group.of(some, bounds[some], lengths[some])
        order = order[len(some) :]


def run_lstm(lstm: nn.Module, X: Tensor, groups: list[Group], *, backwards: bool) -> Tensor:
    """From a row for each word to its state, within its sentence."""
    states, rows = [], []
    for group in groups:
        is_word = group.words != NONE
        # Either way the padding comes last, where it reaches no word.
        words = (
            2 * group.words[:, :1] + group.lengths[:, None] - 1 - group.words
            if backwards
            else group.words
        )
        states.append(lstm(X[torch.from_numpy(words * is_word)])[0][torch.from_numpy(is_word)])
        rows.append(words[is_word])
    return torch.cat(states)[torch.from_numpy(np.concatenate(rows).argsort())]
