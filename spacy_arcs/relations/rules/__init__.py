"""The built-in rules: who does what to whom, by UD labels and the enhanced graph."""

from .finder import find_frames
from .frame import Frame
from .triggers import Triggers, find_triggers

__all__ = ["Frame", "Triggers", "find_frames", "find_triggers"]
