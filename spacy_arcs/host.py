"""Settings of the whole process that a call needs for a while, and must put back."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import wraps
from typing import Any

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def shared_setting(setting: Callable[[], AbstractContextManager[object]]) -> Callable[[], Any]:
    """Make a context safe for threads: the first to enter sets it, and the last puts it back.

    Otherwise a second thread would take the first one's value for the original.
    """
    lock, stack, n_users = threading.Lock(), ExitStack(), 0

    @contextmanager
    @wraps(setting)
    def shared() -> Iterator[None]:
        nonlocal n_users
        with lock:
            if n_users == 0:
                stack.enter_context(setting())
            n_users += 1
        try:
            yield
        finally:
            with lock:
                n_users -= 1
                if n_users == 0:
                    stack.close()

    return shared


@shared_setting
@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Keep the garbage collector from scanning rows, which are many and form no cycles.

    This sets a threshold, since srsly turns a disabled collector on again.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if gc.get_threshold()[0] == _OBJECTS_BETWEEN_COLLECTIONS:  # else the host has set its own
            gc.set_threshold(*thresholds)


@shared_setting
def one_blas_thread() -> AbstractContextManager[object]:
    """Multiply matrices in one thread. With more, the last bits of a product depend on how many."""
    import numpy  # noqa: F401 (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")
