"""Callbacks for the `[training]` block."""

from collections.abc import Callable

from spacy.language import Language
from spacy.training import Example

from ..model.storage import round_to_half
from .parser import ArcParser


def make_half_precision() -> Callable[[Language], Language]:
    """For `before_to_disk`: round the parser's weights, which halves their size on disk."""
    return _round_parsers


def _round_parsers(nlp: Language) -> Language:
    for _, component in nlp.components:
        if isinstance(component, ArcParser):
            round_to_half(component.model)
    return nlp


def make_character_count() -> Callable[[Example], int]:
    """For a batcher's `get_length`."""
    return _count_characters


def _count_characters(example: Example) -> int:
    return len(example.predicted.text)
