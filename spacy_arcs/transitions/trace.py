"""A derivation, written out move by move for people to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..trees import NONE, ROOT
from .oracle import oracle_path
from .state import MOVE_NAMES, new_state
from .systems import System, apply, start


class Arc(NamedTuple):
    head: int
    dependent: int
    label: str


class Step(NamedTuple):
    """A move, and the state before it. Words are numbered from 0, and ROOT is -1."""

    stack: tuple[int, ...]  # the top is last
    buffer: tuple[int, ...]  # the front is first
    move: str
    arc: Arc | None
    probabilities: dict[str, float]  # the model's, for each open move; empty on an oracle's path

    @property
    def action(self) -> str:
        """The move with its label, such as "leftArc-nsubj"."""
        return f"{self.move}-{self.arc.label}" if self.arc and self.arc.label else self.move

    @property
    def probability(self) -> float | None:
        return self.probabilities.get(self.move)


@dataclass(frozen=True)
class Trace:
    """The steps that parse one sentence."""

    words: Sequence[str]
    system: str
    steps: Sequence[Step]
    note: str = ""  # what a reader must know, such as that crossing arcs were lifted

    def name(self, word: int) -> str:
        return "ROOT" if word == ROOT else self.words[word]

    def table(self) -> list[list[str]]:
        """A heading, a row for each step, and one for the final state."""

        def listed(words: Sequence[int]) -> str:
            return f"[{' '.join(map(self.name, words))}]"

        rows = [["stack", "buffer", "new arc", "action", "probability"]]
        for step in self.steps:
            arc = step.arc and f"{self.name(step.arc.head)} → {self.name(step.arc.dependent)}"
            chance = "" if step.probability is None else f"{step.probability:.3f}"
            rows.append([listed(step.stack), listed(step.buffer), arc or "", step.action, chance])
        sides = self.steps[0].stack, self.steps[0].buffer
        rows.append([*(listed([ROOT] * (ROOT in side)) for side in sides), "", "", ""])
        return rows if self.steps[0].probabilities else [row[:-1] for row in rows]

    def __str__(self) -> str:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        notes = [f"# {self.note}"] * bool(self.note)
        return "\n".join([f"# {self.system}: {' '.join(self.words)}", *notes, *lines])


def trace_oracle(
    system: System, words: Sequence[str], heads: Sequence[int], labels: Sequence[str]
) -> Trace:
    """The static oracle's path to a whole tree."""
    moves, built = oracle_path(system, heads)
    lifted = [word for word, old, new in zip(words, heads, built, strict=True) if old != new]
    note = f"{system} cannot build crossing arcs, so these words are lifted: {', '.join(lifted)}"
    return trace_moves(system, words, labels, moves, note=note if lifted else "")


def trace_moves(
    system: System,
    words: Sequence[str],
    labels: Sequence[str],
    moves: Sequence[int],
    log_probs: Floats | None = None,
    *,
    note: str = "",
) -> Trace:
    """`log_probs` is (moves, N_MOVES), and minus infinity for a move that was not open."""
    state, steps = new_state(), []
    start(state, system.number, len(words), len(moves))
    for index, move in enumerate(moves):
        stack = tuple(state.stack[: state.n_stack].tolist())
        buffer = tuple(state.buffer[: state.n_buffer][::-1].tolist())
        apply(state, move)
        word = int(state.attached)
        arc = None if word == NONE else Arc(int(state.heads[word]), word, labels[word])
        row = [] if log_probs is None else log_probs[index].tolist()
        chances = {MOVE_NAMES[m]: float(np.exp(x)) for m, x in enumerate(row) if x > -np.inf}
        steps.append(Step(stack, buffer, MOVE_NAMES[move], arc, chances))
    return Trace(words, str(system), steps, note)
