"""What the commands that stream their results share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def streaming(
    files: list[str] | None, output: Path | None
) -> Iterator[Callable[[Iterable[Any]], Iterator[Any]]]:
    """Yield a function that passes batches by a progress line, and end quietly on a closed pipe."""
    from tqdm import tqdm

    def counted(batches: Iterable[Any]) -> Iterator[Any]:
        with tqdm(unit=" tokens", unit_scale=True, disable=quiet) as progress:
            for batch in batches:
                yield batch
                progress.update(sum(map(len, batch.docs)))

    # A progress line would get tangled with results, or with typing, on the same terminal.
    shares_terminal = (not output and sys.stdout.isatty()) or (not files and sys.stdin.isatty())
    quiet = shares_terminal or not sys.stderr.isatty()
    try:
        yield counted
    except BrokenPipeError:
        # The reader has all that it wants. Python flushes once more on exit, so give it a sink.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
