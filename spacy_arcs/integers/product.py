"""Multiplying floats by a matrix that has been rounded to small integers.

Each row of the input and each column of the matrix has a scale of its own, and integer sums do not
depend on their order. So a row's result does not depend on the other rows.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..cache_lines import empty_rows
from ..jit import borrowing_kernel, kernel
from ..lanes import as_bytes, as_floats, at_least, highest, load, steps, store, zeros_for
from .instructions import GROUP
from .tile import COLUMNS, ROWS, sum_products

LARGEST_WEIGHT = 63
_LARGEST_INPUT = np.float32(127)
# The instructions take unsigned inputs, so this is added to each, and taken off the sums again.
_INPUT_OFFSET = 128
_ALL_BUT_SIGN = np.int32(0x7FFFFFFF)
_TINY = np.float32(1e-30)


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
    blocks = empty_rows(1, padded.size, columns.ravel()).reshape(n_blocks, n_groups, COLUMNS, GROUP)
    blocks[:] = padded.reshape(n_blocks, COLUMNS, n_groups, GROUP).swapaxes(1, 2)
    offsets = _INPUT_OFFSET * columns.sum(axis=1, dtype=np.int32)
    return RoundedMatrix(blocks, scales.astype(np.float32), offsets)


@kernel
def multiply(
    X: Floats,
    blocks: Ints,
    scales: Floats,
    offsets: Ints,
    bias: Floats | None,
    residual: Floats | None,
    Y: Floats,
) -> None:
    """Set `Y` to the product of `X` and a `RoundedMatrix`, plus any `bias` and `residual`.

    All the arrays are contiguous.
    """
    inputs = np.zeros((ROWS, blocks.shape[1] * GROUP), np.uint8)
    input_scales = np.empty(ROWS, np.float32)
    sums = empty_rows(ROWS, len(blocks) * COLUMNS, offsets)
    for first in range(0, len(X), ROWS):
        _round_inputs(X, first, inputs, input_scales)
        sum_products(inputs, blocks, sums)
        _scale_sums(sums, input_scales, scales, offsets, bias, residual, first, Y)


@borrowing_kernel
def _round_inputs(X: Floats, first: int, inputs: Ints, input_scales: Floats) -> None:
    n_rows, bits = min(ROWS, len(X) - first), X.view(np.int32)
    for row in range(n_rows):
        # Floats of one sign are in the order of their bits, in which NaN is the highest.
        largest = zeros_for(bits)
        for at in steps(X.shape[1]):
            largest = at_least(largest, load(bits[first + row], at) & _ALL_BUT_SIGN)
        input_scales[row] = (np.int32(highest(largest)).view(np.float32) + _TINY) / _LARGEST_INPUT
    for row in range(n_rows):
        factor = np.float32(1) / input_scales[row]
        for at in steps(X.shape[1]):
            store(inputs[row], at, as_bytes(load(X[first + row], at) * factor) + _INPUT_OFFSET)


@borrowing_kernel
def _scale_sums(
    sums: Ints,
    input_scales: Floats,
    scales: Floats,
    offsets: Ints,
    bias: Floats | None,
    residual: Floats | None,
    first: int,
    Y: Floats,
) -> None:
    for row in range(min(ROWS, len(Y) - first)):
        scale = input_scales[row]
        for at in steps(len(scales)):
            y = as_floats(load(sums[row], at) - load(offsets, at)) * scale * load(scales, at)
            if bias is not None:
                y += load(bias, at)
            if residual is not None:
                y += load(residual[first + row], at)
            store(Y[first + row], at, y)
