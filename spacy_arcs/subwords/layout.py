"""The places of a model's tokenizer and weights among its files, in a folder or on the hub."""

import json
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ..errors import InputError, refusing_damage
from .weights import choose_table

TOKENIZER, WEIGHTS, CARD = "tokenizer.json", "model.safetensors", "README.md"
LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")
_SHARDS, _MODULES = "model.safetensors.index.json", "modules.json"


class Layout(NamedTuple):
    """These are the names of the two files that are needed, from the top of the model."""

    tokenizer: str
    weights: str  # or the shard with the input embeddings


def find_layout(model: str, exists: Callable[[str], bool], read: Callable[[str], bytes]) -> Layout:
    """Look through a model's files with functions that take their names."""

    def read_json(name: str) -> Any:
        return json.loads(read(name))

    top = PurePosixPath()
    if not exists(TOKENIZER) and exists(_MODULES):  # sentence-transformers may use a subfolder
        with refusing_damage(f"{model}/{_MODULES}"):
            top /= read_json(_MODULES)[0]["path"]
    tokenizer, weights, shards = (str(top / name) for name in (TOKENIZER, WEIGHTS, _SHARDS))
    if not exists(tokenizer):
        raise InputError(
            f"{model} has no {TOKENIZER}. It should be a spaCy pipeline, or a language model with "
            "that file and safetensors weights"
        )
    if exists(weights):
        return Layout(tokenizer, weights)
    if not exists(shards):
        raise InputError(
            f"{model} has no {WEIGHTS}, whole or in shards. Weights in other formats are not "
            "read: choose another model, or convert this one to safetensors"
        )
    with refusing_damage(f"{model}/{shards}"):
        shard_of = read_json(shards)["weight_map"]
        shard = str(top / shard_of[choose_table(shard_of, model)])
    if not exists(shard):
        raise InputError(f"{model} lacks {shard}, the shard with its input embeddings")
    return Layout(tokenizer, shard)


def folder_layout(folder: Path) -> Layout:
    return find_layout(
        str(folder),
        lambda name: (folder / name).is_file(),
        lambda name: (folder / name).read_bytes(),
    )
