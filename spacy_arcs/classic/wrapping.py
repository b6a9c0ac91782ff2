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
    """A network's dropout follows the training config's."""

    dropout_rate = 0.0

    def drop(self, X: Tensor) -> Tensor:
        return nn.functional.dropout(X, self.dropout_rate, self.training)


@dataclass
class Given(Generic[Value]):
    """The wrapper passes an input of this type on as it is."""

    value: Value


def choice_loss(scores: Tensor, valid: Tensor, right: Tensor, smoothing: float) -> Tensor:
    """Sum minus the log of the probability on each row's right choices, among its valid ones."""
    log_probs = scores.masked_fill(~valid, -torch.inf).log_softmax(1).masked_fill(~valid, 0)
    chosen = log_probs.masked_fill(~right, -torch.inf).logsumexp(1)
    even = log_probs.sum(1) / valid.sum(1)
    return -((1 - smoothing) * chosen + smoothing * even).sum()


def wrap(network: Network) -> Layer:
    """Make a layer that passes its inputs to the network, with arrays turned into tensors."""
    shim = PyTorchWrapper_v3(
        network,
        convert_outputs=_convert_outputs,
        device=torch.device("cpu"),
        serialize_model=_to_bytes,
        deserialize_model=_from_bytes,
    )
    return Model("network", _forward, layers=[shim], attrs={"dropout_rate": 0.0}, ops=CPU)


def unwrap(layer: Layer) -> Any:
    """Return the layer's network, ready to predict."""
    return layer.layers[0].shims[0]._model.eval()


def _forward(model: Layer, inputs: Any, is_train: bool) -> tuple[Any, Any]:
    for module in unwrap(model).modules():
        module.dropout_rate = model.attrs["dropout_rate"]
    return model.layers[0](inputs, is_train)


def _convert_outputs(model: Layer, pair: tuple[Any, Any], is_train: bool) -> tuple[Any, Any]:
    """Convert a tuple of outputs too, where thinc's own function takes one tensor only."""
    _, outputs = pair

    def convert_gradients(dY: Any) -> ArgsKwargs:
        gradients = convert_recursive(is_xp_array, xp2torch, dY)
        return ArgsKwargs((outputs,), {"grad_tensors": gradients})

    return convert_recursive(is_torch_array, torch2xp, outputs), convert_gradients


def _to_bytes(network: nn.Module) -> bytes:
    """Save the weights as plain arrays, where thinc would pickle them."""
    return srsly.msgpack_dumps({name: x.numpy() for name, x in network.state_dict().items()})


def _from_bytes(network: nn.Module, data: bytes, device: torch.device) -> nn.Module:
    network.load_state_dict(
        {name: torch.tensor(x) for name, x in srsly.msgpack_loads(data).items()}
    )
    return network


class Group(NamedTuple):
    """A group holds sentences of like length, longest first."""

    sentences: Ints
    lengths: Ints
    words: Ints  # (sentences, longest), padded with NONE

    @classmethod
    def of(cls, sentences: Ints, firsts: Ints, lengths: Ints) -> "Group":
        columns = np.arange(lengths.max())
        words = np.where(columns < lengths[:, None], firsts[:, None] + columns, NONE)
        return cls(sentences, lengths, words)

    def pad(self, X: Tensor) -> Tensor:
        return X[torch.from_numpy(self.words.clip(0))]


def group_by_length(bounds: Ints) -> Iterator[Group]:
    """Group the sentences so that little of each group is padding."""
    lengths = np.diff(bounds)
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        some = order[: max(1, _MOST_PADDED_WORDS // longest)]
        # A sentence joins if it is about two fifths as long as the longest, or more.
        some = some[5 * lengths[some] + 20 >= 2 * longest]
        yield Group.of(some, bounds[some], lengths[some])
        order = order[len(some) :]


def run_lstm(lstm: nn.Module, X: Tensor, groups: list[Group], *, backwards: bool) -> Tensor:
    """Run an LSTM over each sentence, and return its state at each word, in the words' order."""
    states, rows = [], []
    for group in groups:
        is_word = group.words != NONE
        words = group.words
        if backwards:  # The padding still comes last, where it reaches no word.
            firsts = words[:, :1]
            lasts = firsts + group.lengths[:, None] - 1
            words = lasts - (words - firsts)
        outputs, _ = lstm(X[torch.from_numpy(np.where(is_word, words, 0))])
        states.append(outputs[torch.from_numpy(is_word)])
        rows.append(words[is_word])
    return torch.cat(states)[torch.from_numpy(np.concatenate(rows).argsort())]
