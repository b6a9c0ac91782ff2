"""Migrating a parser that was saved in format 1, as it is loaded."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..layers.common import Layer
from ..layers.storage import SavedLayers, describe_nodes, layer_paths
from ..text.private import is_private
from .heads.lemmas import Lemmas
from .heads.sentence_starts import N_LAYOUTS
from .inventory import Inventory


def migrate_inventory(data: dict[str, Any]) -> Inventory:
    """Deal the data out to the heads, and drop what was learned from typos and private strings."""
    labels = data["labels"]
    # A rule must keep its class. With no words, it fits no token.
    rules = [
        f"unused {index}" if is_private(rule) else rule
        for index, rule in enumerate(labels["expansion"])
    ]
    heads = {
        "tags": {"labels": labels, "combinations": data["combinations"]},
        "lemmas": data["lemmas"],
        "expansions": {"labels": {"expansion": rules}},
    }
    inventory = Inventory.from_data(
        {"relations": labels["deprel"], "heads": heads, "calibrator": data["calibrator"]}
    )
    inventory.head(Lemmas).lemmatizer.clean()
    # A parser that was never calibrated was saved with a blank calibrator.
    if inventory.calibrator and not inventory.calibrator.output.any():
        inventory.calibrator = None
    return inventory


def migrate_weights(message: dict[str, Any], model: Layer) -> SavedLayers:
    """Name the layers, which format 1 lists breadth first, as thinc's `Model.to_dict` does.

    The root's refs give the order of the top layers. What lies below those is as in `model`.
    """
    index_of = message["nodes"][0]["refs"]
    nodes = [model, *map(model.get_ref, sorted(index_of, key=index_of.get))]
    for node in nodes:  # the list grows as it is read
        if node is not model:
            nodes += [layer for layer in dict.fromkeys(node.layers) if layer not in nodes]
    path_of = layer_paths(model)
    saved = dict(zip(map(path_of.__getitem__, nodes), describe_nodes(message), strict=True))
    _add_line_break_rows(saved["gaps"])
    return saved


def _add_line_break_rows(layer: dict[str, Any]) -> None:
    """Format 1 takes a line break for a space, which is what rows of zeros do."""
    layer["dims"]["n_kinds"] = N_LAYOUTS
    if (rows := layer["params"]["kinds"]) is not None:
        layer["params"]["kinds"] = np.pad(rows, [(0, N_LAYOUTS - len(rows)), (0, 0)])


def check_fit(inventory: Inventory, model: Layer, description: str) -> None:
    """Compare the labels with the weights, which is all that can be done with no checksums."""
    for output, labels in inventory.label_sets.items():
        layer = model.get_ref(output)
        if layer.has_param("W") and layer.get_dim("nO") != len(labels):
            raise InputError(
                f"{description} belongs to another model: it has {len(labels)} {output} "
                f"labels, and the weights have {layer.get_dim('nO')}"
            )
