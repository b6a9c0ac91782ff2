"""Options that several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from ..errors import InputError
from ..treebank.reader import FaultHandler

Encoding = Annotated[str, typer.Option(metavar="NAME", help="The encoding of the input.")]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Skip and count faulty CoNLL-U sentences.")
]

_FAULTS_SHOWN = 20


@contextmanager
def skipping(skip_bad: bool) -> Iterator[FaultHandler | None]:
    """The reader's `on_fault` for --skip-bad: it shows the first faults, and in the end a count."""
    count = 0

    def skip(error: InputError) -> None:
        nonlocal count
        count += 1
        if count <= _FAULTS_SHOWN:
            print(f"Skipped: {error}", file=sys.stderr)

    yield skip if skip_bad else None
    if count:
        print(f"Skipped {count:,} faulty sentence{'s' * (count > 1)}.", file=sys.stderr)
