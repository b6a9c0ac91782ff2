"""Muon (Jordan et al. 2024): a step for a dense matrix that is equally long in all directions."""

import numpy as np

from ..arrays import Floats

_MOMENTUM = 0.95
# The size of a typical entry of an Adam step, so that one learning rate serves both.
_LIKE_ADAM = 0.2
# A few rounds of this odd polynomial take any singular value up to 1 to somewhere near 1.
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315
_ROUNDS = 5


def muon_step(momentum: Floats, gradient: Floats) -> Floats:
    """Add the gradient to the momentum, in place, and return the step for a learning rate of 1."""
    momentum *= _MOMENTUM
    momentum += gradient
    direction = orthogonalize(gradient + _MOMENTUM * momentum)
    return _LIKE_ADAM * max(gradient.shape) ** 0.5 * direction


def orthogonalize(matrix: Floats) -> Floats:
    """Bring the singular values near 1, and keep the singular vectors (Newton and Schulz)."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-7))
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = _LINEAR * matrix + (_CUBIC * square + _QUINTIC * (square @ square)) @ matrix
    return matrix
