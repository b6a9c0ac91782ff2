"""The choices in how moves are learned, and how they change over a training run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import InputError
from ..transitions.beam import check_width


class Method(NamedTuple):
    """How moves are learned in one update."""

    loss: str
    static: bool
    exploration: float
    beam_width: int


@dataclass
class Curriculum:
    """The component's settings for learning moves."""

    loss: str  # "likelihood" or "margin"
    oracle: str  # "dynamic", which can advise after a mistake, or "static"
    exploration: float  # how often the parser follows its own move, right or wrong
    ramp: Sequence[int]  # the updates between which exploration rises from 0 to that
    beam_width: int  # above 1, whole paths in a beam are compared as well

    def __post_init__(self) -> None:
        if not 0 <= self.exploration <= 1:
            raise InputError(f"exploration must be from 0 to 1, not {self.exploration}")
        if len(self.ramp) != 2 or not 0 <= self.ramp[0] <= self.ramp[1]:
            raise InputError(f"exploration_ramp must be two updates, in order, not {self.ramp}")
        check_width("training_beam_width", self.beam_width)

    def at(self, n_updates: int) -> Method:
        """Return the method for the update that follows `n_updates` others."""
        first, last = self.ramp
        share = min(max((n_updates + 1 - first) / (last + 1 - first), 0), 1)
        # The model's early mistakes teach nothing, so the beam too waits for the ramp.
        width = self.beam_width if share else 1
        return Method(self.loss, self.oracle == "static", self.exploration * share, width)
