"""Saving a model's layers by name, in int8 or float16 wherever that loses nothing."""

from collections.abc import Container
from typing import Any

import numpy as np
import srsly

from ..integers.product import round_rows
from . import type_embed
from .common import Layer, param, set_param
from .torch_state import restoring_torch_generators

# The name, dims, attrs, params and shims of each layer, by its path.
SavedLayers = dict[str, dict[str, Any]]


def round_for_saving(model: Layer) -> None:
    """Round the embedding tables to int8 and the other weights to float16, to save space."""
    for node in model.walk():
        for name in node.param_names:
            if not (node.has_param(name) and isinstance(param(node, name), np.ndarray)):
                continue
            if node.name == type_embed.NAME:
                set_param(node, name, _as_floats(_as_bytes(param(node, name))))
            else:
                set_param(node, name, param(node, name).astype(np.float16))


def layer_paths(model: Layer) -> dict[Layer, str]:
    """Give each layer a path, such as "tok2vec/0/2". That of the model itself is "".

    A path begins with the name of one of the model's refs. Further down it counts the sublayers,
    because a tok2vec loses its own refs when spaCy copies it to replace a listener. A layer that
    is used in several places has the first of its paths, breadth first.
    """
    ref_names = {model.get_ref(name): name for name in model.ref_names}
    paths = {model: ""}
    for place, layer in enumerate(model.layers):
        paths.setdefault(layer, ref_names.get(layer, str(place)))
    for node in model.walk():
        for place, layer in enumerate(node.layers):
            paths.setdefault(layer, f"{paths[node]}/{place}")
    return paths


def describe_nodes(message: dict[str, Any]) -> list[dict[str, Any]]:
    """Turn the parallel lists of thinc's `Model.to_dict` into an item for each layer."""
    lists = message["nodes"], message["attrs"], message["params"], message["shims"]
    return [
        {
            "name": node["name"],
            "dims": node["dims"],
            "attrs": attrs,
            "params": params,
            "shims": shims,
        }
        for node, attrs, params, shims in zip(*lists, strict=True)
    ]


def save_layers(model: Layer, without: Container[str] = ()) -> SavedLayers:
    """Describe each layer, apart from those under the refs named in `without`."""
    paths = layer_paths(model)
    saved = {}
    for node, layer in zip(model.walk(), describe_nodes(model.to_dict()), strict=True):
        if _top_name(paths[node]) in without:
            continue
        for name, weights in layer["params"].items():
            if weights is not None:
                layer["params"][name] = _smallest(node.ops.to_numpy(weights))
        saved[paths[node]] = layer
    return saved


def load_layers(model: Layer, saved: SavedLayers, optional: Container[str] = ()) -> None:
    """Load each layer by its path. Raise `ValueError` unless the saved ones fit the model.

    A ref that is named in `optional` may be missing, and its layers are then left as they are.
    """
    paths = layer_paths(model)
    wanted = {
        path
        for path in paths.values()
        if _top_name(path) in saved or _top_name(path) not in optional
    }
    if wanted != set(saved):
        raise ValueError(f"these layers are on one side only: {sorted(wanted ^ set(saved))}")
    message: dict[str, list[Any]] = {"nodes": [], "attrs": [], "params": [], "shims": []}
    for node in model.walk():
        unchanged = {"name": node.name, "dims": {}, "attrs": {}, "params": {}, "shims": []}
        layer: dict[str, Any] = saved.get(paths[node], unchanged)
        params = {
            name: None if weights is None else _as_floats(weights)
            for name, weights in layer["params"].items()
        }
        message["nodes"].append({"name": layer["name"], "dims": layer["dims"], "refs": {}})
        message["attrs"].append(layer["attrs"])
        message["params"].append(params)
        message["shims"].append(layer["shims"])
    with restoring_torch_generators():
        model.from_dict(message)


def unpack(data: bytes) -> Any:
    """Read msgpack. `srsly.msgpack_loads` leaves the garbage collector off if that fails."""
    return srsly.msgpack.loads(data, raw=False)


def _top_name(path: str) -> str:
    return path.partition("/")[0]


def _smallest(weights: Any) -> Any:
    """Choose the smallest form from which `_as_floats` gives back exactly these weights."""
    with np.errstate(all="ignore"):
        forms: list[Any] = [weights.astype("<f2")]
        if weights.ndim == 2 and weights.size:
            forms.insert(0, _as_bytes(weights))
        for form in forms:
            if np.array_equal(_as_floats(form), weights):
                return form
    return weights.astype("<f4")


def _as_bytes(table: Any) -> dict[str, Any]:
    """Round a table to int8 and a float16 scale a row, whose products are exact in float32."""
    integers, scales = round_rows(table, 127)
    return {"integers": integers, "scales": scales.astype("<f2")}


def _as_floats(saved: Any) -> Any:
    if isinstance(saved, dict):
        return saved["integers"] * saved["scales"].astype(np.float32)[:, None]
    return saved.astype(np.float32)
