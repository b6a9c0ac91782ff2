"""Picking a class, and by how much it won."""

import numpy as np

from ..jit import kernel
from ..trees import Floats, Ints


def choose(W: Floats, b: Floats, X: Floats, given: Ints | None = None) -> tuple[Ints, Floats]:
    """Each row's best class under an affine map, or the `given` one, and its lead over the rest."""
    scores = W @ X.T  # a row for each class, so that the comparisons vectorise
    best, leaders = np.empty(len(X), np.int32), np.empty((2, len(X)), np.float32)
    _find_best_two(scores, b, best, leaders)
    if given is None:
        return best, leaders[0] - leaders[1]
    own = scores[given, np.arange(len(X))] + b[given]
    return given, own - np.where(given == best, leaders[1], leaders[0])


@kernel
def _find_best_two(scores: Floats, b: Floats, best: Ints, leaders: Floats) -> None:
    top, second = leaders[0], leaders[1]
    for i in range(len(best)):
        best[i], top[i], second[i] = 0, scores[0, i] + b[0], -np.inf
    for unit in range(1, len(scores)):
        row, bias, number = scores[unit], b[unit], np.int32(unit)
        for i in range(len(best)):
            score, old, runner = row[i] + bias, top[i], second[i]
            beaten = old if score > old else score
            best[i] = number if score > old else best[i]
            top[i], second[i] = score if score > old else old, beaten if beaten > runner else runner
