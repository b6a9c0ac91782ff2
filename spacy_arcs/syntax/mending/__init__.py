"""Repairs to an English tree, for arcs that English does not allow or that seldom are meant.

They serve the relation rules alone. A Doc's own arcs stay as they are.
"""

from .repairs import mend

__all__ = ["mend"]
