"""The part of a parser that finds arcs, at work on one batch of words.

A model names its class in `attrs["arc_model"]`. The classic parsers derive theirs from this one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..doc.batch import DocBatch
from ..doc.words import Words
from ..layers import move_scorer
from ..layers.common import Backprop, Layer
from ..layers.losses import MOVE_LOSSES, UNKNOWN_CLASS, contest_loss
from ..transitions.beam import Scorer, table_scorer
from ..transitions.early_update import run_contests
from ..transitions.greedy import greedy_search
from ..transitions.rollout import roll_out
from ..transitions.systems import System
from ..trees import shift
from .curriculum import Method


class Lesson(NamedTuple):
    """The gold trees of a batch, and how to learn them."""

    bounds: Ints  # of the sentences, with long ones cut into sections
    heads: Ints
    classes: Ints  # of the relations
    method: Method
    smoothing: float
    # Learns the relations from arcs' features and classes, and returns the features' gradient.
    classify: Callable[[Floats, Ints], Floats]


@dataclass
class ArcModel:
    model: Layer
    system: System
    X: Floats  # a vector for each word
    batch: DocBatch
    words: Words

    # Whether it scores the moves of `system`, which beam search and traces need.
    scores_moves = True

    @classmethod
    def check_system(cls, system: System) -> None:
        """Raise `InputError` if it cannot work with this one."""

    def best(self, bounds: Ints) -> tuple[Ints, Floats]:
        """Find the heads of the words in `bounds` by the quickest search, with their evidence."""
        start = bounds[0]
        weights = self.model.get_ref("moves").predict(self.X[start : bounds[-1]])
        heads, evidence = greedy_search(self.system, weights, bounds - start)
        return (shift(heads, start) if start else heads), evidence

    def scorers(self, bounds: Ints) -> Callable[[Ints], Scorer]:
        """Return a function that makes a scorer for some of the sentences in `bounds`."""
        weights = self.model.get_ref("moves").predict(self.X[bounds[0] : bounds[-1]])
        return lambda sentences: table_scorer(weights, bounds[sentences] - bounds[0])

    def arc_features(self, dependents: Ints, heads: Ints) -> Floats:
        """Return what the relations are predicted from, for arcs that a search has built."""
        return self._pair_features(dependents, heads, is_train=False)[0]

    def learn(self, lesson: Lesson) -> tuple[float, Floats]:
        """Return the loss for the heads, and the whole gradient of `X`."""
        loss, dX = self.learn_heads(lesson)
        labelled = np.flatnonzero(lesson.classes != UNKNOWN_CLASS)
        features, backprop = self._pair_features(labelled, lesson.heads[labelled], is_train=True)
        dX += backprop(lesson.classify(features, lesson.classes[labelled]))
        return loss, dX

    def learn_heads(self, lesson: Lesson) -> tuple[float, Floats]:
        """Parse with the current weights, and learn from each state that the parser visits."""
        scorer = self.model.get_ref("moves")
        method = lesson.method
        move_loss = MOVE_LOSSES[method.loss]
        weights, backprop_table = scorer.begin_update(self.X)
        steps = roll_out(
            self.system,
            weights,
            lesson.bounds,
            lesson.heads,
            static=method.static,
            exploration=method.exploration,
        )
        scores, backprop_scores = move_scorer.score(scorer, weights, steps.rows)
        loss, d_scores = move_loss(scores, steps.valid, steps.cheapest, lesson.smoothing)
        d_table = backprop_scores(d_scores)
        if method.beam_width > 1:
            contests = run_contests(
                self.system, weights, lesson.bounds, lesson.heads, method.beam_width
            )
            scores, backprop_scores = move_scorer.score(scorer, weights, contests.rows)
            beam_loss, d_scores = contest_loss(move_loss, scores, contests)
            loss += beam_loss
            d_table += backprop_scores(d_scores)
        return loss, backprop_table(d_table)

    def _pair_features(
        self, dependents: Ints, heads: Ints, *, is_train: bool
    ) -> tuple[Floats, Backprop]:
        return self.model.get_ref("arcs")((self.X, np.array([dependents, heads]).T, None), is_train)
