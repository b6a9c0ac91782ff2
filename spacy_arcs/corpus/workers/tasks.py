"""Handing tasks to workers of any kind, and taking the results back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol, TypeVar

from threadpoolctl import threadpool_limits

from ...errors import InputError

Item = TypeVar("Item")
Value = TypeVar("Value")

# Enough that a slow task does not leave the other workers idle.
_TASKS_PER_WORKER = 4


class Future(Protocol):
    """What those of Dask and of the standard library have in common."""

    def done(self) -> bool: ...

    def result(self) -> Any: ...


class Workers(NamedTuple):
    submit: Callable[[Callable[[Any], Any], Any], Future]
    n_workers: Callable[[], int]  # a cluster may grow or shrink

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        """Submit all at once: for tasks whose arguments and results are small."""
        pending = deque(self.submit(function, item) for item in items)
        return _drain(pending, 0)

    def stream(
        self,
        function: Callable[[Item], Value],
        items: Iterable[Item],
        pauses_after: Callable[[Item], bool],
    ) -> Iterator[Value]:
        """Read only a little ahead, and give all that is due before the input pauses or fails."""
        pending: deque[Future] = deque()
        source = iter(items)
        while True:
            try:
                item = next(source, None)
            except InputError:
                yield from _drain(pending, 0)
                raise
            if item is None:
                break
            pending.append(self.submit(function, item))
            n_ahead = 0 if pauses_after(item) else _TASKS_PER_WORKER * self.n_workers()
            yield from _drain(pending, n_ahead)
        yield from _drain(pending, 0)


def _drain(pending: deque[Future], n_left: int) -> Iterator[Any]:
    while len(pending) > n_left or (pending and pending[0].done()):
        yield pending.popleft().result()


def limit_threads() -> None:
    """The workers fill the cores between them, so BLAS and OpenMP get one thread in each."""
    threadpool_limits(1)
    # That reaches only the libraries that are loaded. The others read these when they load.
    for name in (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    ):
        os.environ[name] = "1"
