"""Callbacks for the `[training]` and `[initialize]` blocks."""

from collections.abc import Callable

from spacy.language import Language
from spacy.training import Example

from ..errors import InputError
from ..layers.storage import round_for_saving
from ..pipeline.parser import ArcParser
from .devices import torch_modules
from .saving import prepare_to_save


def make_half_precision() -> Callable[[Language], Language]:
    """Make a `before_to_disk` callback that rounds the weights and prepares to save."""
    return round_and_prepare


def round_and_prepare(nlp: Language) -> Language:
    for _, component in nlp.components:
        if isinstance(component, ArcParser):
            round_for_saving(component.model)
    return prepare_to_save(nlp)


def make_freeze_embeddings() -> Callable[[Language], Language]:
    """Make an `after_init` callback that keeps each transformer's embedding table as it is."""
    return _freeze_embeddings


def _freeze_embeddings(nlp: Language) -> Language:
    transformers = [x for x in torch_modules(nlp) if hasattr(x, "get_input_embeddings")]
    if not transformers:
        raise InputError("spacy_arcs.FreezeEmbeddings.v1 needs a config with a transformer")
    for transformer in transformers:
        # The optimizer never sees a parameter that has no gradient, and keeps no moments for it.
        transformer.get_input_embeddings().requires_grad_(False)
    return nlp


def make_character_count() -> Callable[[Example], int]:
    """Make a `get_length` for a batcher, which measures an example in characters."""
    return _count_characters


def _count_characters(example: Example) -> int:
    return len(example.predicted.text)
