"""Handing tasks to workers of any kind, and taking the results back in order.

Workers are started with one *shared* value, which each gets once. A task is a function and an
item, and its result is `function(shared, item)`.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol, TypeVar

from ...errors import InputError

Item = TypeVar("Item")
Value = TypeVar("Value")
Function = Callable[[Any, Any], Any]

# Enough that a slow task does not leave the other workers idle.
_TASKS_PER_WORKER = 4


class Future(Protocol):
    """What those of Dask and of the standard library have in common."""

    def done(self) -> bool: ...

    def result(self) -> Any: ...


class Workers(NamedTuple):
    submit: Callable[[Function, Any], Future]
    n_workers: Callable[[], int]  # a cluster may grow or shrink

    def map(self, function: Callable[[Any, Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        """Submit all at once. This suits tasks whose arguments and results are small."""
        pending = deque(self.submit(function, item) for item in items)
        return _drain(pending, 0)

    def stream(
        self,
        function: Callable[[Any, Item], Value],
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
            yield from _drain(pending, _TASKS_PER_WORKER * self.n_workers())
            if pending and pauses_after(item):
                yield from _drain(pending, 0)
        yield from _drain(pending, 0)


def this_process(shared: Any) -> Workers:
    """Return "workers" that run each task here, at the moment when its result is asked for."""
    return Workers(lambda function, item: _Deferred(function, shared, item), lambda: 1)


class _Deferred(NamedTuple):
    function: Function
    shared: Any
    item: Any

    def done(self) -> bool:
        return True  # there is nothing to wait for

    def result(self) -> Any:
        return self.function(self.shared, self.item)


def _drain(pending: deque[Future], n_left: int) -> Iterator[Any]:
    """Give the results that are ready, and wait for more until only `n_left` are pending."""
    while len(pending) > n_left or (pending and pending[0].done()):
        yield pending.popleft().result()
