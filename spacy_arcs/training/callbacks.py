"""Callbacks for the `[training]` block."""

from collections.abc import Callable

from spacy.language import Language
from spacy.training import Example

from ..layers.storage import round_for_saving
from ..pipeline.parser import ArcParser
from .saving import prepare_to_save


def make_half_precision() -> Callable[[Language], Language]:
    """Make a `before_to_disk` callback that rounds the weights and prepares to save."""
    return round_and_prepare


def round_and_prepare(nlp: Language) -> Language:
    for _, component in nlp.components:
        if isinstance(component, ArcParser):
            round_for_saving(component.model)
    return prepare_to_save(nlp)


def make_character_count() -> Callable[[Example], int]:
    """Make a `get_length` for a batcher, which measures an example in characters."""
    return _count_characters


def _count_characters(example: Example) -> int:
    return len(example.predicted.text)
