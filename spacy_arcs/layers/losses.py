"""Losses, each summed over the rows and returned with its gradient.

`smoothing` is the share of a target that is spread evenly over the choices (Szegedy et al. 2016).
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..transitions.early_update import Contests

UNKNOWN_CLASS = -1

MoveLoss = Callable[[Floats, Bools, Bools, float], tuple[float, Floats]]


def cross_entropy(scores: Floats, classes: Ints, smoothing: float) -> tuple[float, Floats]:
    """Compute softmax cross-entropy. Rows whose class is `UNKNOWN_CLASS` count for nothing."""
    gradient, log_total = _softmax(scores)
    known = np.flatnonzero(classes != UNKNOWN_CLASS)
    even = np.full(scores.shape[1], smoothing / scores.shape[1], scores.dtype)
    gradient -= even[0]
    gradient[known, classes[known]] -= 1 - smoothing
    gradient[classes == UNKNOWN_CLASS] = 0
    losses = (log_total - scores @ even)[known] - (1 - smoothing) * scores[known, classes[known]]
    return float(losses.sum()), gradient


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
    # NumPy's argmax and BLAS beat its max and sum on short rows.
    highest = scores[np.arange(len(scores)), scores.argmax(1)]
    # The floor keeps out denormal numbers, which slow some CPUs a hundredfold.
    odds = scores - highest[:, None]
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    totals = odds @ np.ones(odds.shape[1], odds.dtype)
    odds *= (1 / totals)[:, None]
    return odds, highest + np.log(totals)
