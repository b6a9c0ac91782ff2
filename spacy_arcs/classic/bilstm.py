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
        inputs = [input_width] + [width] * (depth - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, width // 2, batch_first=True) for size in inputs for _ in range(2)
        )

    def forward(self, X: Tensor, bounds: Given[Ints]) -> Tensor:
        groups = list(group_by_length(bounds.value))
        for index in range(0, len(self.layers), 2):
            X = self.drop(X) if index else X
            sides = [run_lstm(self.layers[index + i], X, groups, backwards=i == 1) for i in (0, 1)]
            X = torch.cat(sides, 1)
        return nn.functional.layer_norm(X, X.shape[1:])


def BiLSTMEncoder(embedding: Layer, width: int, depth: int) -> Layer:
    """As `Encoder`, over one that has no depth."""
    if width < 2 or width % 2 or depth < 1:
        raise InputError(f"a BiLSTM needs an even width and a depth, not {width} and {depth}")
    layers = [embedding, wrap(BiLSTM(embedding.get_dim("nO"), width, depth))]
    return Model("bilstm", forward, init=init, layers=layers, dims={"nO": width}, ops=CPU)


def forward(model: Layer, inputs: tuple[Any, ...], is_train: bool) -> tuple[Floats, Backprop]:
    X, backprop_embedding = model.layers[0](inputs, is_train)
    Y, backprop_lstm = model.layers[1]((X, Given(inputs[1].nonzero()[0])), is_train)
    return Y, lambda dY: backprop_embedding(backprop_lstm(dY)[0])


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()
