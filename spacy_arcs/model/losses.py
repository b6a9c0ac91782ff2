"""Losses, each summed over the rows and returned with its gradient.

`smoothing` is the share of a target that is spread evenly over the choices (Szegedy et al. 2016).
"""

import numpy as np

from ..trees import Bools, Floats, Ints

UNKNOWN_CLASS = -1


def cross_entropy(scores: Floats, classes: Ints, smoothing: float) -> tuple[float, Floats]:
    """Softmax cross-entropy. Rows whose class is `UNKNOWN_CLASS` count for nothing."""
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
    """Minus the log of the probability that the cheapest moves hold among the valid ones."""
    among_valid, log_valid = _softmax(np.where(valid, scores, -np.inf))
    among_cheapest, log_cheapest = _softmax(np.where(cheapest, scores, -np.inf))
    even = valid.astype(scores.dtype)
    even *= smoothing / (even @ np.ones(valid.shape[1], scores.dtype))[:, None]
    loss = (log_valid - (1 - smoothing) * log_cheapest).sum() - np.vdot(even, scores)
    return float(loss), among_valid - (1 - smoothing) * among_cheapest - even


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """The probabilities, and the log of each row's normaliser."""
    # NumPy's argmax and BLAS beat its max and sum on short rows.
    highest = scores[np.arange(len(scores)), scores.argmax(1)]
    # The floor keeps out denormal numbers, which slow some CPUs a hundredfold.
    odds = scores - highest[:, None]
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    totals = odds @ np.ones(odds.shape[1], odds.dtype)
    odds *= (1 / totals)[:, None]
    return odds, highest + np.log(totals)
