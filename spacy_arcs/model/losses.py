"""Losses, each summed over the rows and returned with its gradient."""

import numpy as np

from ..trees import Bools, Floats, Ints

UNKNOWN_CLASS = -1


def cross_entropy(scores: Floats, classes: Ints) -> tuple[float, Floats]:
    """Softmax cross-entropy. Rows whose class is `UNKNOWN_CLASS` count for nothing."""
    gradient, log_total = _softmax(scores)
    known = np.flatnonzero(classes != UNKNOWN_CLASS)
    gradient[known, classes[known]] -= 1
    gradient[classes == UNKNOWN_CLASS] = 0
    return float((log_total[known] - scores[known, classes[known]]).sum()), gradient


def cheapest_move_loss(scores: Floats, valid: Bools, cheapest: Bools) -> tuple[float, Floats]:
    """Minus the log of the probability that the cheapest moves hold among the valid ones."""
    among_valid, log_valid = _softmax(np.where(valid, scores, -np.inf))
    among_cheapest, log_cheapest = _softmax(np.where(cheapest, scores, -np.inf))
    return float((log_valid - log_cheapest).sum()), among_valid - among_cheapest


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """The probabilities, and the log of each row's normaliser."""
    # NumPy's argmax and BLAS beat its max and sum on short rows.
    highest = scores[np.arange(len(scores)), scores.argmax(1)]
    # The floor keeps out denormal numbers, which slow some CPUs a hundredfold.
    odds = scores - highest[:, None]
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    totals = odds @ np.ones(odds.shape[1], odds.dtype)
    odds /= totals[:, None]
    return odds, highest + np.log(totals)
