"""What joins `arc_parser` to a `Stepper`: in search as a scorer, in training along the oracle."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..arrays import Floats, Ints, ranges
from ..doc.words import word_types
from ..errors import InputError
from ..layers.common import Layer
from ..layers.losses import UNKNOWN_CLASS
from ..layers.type_embed import WordTypes
from ..parser.arc_model import ArcModel, Lesson
from ..parser.architectures import assemble
from ..parser.heads.tags import Tags
from ..transitions.beam import Beam, Frontier, Scorer, beam_search
from ..transitions.evidence import no_evidence
from ..transitions.oracle import canonical_move, cheapest_moves, follow, start_with_gold
from ..transitions.rollout import local_heads, unpack_moves
from ..transitions.state import LEFT, N_MOVES, RIGHT, is_final, new_gold, new_state
from ..transitions.systems import System, valid_moves
from ..trees import NONE, shift
from .stepping import LABEL_WIDTH, OraclePaths, Stepper, View, Viewer, inherit, tag_rows
from .wrapping import Given, group_by_length, unwrap, wrap

SYSTEM = System("arc-standard", False)


class _BuiltArc(NamedTuple):
    """An arc's label features come from the state highest in its beam that has built it."""

    features: Floats
    rank: float  # of that state


_UNBUILT = _BuiltArc(np.zeros(LABEL_WIDTH, np.float32), np.inf)


@dataclass
class StepperModel(ArcModel):
    _built: dict[tuple[int, int], _BuiltArc] = field(default_factory=dict)

    @classmethod
    def check_system(cls, system: System) -> None:
        if system != SYSTEM:
            raise InputError("this architecture needs system = arc-standard and swap = false")

    def best(self, bounds: Ints) -> tuple[Ints, Floats]:
        size = bounds[-1] - bounds[0]
        scorer_for = self.scorers(bounds)
        heads, evidence = np.empty(size, np.int64), no_evidence(size)
        for sentences, lengths, _ in group_by_length(bounds):
            forest = beam_search(SYSTEM, scorer_for(sentences), lengths, 1)
            rows = ranges(bounds[sentences], lengths)
            firsts = bounds[sentences].repeat(lengths)
            heads[rows - bounds[0]] = shift(forest.heads, firsts)
            evidence[rows - bounds[0]] = forest.evidence(SYSTEM)
        return heads, evidence

    def scorers(self, bounds: Ints) -> Callable[[Ints], Scorer]:
        window = slice(bounds[0], bounds[-1])
        X, tags = torch.from_numpy(self._vectors[window]), self._tags[window]
        return lambda some: _Search(self, X, tags, bounds[some], np.diff(bounds)[some], bounds[0])

    def arc_features(self, dependents: Ints, heads: Ints) -> Floats:
        arcs = zip(dependents.tolist(), heads.tolist(), strict=True)
        return np.array([self._built.get(arc, _UNBUILT).features for arc in arcs], np.float32)

    def note_features(self, arcs: Ints, features: Floats, ranks: Ints) -> None:
        for (dependent, head), row, rank in zip(
            arcs.tolist(), features, ranks.tolist(), strict=True
        ):
            if rank < self._built.get((dependent, head), _UNBUILT).rank:
                self._built[dependent, head] = _BuiltArc(row, rank)

    def learn(self, lesson: Lesson) -> tuple[float, Floats]:
        paths = follow_oracle(
            lesson.bounds, lesson.heads, lesson.classes, self._tags, lesson.smoothing
        )
        if paths is None:
            return 0.0, np.zeros_like(self.X)
        X, backprop_inputs = self._inputs(is_train=True)
        (loss, features), backprop = self.model.get_ref("moves").begin_update((X, Given(paths)))
        dependents = paths.dependents[paths.dependents != NONE]
        d_features = lesson.classify(features, lesson.classes[dependents])
        return loss.item(), backprop_inputs(backprop((np.ones_like(loss), d_features))[0])

    def _inputs(self, *, is_train: bool) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Return the vectors of the model's own embedding if it has one, or else the encoder's."""
        if not self.model.has_ref("embedding"):
            return self.X, lambda dX: dX
        treebank_of = self.batch.treebank_of[self.words.token_of] if is_train else None
        types = WordTypes(*word_types(self.batch, self.words), treebank_of)
        Y, backprop = self.model.get_ref("embedding")(types, is_train)

        def backprop_embedding(dY: Floats) -> Floats:
            backprop(dY)
            return np.zeros_like(self.X)  # the encoder played no part

        return Y, backprop_embedding

    @cached_property
    def _vectors(self) -> Floats:
        return self._inputs(is_train=False)[0]

    @cached_property
    def _tags(self) -> Ints:
        """Predict the words' rows of `Stepper.tags`, in training too, mistakes and all."""
        columns = []
        if self.model.has_ref("embedding"):
            for kind, task in enumerate(Tags.outputs):
                layer = self.model.get_ref(task)
                if layer.maybe_get_dim("nO"):
                    columns.append(tag_rows(kind, layer.predict(self.X).argmax(1)))
        return np.array(columns, np.int64).reshape(-1, len(self.X)).T.copy()


