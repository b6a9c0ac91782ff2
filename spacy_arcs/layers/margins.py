"""Picking a class, and by how much it won."""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .losses import UNKNOWN_CLASS


def choose(W: Floats, b: Floats, X: Floats, given: Ints | None = None) -> tuple[Ints, Floats]:
    """Return each row's best class under an affine map, and its lead over the rest.

    A row with a `given` class gets that one, whose lead may be negative.
    """
    scores = W @ X.T  # a row for each class, so that the comparisons vectorise
    found = np.empty((3, len(X)), np.float32)
    best, top, second = found[0], found[1], found[2]
    _find_best_two(scores, b, best, top, second)
    if given is None:
        return best.astype(np.int64), top - second
    given = np.where(given == UNKNOWN_CLASS, best.astype(np.int64), given)
    rival = np.where(given == best, second, top)
    return given, scores[given, np.arange(len(X))] + b[given] - rival


@kernel
def _find_best_two(scores: Floats, b: Floats, best: Floats, top: Floats, second: Floats) -> None:
    """Find each column's best class, that class's score and the second highest score.

    The class is a float and is chosen by arithmetic, or LLVM would not vectorise the loop.
    """
    for i in range(len(best)):
        best[i] = 0
        top[i] = scores[0, i] + b[0]
        second[i] = -np.inf
    for candidate in range(1, len(scores)):
        bias = b[candidate]
        number = np.float32(candidate)
        for i in range(len(best)):
            score = scores[candidate, i] + bias
            old_best, old_top, old_second = best[i], top[i], second[i]
            beaten = old_top if score > old_top else score
            best[i] = old_best + (number - old_best) * np.float32(score > old_top)
            top[i] = score if score > old_top else old_top
            second[i] = beaten if beaten > old_second else old_second
