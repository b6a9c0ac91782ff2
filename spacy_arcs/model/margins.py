"""Picking a class, and by how much it won."""

import numpy as np

from ..jit import kernel
from ..trees import Floats, Ints
from .losses import UNKNOWN_CLASS


def choose(scores: Floats, given: Ints | None = None) -> tuple[Ints, Floats]:
    """Each row's best class, unless one is `given`, and its lead over the best of the others."""
    classes = scores.argmax(axis=1)
    if given is not None:
        classes = np.where(given == UNKNOWN_CLASS, classes, given)
    margins = np.empty(len(scores), np.float32)
    _find_margins(scores, classes, margins)
    return classes, margins


@kernel
def _find_margins(scores: Floats, classes: Ints, margins: Floats) -> None:
    for i in range(len(scores)):
        rival = np.float32(-np.inf)
        for j in range(scores.shape[1]):
            rival = scores[i, j] if scores[i, j] > rival and j != classes[i] else rival
        margins[i] = scores[i, classes[i]] - rival
