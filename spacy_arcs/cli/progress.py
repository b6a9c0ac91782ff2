"""What the commands that stream their results share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from ..faults import FaultHandler
from ..files import format_named_by
from .options import FormatName, skipping


@contextmanager
def reporting(
    files: list[str] | None, input_format: FormatName, output: str | None, skip_bad: bool
) -> Iterator[tuple[FaultHandler | None, Callable[[int], None]]]:
    """Yield an `on_fault` and an `on_progress` that write to standard error."""
    # A progress line would get tangled with results, or with typing, on the same terminal.
    shares_terminal = (not output and sys.stdout.isatty()) or (not files and sys.stdin.isatty())
    quiet = shares_terminal or not sys.stderr.isatty()
    formats = {input_format or format_named_by(path) for path in files or [""]}
    unit = "sentence" if formats == {"conllu"} else "record"
    with (
        skipping(skip_bad, unit) as on_fault,
        ExitStack() as stack,
    ):

        @cache
        def line() -> Any:
            """Make the progress line on first use, so that its clock leaves out the loading."""
            from tqdm import tqdm

            return stack.enter_context(tqdm(unit=" tokens", unit_scale=True))

        yield on_fault, lambda n_tokens: None if quiet else line().update(n_tokens)
