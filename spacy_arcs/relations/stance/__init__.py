"""Whether a relation is negated, and whether the text commits to it."""

from .stances import PLAIN, Stances

__all__ = ["PLAIN", "Stances"]
