"""The parts of a saved parser, and the checks that refuse damaged ones."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import srsly

from ..errors import InputError, check_format, refusing_damage
from ..layers.affine import Affine
from ..layers.common import Layer
from ..layers.storage import model_from_bytes, model_to_bytes, unpack
from ..transitions.systems import System
from .inventory import TASKS, Inventory

MODEL_FORMAT = 2
PARTS = ("cfg", "inventory", "model")


def write_parts(
    cfg: dict[str, Any], inventory: Inventory, model: Layer, exclude: Sequence[str]
) -> dict[str, bytes]:
    """Return the bytes of each part. Those of `cfg` hold the others' checksums."""
    parts = {}
    if "inventory" not in exclude:
        parts["inventory"] = srsly.msgpack_dumps(inventory.to_data())
    if "model" not in exclude:
        parts["model"] = model_to_bytes(model)
    if "cfg" not in exclude:
        checksums = {name: zlib.crc32(data) for name, data in parts.items()}
        parts["cfg"] = srsly.json_dumps({**cfg, "checksums": checksums}).encode()
    return parts


class Loaded(NamedTuple):
    cfg: dict[str, Any]
    inventory: Inventory | None  # None if it was excluded


def read_parts(parts: Mapping[str, bytes], model: Layer, describe: Callable[[str], str]) -> Loaded:
    """Check the parts, and load any weights into `model`. `describe` names a part in a message."""
    cfg: Any = {"format": MODEL_FORMAT}
    if "cfg" in parts:
        with refusing_damage(describe("cfg")):
            cfg = srsly.json_loads(parts["cfg"])
            check_format("this model", cfg["format"], MODEL_FORMAT)
            System(cfg["system"], cfg["swap"])
            checksums = dict(cfg.pop("checksums")) if cfg["format"] > 1 else {}
        for name, data in parts.items():
            if name in checksums and checksums[name] != zlib.crc32(data):
                raise InputError(
                    f"{describe(name)} is damaged, or belongs to another model: its checksum is "
                    "not the one that was saved"
                )
    inventory = None
    if "inventory" in parts:
        with refusing_damage(describe("inventory")):
            inventory = Inventory.from_data(unpack(parts["inventory"]))
            if cfg["format"] == 1:
                inventory.clean()
    if "model" in parts:
        for task in TASKS:  # the saved model may have other numbers of labels
            model.replace_node(model.get_ref(task), Affine())
        with refusing_damage(describe("model"), "is damaged, or does not fit the config"):
            model_from_bytes(model, parts["model"])
        if inventory and cfg["format"] == 1:
            _check_fit(inventory, model, describe)
    return Loaded({**cfg, "format": MODEL_FORMAT}, inventory)


def _check_fit(inventory: Inventory, model: Layer, describe: Callable[[str], str]) -> None:
    """Format 1 has no checksums, and this is all that can be known of it."""
    for task in TASKS:
        layer, n_labels = model.get_ref(task), len(inventory.sets[task])
        if layer.has_param("W") and (n_units := layer.get_dim("nO")) != n_labels:
            raise InputError(
                f"{describe('inventory')} belongs to another model: it has {n_labels} {task} "
                f"labels, and the weights have {n_units}"
            )
