"""Whether a relation is negated, and whether the text commits to it."""

from .context import PLAIN
from .negation import is_negator
from .stances import Stances

__all__ = ["PLAIN", "Stances", "is_negator"]
