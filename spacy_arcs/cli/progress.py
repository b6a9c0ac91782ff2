"""What the commands that stream their results share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def streaming(
    files: list[str] | None, output: Path | None
) -> Iterator[Callable[[Iterable[Sized]], object]]:
    """Yield a function that adds Docs to a progress line, and end quietly on a closed pipe."""
    from tqdm import tqdm

    # A progress line would get tangled with results, or with typing, on the same terminal.
    shares_terminal = (not output and sys.stdout.isatty()) or (not files and sys.stdin.isatty())
    quiet = shares_terminal or not sys.stderr.isatty()
    try:
        with tqdm(unit=" tokens", unit_scale=True, disable=quiet) as progress:
            yield lambda docs: progress.update(sum(map(len, docs)))
    except BrokenPipeError:
        # The reader has all that it wants. Python flushes once more on exit, so give it a sink.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
