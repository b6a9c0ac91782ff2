"""Callbacks for the `[training]` block."""

from collections.abc import Callable

from spacy.language import Language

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
