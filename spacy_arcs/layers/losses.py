"""Losses, each summed over the rows and returned with its gradient.

`smoothing` is the share of a target that is spread evenly over the choices (Szegedy et al. 2016).
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..jit import borrowing_kernel
from ..lanes import at_least, load, steps, store, total, zeros_for
from ..transitions.early_update import Contests

UNKNOWN_CLASS = -1

MoveLoss = Callable[[Floats, Bools, Bools, float], tuple[float, Floats]]


def cross_entropy(scores: Floats, classes: Ints, smoothing: float) -> tuple[float, Floats]:
    """Compute softmax cross-entropy. Rows whose class is `UNKNOWN_CLASS` count for nothing."""
    odds, highest = _odds(scores)
    return _turn_into_gradient(scores, highest, classes, smoothing, odds), odds


def cheapest_move_loss(
    scores: Floats, valid: Bools, cheapest: Bools, smoothing: float
) -> tuple[float, Floats]:
    """Take minus the log of the probability that the cheapest moves hold among the valid ones."""
    among_valid, log_valid = _softmax(np.where(valid, scores, -np.inf))
    among_cheapest, log_cheapest = _softmax(np.where(cheapest, scores, -np.inf))
    even = valid.astype(scores.dtype)
    even *= smoothing / (even @ np.ones(valid.shape[1], scores.dtype))[:, None]
    loss = (log_valid - (1 - smoothing) * log_cheapest).sum() - np.vdot(even, scores)
    return float(loss), among_valid - (1 - smoothing) * among_cheapest - even


def margin_loss(
    scores: Floats, valid: Bools, cheapest: Bools, smoothing: float
) -> tuple[float, Floats]:
    """Measure how far the best of the cheapest moves is from leading every other move by 1."""
    rows = np.arange(len(scores))
    right = np.where(cheapest, scores, -np.inf).argmax(1)
    rivals = np.where(valid & ~cheapest, scores, -np.inf)
    wrong = rivals.argmax(1)
    shortfall = np.maximum(1 + rivals[rows, wrong] - scores[rows, right], 0)
    is_short = shortfall > 0
    gradient = np.zeros_like(scores)
    gradient[rows, wrong] += is_short
    gradient[rows, right] -= is_short
    return float(shortfall.sum()), gradient


def contest_loss(loss: MoveLoss, scores: Floats, contests: Contests) -> tuple[float, Floats]:
    """Apply a loss to each beam's paths, whose scores are their log probabilities, as in search."""
    nodes, moves, present = contests.nodes, contests.moves, contests.present
    probabilities, log_totals = _softmax(np.where(contests.valid, scores, -np.inf))
    totals = np.bincount(contests.paths, scores[nodes, moves] - log_totals[nodes], present.size)
    path_scores = totals.reshape(present.shape).astype(scores.dtype)
    value, d_paths = loss(path_scores, present, contests.is_gold, 0)
    # Each move on a path shares in that path's gradient, which then goes through the softmax.
    cells = nodes * scores.shape[1] + moves
    d_moves = np.bincount(cells, d_paths.flat[contests.paths], scores.size).reshape(scores.shape)
    return value, (d_moves - probabilities * d_moves.sum(1, keepdims=True)).astype(scores.dtype)


def log_softmax(scores: Floats) -> Floats:
    return scores - _softmax(scores)[1][:, None]


MOVE_LOSSES: dict[str, MoveLoss] = {"likelihood": cheapest_move_loss, "margin": margin_loss}


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Return the probabilities, and the log of each row's normaliser."""
    odds, highest = _odds(scores)
    totals = odds @ np.ones(odds.shape[1], odds.dtype)
    odds *= (1 / totals)[:, None]
    return odds, highest + np.log(totals)


def _odds(scores: Floats) -> tuple[Floats, Floats]:
    """Return each choice's odds against the best of its row, and the scores of those best."""
    odds, highest = np.empty(scores.shape, scores.dtype), np.empty(len(scores), scores.dtype)
    _subtract_highest(np.ascontiguousarray(scores), highest, odds)
    return np.exp(odds, out=odds), highest


@borrowing_kernel
def _subtract_highest(scores: Floats, highest: Floats, log_odds: Floats) -> None:
    for i in range(len(scores)):
        top = scores[i, 0]
        for j in range(scores.shape[1]):
            top = scores[i, j] if scores[i, j] > top else top
        highest[i] = top
        for at in steps(scores.shape[1]):
            # The floor keeps out denormal numbers, which slow some CPUs a hundredfold.
            store(log_odds[i], at, at_least(load(scores[i], at) - top, -40))


@borrowing_kernel
def _turn_into_gradient(
    scores: Floats, highest: Floats, classes: Ints, smoothing: float, odds: Floats
) -> float:
    """Replace `odds` with the gradient of the cross-entropy, and return that loss."""
    loss, n_classes = 0.0, scores.shape[1]
    even = smoothing / n_classes
    for i in range(len(scores)):
        if classes[i] == UNKNOWN_CLASS:
            odds[i] = 0
            continue
        sum_of_odds, sum_of_scores = zeros_for(odds), zeros_for(odds)
        for at in steps(n_classes):
            sum_of_odds += load(odds[i], at)
            sum_of_scores += load(scores[i], at)
        normaliser = total(sum_of_odds)
        for at in steps(n_classes):
            store(odds[i], at, load(odds[i], at) * (1 / normaliser) - even)
        odds[i, classes[i]] -= 1 - smoothing
        loss += highest[i] + np.log(normaliser)
        loss -= even * total(sum_of_scores) + (1 - smoothing) * scores[i, classes[i]]
    return loss
