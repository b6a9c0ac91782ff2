"""Worker processes on this machine.

`ProcessPoolExecutor` shares one pipe among its workers, and waits for ever if one is killed halfway
through a result. Here each has a pipe of its own, which ends when it does.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

from ...errors import InputError
from .tasks import Function, Workers

# Forked workers start at once and share the model's memory, but forking is safe on Linux only.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_ATTEMPTS = 3
_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@contextmanager
def local_workers(shared: Any, count: int) -> Iterator[Workers]:
    """Start processes, and a thread for each that waits for its results."""
    workers: list[_Worker] = []
    idle: SimpleQueue[_Worker] = SimpleQueue()
    threads = ThreadPoolExecutor(count)

    def call(function: Function, item: Any) -> Any:
        worker = idle.get()
        try:
            return worker.call(function, item)
        finally:
            idle.put(worker)

    try:
        for _ in range(count):
            workers.append(_Worker(shared))
            idle.put(workers[-1])
        yield Workers(lambda function, item: threads.submit(call, function, item), lambda: count)
    finally:
        for worker in workers:
            worker.stop()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.reap()


class _Worker:
    """A process that runs one task at a time, and is replaced if it dies."""

    def __init__(self, shared: Any) -> None:
        self._shared = shared
        self._lock = threading.Lock()
        self._is_stopped = False
        self._start(_START_METHOD)

    def call(self, function: Function, item: Any) -> Any:
        for _ in range(_ATTEMPTS):
            try:
                self._pipe.send((function, item))
                value, error = self._pipe.recv()
            except (EOFError, OSError):
                self._replace()
                continue
            if error:
                raise error
            return value
        raise InputError(
            f"{_ATTEMPTS} workers in turn died on the same piece of the input. If memory is short, "
            "use fewer --jobs"
        )

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            self._process.kill()

    def reap(self) -> None:
        self._process.join()
        self._pipe.close()

    def _start(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self._pipe, far_end = context.Pipe()
        with far_end:
            self._process = context.Process(
                target=_serve, args=[far_end, self._shared], daemon=True
            )
            self._process.start()

    def _replace(self) -> None:
        with self._lock:
            if not self._is_stopped:
                self._process.kill()
                self.reap()
                logging.getLogger("spacy_arcs").warning(
                    "A worker died, with exit code %s. Starting another.", self._process.exitcode
                )
                self._start("spawn")  # there are threads by now, whose locks a fork would copy


def _serve(pipe: Connection, shared: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and stops us
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the parent's handler
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()  # or the collector would touch, and so copy, all the pages shared with the parent
    _limit_threads()
    try:
        while True:
            function, item = pipe.recv()
            pipe.send(_attempt(function, shared, item))
    except (EOFError, OSError):
        return  # the parent has gone


def _attempt(function: Function, shared: Any, item: Any) -> tuple[Any, Exception | None]:
    try:
        return function(shared, item), None
    except Exception as error:
        if not isinstance(error, InputError):
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _limit_threads() -> None:
    """Give BLAS and OpenMP one thread, since the workers fill the cores between them."""
    threadpool_limits(1)
    # That reaches only the libraries that are loaded. The others read these when they load.
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
