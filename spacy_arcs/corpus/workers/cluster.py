"""The workers of a Dask cluster."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import InputError
from ...host import one_blas_thread, shared_setting
from .tasks import Function, Future, Workers


@contextmanager
def cluster_workers(shared: Any, address: str) -> Iterator[Workers]:
    """Connect to a scheduler, which itself gives a dead worker's tasks to another."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address}: {error}. `dask scheduler` starts one, "
            "and prints its address"
        ) from None

    def submit(function: Function, item: Any) -> Future:
        """Dask's own futures end with the scheduler. Those of `get_executor` may wait for ever."""
        return client.submit(_run, on_cluster, _Opaque((function, item)), pure=False)

    def count() -> int:
        return max(len(client.nthreads()), 1)

    with _closing_quietly(client):
        if not client.nthreads():
            logging.getLogger("spacy_arcs").warning(
                "Waiting for a worker: start one with `dask worker %s`.", address
            )
        try:
            # As the result of a task, it stays in each worker's memory, and outlives any of them.
            on_cluster = client.submit(_Opaque.itself, _Opaque(shared), pure=False)
            yield Workers(submit, count)
        except KilledWorker:
            raise InputError(
                "several workers in turn died on the same piece of the input: see their logs"
            ) from None
        except ModuleNotFoundError as error:
            raise InputError(f"{error}: install the same packages on every machine") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CommClosedError):
                raise
            raise InputError(f"lost the Dask scheduler at {address}") from None


@contextmanager
def _closing_quietly(client: Any) -> Iterator[None]:
    """Dask and its event loop log a traceback for each request that closing cuts short."""
    try:
        yield
    finally:
        with _logging_disabled():
            client.close()


@shared_setting
@contextmanager
def _logging_disabled() -> Iterator[None]:
    level = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(level)


class _Opaque:
    """Holds a value that Dask would otherwise search for tasks, item by item."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def itself(self) -> "_Opaque":
        return self


def _run(shared: _Opaque, task: _Opaque) -> Any:
    function, item = task.value
    with one_blas_thread():
        return function(shared.value, item)
