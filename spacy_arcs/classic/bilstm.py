"""A bidirectional LSTM in place of the gated scans."""

from typing import Any

import torch
from thinc.api import Model
from torch import Tensor, nn

from ..arrays import Floats, Ints
from ..errors import InputError
from ..layers.common import CPU, Backprop, Layer
from .wrapping import Given, Network, group_by_length, run_lstm, wrap


class BiLSTM(Network):
    def __init__(self, input_width: int, width: int, depth: int) -> None:
        super().__init__()
        # Each level has two layers: one runs forwards, and the next backwards.
        self.layers = nn.ModuleList()
        for level in range(depth):
            size = input_width if level == 0 else width
            self.layers.append(nn.LSTM(size, width // 2, batch_first=True))
            self.layers.append(nn.LSTM(size, width // 2, batch_first=True))

    def forward(self, X: Tensor, bounds: Given[Ints]) -> Tensor:
        groups = list(group_by_length(bounds.value))
        for index in range(0, len(self.layers), 2):
            if index > 0:
                X = self.drop(X)
            forwards = run_lstm(self.layers[index], X, groups, backwards=False)
            backwards = run_lstm(self.layers[index + 1], X, groups, backwards=True)
            X = torch.cat([forwards, backwards], 1)
        return nn.functional.layer_norm(X, X.shape[1:])


def BiLSTMEncoder(embedding: Layer, width: int, depth: int) -> Layer:
    """Put a BiLSTM over an `Encoder` that has no depth. It takes and returns what that does."""
    if width < 2 or width % 2 or depth < 1:
        raise InputError(f"a BiLSTM needs an even width and a depth, not {width} and {depth}")
    layers = [embedding, wrap(BiLSTM(embedding.get_dim("nO"), width, depth))]
    return Model("bilstm", forward, init=init, layers=layers, dims={"nO": width}, ops=CPU)


def forward(model: Layer, inputs: tuple[Any, ...], is_train: bool) -> tuple[Floats, Backprop]:
    embedding, lstm = model.layers
    X, backprop_embedding = embedding(inputs, is_train)
    Y, backprop_lstm = lstm((X, Given(inputs[1].nonzero()[0])), is_train)
    return Y, lambda dY: backprop_embedding(backprop_lstm(dY)[0])


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()
