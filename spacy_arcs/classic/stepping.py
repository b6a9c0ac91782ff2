"""A network that carries state from move to move.

A `Stepper` keeps a *memory*: tensors with a row for each state of the search. Before each step the
rows are copied from the states' parents, so one network serves greedy search, beams and training.
The system is arc-standard without SWAP, in which all paths advance together.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Bools, Ints
from ..parser.heads.tags import Tags
from ..transitions.beam import Frontier
from ..transitions.state import LEFT, N_MOVES, RIGHT, SHIFT
from ..trees import NONE, shift
from .growing_embedding import GrowingEmbedding
from .wrapping import Given, Group, Network, choice_loss

LABEL_WIDTH = 96
# The tables of labels and of each kind of tag grow by this many rows at a time.
BLOCK_SIZE = 512

Memory = tuple[Tensor, ...]


class View(NamedTuple):
    """A view has a row for each state. Words are rows of the input, which ends in NONE and ROOT."""

    parents: Tensor  # rows of the previous step, or at the start, sentences
    moves: Tensor  # that led here; NONE at the start
    labels: Tensor  # of the arc that this built, from 1; or 0
    stack: Tensor  # (states, 3 or more), from the top
    buffer: Tensor  # (states, 3), from the front


class Stepper(Network):
    def __init__(self, width: int, hidden_width: int, *, reads_tags: bool) -> None:
        super().__init__()
        self.special = nn.Parameter(torch.randn(2, width) / 2)
        self.tags = GrowingEmbedding(len(Tags.outputs) * BLOCK_SIZE if reads_tags else 0, width)
        self.move_scores = nn.Linear(hidden_width, N_MOVES)
        self.label_features = nn.Linear(hidden_width, 2 * LABEL_WIDTH)
        nn.init.normal_(self.tags.weight, std=0.3)

    def read(self, words: Tensor, tags: Tensor, group: Group) -> tuple[Any, Memory]:
        """Return all that stays the same while the group is parsed, and the first memory."""
        raise NotImplementedError

    def step(self, text: Any, memory: Memory, view: View) -> tuple[Tensor, Memory]:
        """Return a hidden vector and a memory for each state, given its parent's memory."""
        raise NotImplementedError

    def unroll(self, text: Any, memory: Memory, views: list[View]) -> Tensor:
        """Return the hidden vectors of all the steps in turn."""
        found = []
        for view in views:
            hidden, memory = self.step(text, inherit(memory, view.parents), view)
            found.append(hidden)
        return torch.cat(found)

    def begin(self, X: Tensor, tags: Ints, group: Group) -> tuple[Any, Memory]:
        vectors = self.tags(torch.from_numpy(tags)).sum(1)
        return self.read(torch.cat([X, self.special]), torch.cat([vectors, self.special]), group)

    def features(self, hidden: Tensor, moves: Tensor) -> Tensor:
        """Make the features for the label of the arc that each state's move builds."""
        left, right = self.label_features(hidden).relu().chunk(2, 1)
        return torch.where((moves == LEFT)[:, None], left, right)

    def forward(self, X: Tensor, given: Given["OraclePaths"]) -> tuple[Tensor, Tensor]:
        """Return the loss along the oracle's paths, and the features of their arcs."""
        paths = given.value
        text, memory = self.begin(X, paths.tags, paths.group)
        hidden = self.unroll(text, memory, paths.views)
        valid, right = torch.from_numpy(paths.valid), torch.from_numpy(paths.right)
        loss = choice_loss(self.move_scores(hidden), valid, right, paths.smoothing)
        gold = torch.from_numpy(paths.moves)
        builds = torch.from_numpy(paths.dependents != NONE)
        return loss[None], self.features(hidden[builds], gold[builds])


class OraclePaths(NamedTuple):
    tags: Ints
    group: Group
    views: list[View]
    # For each state of each view:
    valid: Bools
    right: Bools  # more than one move only where heads are missing
    moves: Ints  # the one that is followed
    dependents: Ints  # of the move's arc, or NONE
    smoothing: float


def tag_rows(kind: int, classes: Ints) -> Ints:
    """Find the rows of `Stepper.tags`, in each block of which the kinds of tag lie in turn."""
    blocks, places = np.divmod(classes, BLOCK_SIZE)
    return (blocks * len(Tags.outputs) + kind) * BLOCK_SIZE + places


def inherit(memory: Memory, parents: Tensor) -> Memory:
    """Give each state its parent's row of the memory."""
    # In greedy search over sentences sorted by length, the rows just get fewer.
    if torch.equal(parents, torch.arange(len(parents))):
        return tuple(tensor[: len(parents)] for tensor in memory)
    return tuple(tensor[parents] for tensor in memory)


def pop(stack: Tensor, view: View) -> Tensor:
    """Remove from each (depth, ...) stack the top two entries, if an arc has joined them."""
    counts = torch.where(view.moves > SHIFT, 2, 0)
    places = (counts[:, None] + torch.arange(view.stack.shape[1] - 1)).clamp(max=stack.shape[1] - 1)
    return stack[torch.arange(len(stack))[:, None], places]


def arc_of(stack: Tensor, moves: Tensor) -> tuple[Tensor, Tensor]:
    """Return the entries of the head and the dependent, for those moves that build an arc."""
    rows = torch.arange(len(stack))
    is_right = (moves == RIGHT).long()
    return stack[rows, is_right], stack[rows, 1 - is_right]


class Viewer:
    """This turns each frontier of one beam into a `View`."""

    def __init__(self, frontier: Frontier, firsts: Ints, lengths: Ints) -> None:
        sentences = frontier.sentences
        self.group = Group.of(sentences, firsts[sentences], lengths[sentences])
        self.firsts = firsts
        self.lengths = lengths
        self._previous = 0  # the number of the previous frontier's first node

    def arcs(self, frontier: Frontier) -> tuple[Ints, Ints]:
        """Return the dependent and the head of the arc that each state's move built, or NONE."""
        first = self.firsts[frontier.sentences]
        word = frontier.states["attached"][frontier.places]
        head = frontier.states["heads"][frontier.places, word] + first
        return shift(word, first), head

    def parents(self, frontier: Frontier) -> Ints:
        starting = np.arange(len(frontier.places))
        return frontier.parents - self._previous if frontier.first_node else starting

    def view(self, frontier: Frontier, classes: Ints) -> View:
        states, places = frontier.states, frontier.places
        first = self.firsts[frontier.sentences]
        stop = first + self.lengths[frontier.sentences]
        depth = states["n_stack"][places]
        below = depth[:, None] - 1 - np.arange(max(3, depth.max() + 1))
        stack = np.where(below >= 0, states["stack"][places[:, None], below.clip(0)], NONE)
        buffer = (stop - states["n_buffer"][places])[:, None] + np.arange(3)
        view = View(
            parents=_as_indices(self.parents(frontier)),
            moves=_as_indices(np.where(frontier.parents == NONE, NONE, frontier.moves)),
            labels=_as_indices(classes + 1),
            stack=_as_indices(shift(stack, first[:, None])),
            buffer=_as_indices(np.where(buffer < stop[:, None], buffer, NONE)),
        )
        self._previous = frontier.first_node
        return view


def _as_indices(array: Ints) -> Tensor:
    return torch.from_numpy(array.astype(np.int64))
