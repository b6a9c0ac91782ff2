"""Picking a class, and by how much it won."""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .losses import UNKNOWN_CLASS


def choose(W: Floats, b: Floats, X: Floats, given: Ints | None = None) -> tuple[Ints, Floats]:
    """Each row's best class under an affine map, or any `given` one, and its lead over the rest."""
    scores = W @ X.T  # a row for each class, so that the comparisons vectorise
    found = np.empty((3, len(X)), np.float32)
    best, top, second = found[0], found[1], found[2]
    _find_best_two(scores, b, best, top, second)
    if given is None:
        return best.astype(np.int64), top - second
    given = np.where(given == UNKNOWN_CLASS, best.astype(np.int64), given)
    return given, scores[given, np.arange(len(X))] + b[given] - np.where(given == best, second, top)


@kernel
def _find_best_two(scores: Floats, b: Floats, best: Floats, top: Floats, second: Floats) -> None:
    """The class is a float and is chosen by arithmetic, or LLVM would not vectorise the loop."""
    for i in range(len(best)):
        best[i], top[i], second[i] = 0, scores[0, i] + b[0], -np.inf
    for unit in range(1, len(scores)):
        bias, number = b[unit], np.float32(unit)
        for i in range(len(best)):
            score, old, runner, was = scores[unit, i] + bias, top[i], second[i], best[i]
            beaten = old if score > old else score
            best[i] = was + (number - was) * np.float32(score > old)
            top[i] = score if score > old else old
            second[i] = beaten if beaten > runner else runner
