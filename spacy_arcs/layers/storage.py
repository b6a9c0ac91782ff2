"""Saving a model in half precision wherever that loses nothing."""

from typing import Any

import numpy as np
import srsly

from .common import Layer, param, set_param
from .torch_state import restoring_torch_generators


def round_to_half(model: Layer) -> None:
    """Round the weights to float16, so that they are saved in half the space."""
    for node in model.walk():
        for name in node.param_names:
            if node.has_param(name) and isinstance(param(node, name), np.ndarray):
                set_param(node, name, param(node, name).astype(np.float16))


def model_to_bytes(model: Layer) -> bytes:
    message = model.to_dict()
    for node, params in zip(model.walk(), message["params"], strict=True):
        for name, weights in params.items():
            if weights is not None:
                params[name] = _smallest(node.ops.to_numpy(weights))
    return srsly.msgpack_dumps(message)


def model_from_bytes(model: Layer, data: bytes) -> None:
    message = unpack(data)
    for params in message["params"]:
        for name, weights in params.items():
            if weights is not None:
                params[name] = weights.astype(np.float32)
    with restoring_torch_generators():
        model.from_dict(message)


def unpack(data: bytes) -> Any:
    """Read msgpack. `srsly.msgpack_loads` leaves the garbage collector off if that fails."""
    return srsly.msgpack.loads(data, raw=False)


def _smallest(weights: Any) -> Any:
    with np.errstate(over="ignore"):
        half = weights.astype("<f2")
    return half if np.array_equal(half, weights) else weights.astype("<f4")
