"""From the margins by which an arc won to the probability that it is right.

The parser's own probabilities know nothing of its earlier mistakes. A small network, fitted on
held-out trees, corrects the least of an arc's margins by those of the words around it.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..jit import kernel
from ..transitions.evidence import ATTACHED, N_EVIDENCE, SURE
from .common import scatter_add
from .optimizer import make_adamw

# A word's margins are its evidence from the search, then those of its relation and its UPOS.
_RELATION, _TAG, _N_MARGINS = range(N_EVIDENCE, N_EVIDENCE + 3)
# The features are its own margins and its head's, then:
_BEFORE, _AFTER, _LENGTH, _LEFTWARD, _LEAST, _N_FEATURES = range(2 * _N_MARGINS, 2 * _N_MARGINS + 6)

_HIDDEN = 16
_STEPS, _BATCH_SIZE, _PRIOR = 600, 1024, 6.0


class Arcs(NamedTuple):
    """What the calibrator knows of each word's arc."""

    features: Floats
    classes: Ints  # of the relations; -1 for a root


def describe_arcs(
    heads: Ints, classes: Ints, evidence: Floats, relation_margins: Floats, tag_margins: Floats
) -> Arcs:
    features = np.empty((len(heads), _N_FEATURES), np.float32)
    _describe(heads, evidence, relation_margins, tag_margins, features)
    return Arcs(features, classes)


class Calibrator(NamedTuple):
    W: Floats  # (features, hidden)
    rows: Floats  # (relations + 1, hidden): a bias for each class
    output: Floats  # (hidden,)

    @classmethod
    def blank(cls, n_relations: int = 0) -> "Calibrator":
        """Make one that leaves the parser's own odds as they are."""
        shapes = (_N_FEATURES, _HIDDEN), (n_relations + 1, _HIDDEN), (_HIDDEN,)
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))

    def __call__(self, arcs: Arcs) -> Floats:
        return self.forward(arcs)[0]

    def forward(self, arcs: Arcs) -> tuple[Floats, Any]:
        """Return the probability of each arc, and a callback.

        That takes whether each arc is right, and returns the log loss's gradient.
        """
        features, classes = arcs
        hidden = np.empty((len(features), _HIDDEN), self.W.dtype)
        probabilities = np.empty(len(hidden), hidden.dtype)
        _read_out(features, self.W, hidden, self.rows, classes, self.output, probabilities)

        def backprop(is_right: Bools | Floats) -> Calibrator:
            d_logits = probabilities - is_right
            d_hidden = d_logits[:, None] * self.output * (hidden > 0)
            d_rows = np.zeros_like(self.rows)
            scatter_add(d_rows, classes, d_hidden)
            return Calibrator(features.T @ d_hidden, d_rows, d_logits @ hidden)

        return probabilities, backprop


def fit_calibrator(arcs: Arcs, is_right: Bools | Floats, n_relations: int) -> Calibrator:
    """Fit a calibrator by gradient descent. With few arcs, a prior keeps it nearly blank.

    For an arc with no gold, `is_right` may hold the chance that it is right.
    """
    random = np.random.default_rng(0)
    optimizer: Any = make_adamw(0, weight_decay=0, average_decay=0)
    calibrator = Calibrator.blank(n_relations)
    calibrator.W[:] = random.normal(0, 0.3, calibrator.W.shape)
    for step in range(_STEPS):
        some = random.integers(len(is_right), size=_BATCH_SIZE)
        _, backprop = calibrator.forward(Arcs(arcs.features[some], arcs.classes[some]))
        gradients = backprop(is_right[some])
        optimizer.learn_rate = 0.03 * (1 - step / _STEPS)
        for name, weights, gradient in zip(Calibrator._fields, calibrator, gradients, strict=True):
            gradient += _PRIOR * _BATCH_SIZE / len(is_right) * weights
            optimizer((0, name), weights, gradient)
    return calibrator


@kernel
def _read_out(
    features: Floats,
    W: Floats,
    hidden: Floats,
    rows: Floats,
    classes: Ints,
    output: Floats,
    out: Floats,
) -> None:
    """Fill in `hidden`, and the probabilities in `out`. BLAS would round by the batch's size."""
    for i in range(len(hidden)):
        row = min(classes[i], len(rows) - 1)  # a relation added since borrows the root's row
        logit = SURE * features[i, _LEAST]
        for j in range(_HIDDEN):
            total = rows[row, j]
            for k in range(_N_FEATURES):
                total += features[i, k] * W[k, j]
            hidden[i, j] = total if total > 0 else np.float32(0)
            logit += hidden[i, j] * output[j]
        out[i] = np.float32(1) / (np.float32(1) + np.exp(-logit))


@kernel
def _describe(
    heads: Ints, evidence: Floats, relation_margins: Floats, tag_margins: Floats, features: Floats
) -> None:
    for word in range(len(heads)):
        for j in range(N_EVIDENCE):
            features[word, j] = _scaled(evidence[word, j])
        features[word, _RELATION] = _scaled(relation_margins[word])
        features[word, _TAG] = _scaled(tag_margins[word])
        features[word, _LEAST] = min(features[word, ATTACHED], features[word, _RELATION])
    for word in range(len(heads)):
        head = heads[word] if heads[word] >= 0 else word
        for j in range(_N_MARGINS):
            features[word, _N_MARGINS + j] = features[head, j]
        # Only the neighbour on the head's side is sure to be in the same sentence.
        features[word, _BEFORE] = features[word - 1 if head < word else word, _LEAST]
        features[word, _AFTER] = features[word + 1 if head > word else word, _LEAST]
        features[word, _LENGTH] = 1 / np.float32(1 + abs(head - word))
        features[word, _LEFTWARD] = head < word


@kernel
def _scaled(margin: np.float32) -> np.float32:
    """Scale a margin to lie from -1 to 1, with NaN as -1."""
    return (min(margin, SURE) if margin > -SURE else -SURE) / SURE