def follow_oracle(
    bounds: Ints, heads: Ints, classes: Ints, tags: Ints, smoothing: float
) -> OraclePaths | None:
    """Walk through the sentences that have any gold arcs, and note each state on the way."""
    local = local_heads(bounds, heads).tolist()
    trees = {first: local[first:stop] for first, stop in pairwise(bounds.tolist())}
    annotated = [first for first, tree in trees.items() if any(head != NONE for head in tree)]
    if not annotated:
        return None
    firsts = np.array(sorted(annotated, key=lambda first: -len(trees[first])))
    lengths = np.array([len(trees[first]) for first in firsts])
    paths: Any = np.zeros((len(firsts), 2 * lengths[0], 2), np.int64)
    for path, first, length in zip(paths, firsts, lengths, strict=True):
        path[: 2 * length] = _oracle_steps(trees[first])
    beam = Beam(SYSTEM, 0, lengths, np.zeros_like(lengths), 1)
    viewer = None
    steps = []
    views: list[View] = []
    while frontier := beam.frontier():
        viewer = viewer or Viewer(frontier, firsts, lengths)
        built, _ = viewer.arcs(frontier)
        moves, right = paths[frontier.sentences, len(views)].T
        views.append(
            viewer.view(frontier, np.where(built == NONE, UNKNOWN_CLASS, classes[built.clip(0)]))
        )
        s0, s1 = views[-1].stack[:, :2].numpy().T
        dependents = np.select([moves == LEFT, moves == RIGHT], [s1, s0], NONE)
        steps.append((unpack_moves(frontier.valid), unpack_moves(right), moves, dependents))
        beam.advance(frontier, np.zeros((len(moves), N_MOVES), np.float32), 1 << moves)
    assert viewer
    valid, right, moves, dependents = map(np.concatenate, zip(*steps, strict=True))
    return OraclePaths(tags, viewer.group, views, valid, right, moves, dependents, smoothing)


def _oracle_steps(heads: list[int]) -> list[tuple[int, int]]:
    """List the static oracle's moves, each with a mask of the moves that count as right there."""
    state, gold = new_state(), new_gold()
    is_whole = NONE not in heads
    steps = []
    start_with_gold(state, gold, SYSTEM.number, SYSTEM.swap, np.array(heads, np.int64))
    while not is_final(state):
        cheapest = cheapest_moves(state, gold, valid_moves(state))
        move = canonical_move(cheapest)
        # With heads missing, the canonical move would be an arbitrary lesson.
        steps.append((move, 1 << move if is_whole else cheapest))
        follow(state, gold, move)
    return steps


@dataclass
class _Search:
    """This is the `Scorer` for some sentences of a window that begins at the word `start`."""

    owner: StepperModel
    X: Tensor
    tags: Ints
    firsts: Ints
    lengths: Ints
    start: int

    @torch.no_grad()
    def __call__(self, frontier: Frontier) -> Floats:
        network: Stepper = unwrap(self.owner.model.get_ref("moves"))
        classes = np.full(len(frontier.places), UNKNOWN_CLASS)
        if frontier.first_node == 0:
            self.viewer = Viewer(frontier, self.firsts - self.start, self.lengths)
            self.text, self.memory = network.begin(self.X, self.tags, self.viewer.group)
        dependents, heads = self.viewer.arcs(frontier)
        built = dependents != NONE
        if built.any():
            hidden = self.hidden[torch.from_numpy(self.viewer.parents(frontier)[built])]
            features = network.features(hidden, torch.from_numpy(frontier.moves[built])).numpy()
            classes[built] = self.owner.model.get_ref("deprel").predict(features).argmax(1)
            arcs = np.stack([dependents, heads], 1)[built] + self.start
            ranks = np.arange(len(built)) - frontier.sentences.searchsorted(frontier.sentences)
            self.owner.note_features(arcs, features, ranks[built])
        view = self.viewer.view(frontier, classes)
        self.hidden: Tensor
        self.hidden, self.memory = network.step(self.text, inherit(self.memory, view.parents), view)
        return network.move_scores(self.hidden).numpy()


def assemble_stepper(tok2vec: Layer, network: Stepper, embedding: Layer | None) -> Layer:
    """Build the model. With an `embedding`, the network sees only that and the predicted tags."""
    layers = {"moves": wrap(network)}
    if embedding is not None:
        layers["embedding"] = embedding
    return assemble(tok2vec, layers, StepperModel, LABEL_WIDTH)
