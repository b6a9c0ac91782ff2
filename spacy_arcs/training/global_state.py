"""Putting back what spaCy's training changes for the whole process."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
from thinc.api import get_current_ops, set_current_ops
from thinc.compat import cupy, has_cupy_gpu

from ..layers.torch_state import restoring_torch_generators


@contextmanager
def restoring_global_state() -> Iterator[None]:
    """Restore the generators that `fix_random_seed` seeds, and thinc's choice of device."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(set_current_ops, get_current_ops())
        stack.enter_context(restoring_torch_generators())
        if has_cupy_gpu:
            stack.callback(cupy.random.set_random_state, cupy.random.get_random_state())
            cupy.random.set_random_state(cupy.random.RandomState())
        yield
