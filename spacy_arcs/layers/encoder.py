"""The encoder: the type embedding, then a stack of gated scans."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Bools, Floats, Ints, pack
from .common import CPU, Backprop, Layer
from .gated_scan import GatedScan
from .normalize import normalize
from .type_embed import WordTypes

# At inference, a longer stretch with no known sentence start is read in windows, each with this
# much context on either side. That bounds memory.
WINDOW = 2048
_CONTEXT = 128
# Shorter stretches are encoded about this many words at a time, which fit in the CPU's cache.
_RUN = 1024


def Encoder(embed: Layer, *, depth: int) -> Layer:
    """Map (WordTypes, breaks, extra) to (words, width), with `breaks` as in `convolve`.

    `extra` is None, or (words, width) to add to the embedding; the backward pass returns its
    gradient.
    """
    width = embed.get_dim("nO")
    layers = [embed, *(GatedScan(width) for _ in range(depth))]
    return Model("encoder", forward, init=init, layers=layers, dims={"nO": width}, ops=CPU)


def forward(
    model: Layer, inputs: tuple[WordTypes, Bools, Floats | None], is_train: bool
) -> tuple[Floats, Backprop]:
    types, breaks, extra = inputs
    embed, *scans = model.layers
    X, backprop_embed = embed(types, is_train)
    if extra is not None:
        X += extra
    if not is_train and len(X) > _RUN:
        _encode_in_windows(scans, X, breaks)
        return X, backprop_embed
    Y, backprop_scans = _encode(scans, X, breaks, is_train)

    def backprop(dY: Floats) -> Floats:
        dX = backprop_scans(dY)
        backprop_embed(dX)
        return dX

    return Y, backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize()


def in_windows(indices: Ints) -> Iterator[Ints]:
    """Yield the indices a window at a time, which bounds a layer's memory on a long Doc."""
    for first in range(0, len(indices), WINDOW):
        yield indices[first : first + WINDOW]


def _encode(
    scans: list[Layer], X: Floats, breaks: Bools, is_train: bool
) -> tuple[Floats, Backprop]:
    callbacks = []
    for scan in scans:
        X, callback = scan((X, breaks), is_train)
        callbacks.append(callback)
    Y, backprop_normalize = normalize(X)

    def backprop(dY: Floats) -> Floats:
        dX = backprop_normalize(dY)
        for callback in reversed(callbacks):
            dX = callback(dX)
        return dX

    return Y, backprop


def _encode_in_windows(scans: list[Layer], X: Floats, breaks: Bools) -> None:
    """Encode `X` in place. Windows count from their stretch's start, whatever the batch."""
    bounds = breaks.nonzero()[0]
    for first, last in pack(bounds, _RUN):
        begin, end = bounds[first], bounds[last]
        context = X[:0]
        for start in range(begin, end, WINDOW):
            stop = min(start + WINDOW, end)
            window = np.concatenate([context, X[start : min(stop + _CONTEXT, end)]])
            skip = len(context)
            window_breaks = breaks[start - skip : start - skip + len(window) + 1].copy()
            window_breaks[[0, -1]] = True
            # The next window needs these rows as they are before they are encoded.
            context = X[start:stop][-_CONTEXT:].copy()
            encoded, _ = _encode(scans, window, window_breaks, is_train=False)
            X[start:stop] = encoded[skip : skip + stop - start]
