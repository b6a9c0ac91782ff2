"""A pretrained model that the user has named: a folder, or a name on the Hugging Face hub."""

import re
from pathlib import Path

from ..treebank.credit import Credit, read_texts
from .layout import CARD, LICENCES, folder_layout

# The hub writes licences in lower case.
_LICENCE_NAMES = {"mit": "MIT", "apache-2.0": "Apache-2.0"}


def model_folder(name: str) -> Path:
    """Return the folder of this name if there is one, and else that of the hub's model."""
    if Path(name).is_dir():
        folder_layout(Path(name))  # this refuses a folder that holds no model
        return Path(name)
    from .hub import fetch_model

    return fetch_model(name)


def model_credit(name: str) -> Credit:
    """Read the licence from the model's card. The author is its owner on the hub."""
    folder = model_folder(name)
    card = read_texts(folder, CARD)
    stated = re.search(r"^license:[\s\"'-]*([\w.+-]+)", card, re.MULTILINE)
    licence = _LICENCE_NAMES.get(stated[1], stated[1]) if stated else ""
    text = read_texts(folder, *LICENCES) or card
    if Path(name).is_dir():
        return Credit(folder.resolve().name, "", licence, text)
    return Credit(name, name.rpartition("/")[0], licence, text)
