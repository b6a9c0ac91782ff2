"""What the commands that stream their results share."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from ..treebank.reader import FaultHandler
from .options import InputFormat, skipping


@contextmanager
def reporting(
    files: list[str] | None, input_format: InputFormat, output: str | None, skip_bad: bool
) -> Iterator[tuple[FaultHandler | None, Callable[[int], None]]]:
    """Yield an `on_fault` and an `on_progress` that write to standard error."""
    from tqdm import tqdm

    from ..pipeline.streaming import format_of
    from ..scaling.running import names_folder

    # A progress line would get tangled with results, or with typing, on the same terminal.
    shares_terminal = (not output and sys.stdout.isatty()) or (not files and sys.stdin.isatty())
    quiet = shares_terminal or not sys.stderr.isatty()
    formats = {format_of(path, input_format) for path in files or [""]}
    unit = "sentence" if formats == {"conllu"} else "record"
    with (
        ending_on_closed_pipe(),
        skipping(skip_bad or names_folder(output), unit) as on_fault,
        ExitStack() as stack,
    ):

        @cache
        def line() -> Any:
            """Made on first use, so that its clock does not count the loading."""
            return stack.enter_context(tqdm(unit=" tokens", unit_scale=True, disable=quiet))

        yield on_fault, lambda n_tokens: line().update(n_tokens)


@contextmanager
def ending_on_closed_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # The reader has all that it wants. Python flushes once more on exit, so give it a sink.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
