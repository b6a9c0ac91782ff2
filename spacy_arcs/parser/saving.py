"""The parts of a saved parser, and the checks that refuse damaged ones.

`cfg` is JSON: the format, the transition system and the other parts' checksums. The others are
msgpack: `inventory` holds the relations, each head's data by its name and the calibrator, and
`model` holds each layer by its path. An idle head is in neither.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import srsly

from ..errors import InputError, check_format, refusing_damage
from ..layers.common import Layer
from ..layers.storage import load_layers, save_layers, unpack
from ..transitions.systems import System
from . import format_1
from .architectures import head_layers, reset_output_layers
from .inventory import Inventory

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
        idle = [head for head in inventory.heads.values() if head.is_idle]
        unused = [name for head in idle for name in head.layer_names]
        parts["model"] = srsly.msgpack_dumps(save_layers(model, without=unused))
    if "cfg" not in exclude:
        checksums = {name: zlib.crc32(data) for name, data in parts.items()}
        parts["cfg"] = srsly.json_dumps({**cfg, "checksums": checksums}).encode()
    return parts


class Loaded(NamedTuple):
    cfg: dict[str, Any]
    inventory: Inventory | None  # None if it was excluded


def read_parts(parts: Mapping[str, bytes], model: Layer, describe: Callable[[str], str]) -> Loaded:
    """Check the parts, and load any weights into `model`. `describe` names a part in a message."""
    cfg = _read_cfg(parts, describe) if "cfg" in parts else {"format": MODEL_FORMAT}
    inventory = None
    if "inventory" in parts:
        with refusing_damage(describe("inventory")):
            data = unpack(parts["inventory"])
            if "labels" in data:  # this tells format 1 even if `cfg` is excluded
                inventory = format_1.migrate_inventory(data)
            else:
                inventory = Inventory.from_data(data)
    if "model" in parts:
        reset_output_layers(model)  # the saved model may have other heads, and other labels
        with refusing_damage(describe("model"), "is damaged, or does not fit the config"):
            saved = unpack(parts["model"])
            if "" not in saved:  # format 2 has the model itself under this path
                saved = format_1.migrate_weights(saved, model)
            load_layers(model, saved, optional=head_layers())
        if inventory and cfg["format"] == 1:
            format_1.check_fit(inventory, model, describe("inventory"))
    return Loaded({**cfg, "format": MODEL_FORMAT}, inventory)


def _read_cfg(parts: Mapping[str, bytes], describe: Callable[[str], str]) -> dict[str, Any]:
    """Read `cfg`, and check the other parts against the checksums in it."""
    with refusing_damage(describe("cfg")):
        cfg: Any = srsly.json_loads(parts["cfg"])
        check_format("this model", cfg["format"], MODEL_FORMAT)
        System(cfg["system"], cfg["swap"])
        checksums = dict(cfg.pop("checksums")) if cfg["format"] > 1 else {}
    for name, data in parts.items():
        if name in checksums and checksums[name] != zlib.crc32(data):
            raise InputError(
                f"{describe(name)} is damaged, or belongs to another model: its checksum is "
                "not the one that was saved"
            )
    return cfg
