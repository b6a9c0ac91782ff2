"""Multiplying floats by a matrix that has been rounded to small integers.

Each row of the input and each column of the matrix has a scale of its own, and integer sums do not
depend on their order. So a row's result does not depend on the other rows.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .instructions import GROUP
from .tile import COLUMNS, ROWS, sum_products

LARGEST_WEIGHT = 63
_LARGEST_INPUT = np.float32(127)
# The instructions take unsigned inputs, so this is added to each, and taken off the sums again.
_INPUT_OFFSET = 128
_ALL_BUT_SIGN = np.int32(0x7FFFFFFF)
_TINY = np.float32(1e-30)
_CACHE_LINE = 64


class RoundedMatrix(NamedTuple):
    blocks: Ints  # the integers, padded with zeros and in the order that `sum_products` reads
    # For each column:
    scales: Floats
    offsets: Ints  # what `_INPUT_OFFSET` adds to its sum


def round_rows(matrix: Floats, largest: int) -> tuple[Ints, Floats]:
    """Return integers up to `largest` in size, and the scale that turns each row back."""
    scales = np.abs(matrix).max(axis=1, initial=_TINY) / np.float32(largest)
    return np.nan_to_num(np.rint(matrix / scales[:, None])).astype(np.int8), scales


def round_matrix(W: Floats) -> RoundedMatrix:
    """Round a matrix of shape (inputs, outputs)."""
    columns, scales = round_rows(W.T, LARGEST_WEIGHT)
    padded = np.pad(columns, [(0, -W.shape[1] % COLUMNS), (0, -len(W) % GROUP)])
    n_blocks, n_groups = len(padded) // COLUMNS, padded.shape[1] // GROUP
    blocks = _aligned_bytes(padded.size).reshape(n_blocks, n_groups, COLUMNS, GROUP)
    blocks[:] = padded.reshape(n_blocks, COLUMNS, n_groups, GROUP).swapaxes(1, 2)
    offsets = _INPUT_OFFSET * columns.sum(axis=1, dtype=np.int32)
    return RoundedMatrix(blocks, scales.astype(np.float32), offsets)


def _aligned_bytes(size: int) -> Any:
    """Allocate bytes that begin a cache line. A vector that spans two lines loads at half speed."""
    spare = np.empty(size + _CACHE_LINE, np.int8)
    return spare[-spare.ctypes.data % _CACHE_LINE :][:size]


@kernel
def multiply(
    X: Floats, blocks: Ints, scales: Floats, offsets: Ints, bias: Floats, Y: Floats
) -> None:
    """Set `Y` to the product of `X` and a `RoundedMatrix`, plus `bias` unless that is empty."""
    inputs = np.zeros((ROWS, blocks.shape[1] * GROUP), np.uint8)
    input_scales = np.empty(ROWS, np.float32)
    sums = np.empty((ROWS, len(blocks) * COLUMNS), np.int32)
    if not len(bias):
        bias = np.zeros(len(scales), np.float32)
    bits = X.view(np.int32)
    for first in range(0, len(X), ROWS):
        n_rows = min(ROWS, len(X) - first)
        for row in range(n_rows):
            # Floats of one sign are in the order of their bits, and integers vectorise better.
            largest = np.int32(0)
            for k in range(X.shape[1]):
                largest = max(largest, np.int32(bits[first + row, k] & _ALL_BUT_SIGN))
            input_scales[row] = (np.int32(largest).view(np.float32) + _TINY) / _LARGEST_INPUT
        for row in range(n_rows):
            factor = np.float32(1) / input_scales[row]
            for k in range(X.shape[1]):
                inputs[row, k] = np.int32(np.rint(X[first + row, k] * factor)) + _INPUT_OFFSET
        sum_products(inputs, blocks, sums)
        for row in range(n_rows):
            scale = input_scales[row]
            for j in range(len(scales)):
                total = np.float32(np.int32(sums[row, j] - offsets[j]))
                Y[first + row, j] = total * scale * scales[j] + bias[j]
