"""Picking a class, and by how much it won."""

import numpy as np

from ...arrays import Floats, Ints
from ...jit import kernel
from ..losses import UNKNOWN_CLASS

_NONE_GIVEN = np.zeros(0, np.int64)


def choose(scores: Floats, given: Ints | None = None) -> tuple[Ints, Floats]:
    """Return each row's best class, and its lead over the rest.

    A row with a `given` class gets that one, whose lead may be negative.
    """
    return _choose(scores, _NONE_GIVEN if given is None else given)


@kernel
def _choose(scores: Floats, given: Ints) -> tuple[Ints, Floats]:
    classes, margins = np.empty(len(scores), np.int64), np.empty(len(scores), np.float32)
    for i in range(len(scores)):
        best = 0
        top = second = np.float32(-np.inf)
        for candidate in range(scores.shape[1]):
            score = scores[i, candidate]
            best = candidate if score > top else best
            second = max(second, min(top, score))
            top = max(top, score)
        chosen = given[i] if len(given) and given[i] != UNKNOWN_CLASS else best
        classes[i] = chosen
        margins[i] = scores[i, chosen] - (second if chosen == best else top)
    return classes, margins
