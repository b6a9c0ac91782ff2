"""What all our layers share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from ..arrays import Floats, Ints
from ..jit import borrowing_kernel
from ..lanes import load, steps, store

Backprop = Callable[[Floats], Any]

# The compiled loops need host memory, so our layers stay on the CPU even when a GPU is active.
CPU = NumpyOps()

# glibc hands freed memory back to the system once it exceeds twice the largest block freed so far
# (up to 32 MB). Without this, each batch faults its pages in anew, at a fifth of the total time.
np.empty(31 << 20, np.uint8)

# thinc's own types tell arrays apart by rank; ours are plain NumPy arrays.
Layer = Model[Any, Any]


def param(model: Layer, name: str) -> Floats:
    return model.get_param(name)  # type: ignore[return-value]


def set_param(model: Layer, name: str, value: Any) -> None:
    model.set_param(name, np.ascontiguousarray(value, np.float32))  # type: ignore[arg-type]


def inc_grad(model: Layer, name: str, gradient: Any) -> None:
    model.inc_grad(name, gradient)


def random_weights(n_inputs: int, n_outputs: int) -> Any:
    return np.random.uniform(-1, 1, (n_inputs, n_outputs)) / np.sqrt(n_inputs)


def column_sums(X: Floats) -> Floats:
    """Compute `X.sum(0)` at BLAS speed."""
    return np.ones(len(X), np.float32) @ X


@borrowing_kernel
def gather_add(totals: Floats, table: Floats, indices: Ints) -> None:
    """Add to each row of `totals` the row of `table` that `indices` names."""
    for i in range(len(indices)):
        add_row(totals[i], table[indices[i]])


@borrowing_kernel
def scatter_add(totals: Floats, indices: Ints, rows: Floats) -> None:
    """Add each of `rows` to the row of `totals` that `indices` names."""
    for i in range(len(indices)):
        add_row(totals[indices[i]], rows[i])


@borrowing_kernel
def add_row(target: Floats, row: Floats) -> None:
    for at in steps(len(row)):
        store(target, at, load(target, at) + load(row, at))
