"""Options that several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..faults import FaultHandler, Skipped

FileNames = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FILE]...", help="Files or folders; else standard input."),
]
ModelName = Annotated[
    str, typer.Option(metavar="NAME|DIR", help="The pipeline; the bundled English by default.")
]
FormatName = Annotated[
    Literal["text", "lines", "conllu", "jsonl"] | None,
    typer.Option(
        "--from",
        help="Running text, one sentence a line, CoNLL-U whose words and sentences are kept, "
        'or JSON Lines with "id" and "text". By default as the file is named, and otherwise text.',
    ),
]
OutputName = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="A file to write; else standard output."),
]
# Not a Path, which would drop a folder's last slash and one of a URL's.
OutputOrShards = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="A file to write, or a FOLDER/ or URL for shards; else standard output.",
    ),
]
Jobs = Annotated[
    int, typer.Option("--jobs", "-j", metavar="N", help="Worker processes; 0 for one a core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Compress = Annotated[Literal["gz", "xz", "bz2"] | None, typer.Option(help="Compress the shards.")]
ShardSize = Annotated[
    float | None, typer.Option(metavar="MB", help="The input for each shard; 8 by default.")
]
BeamWidth = Annotated[
    int | None, typer.Option(metavar="N", help="Search with a beam; 1 is greedy, and the fastest.")
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The encoding of the input.")]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Skip and count faulty sentences, records and lines.")
]

_FAULTS_SHOWN = 20


@contextmanager
def skipping(skip_bad: bool, unit: str = "sentence") -> Iterator[FaultHandler | None]:
    """Yield an `on_fault` for --skip-bad, which shows the first faults, and in the end a count."""
    count = n_characters = 0

    def skip(error: InputError) -> None:
        nonlocal count, n_characters
        n_characters += error.n_characters if isinstance(error, Skipped) else 0
        count += 1
        if count <= _FAULTS_SHOWN:
            print(f"Skipped: {error}", file=sys.stderr)

    yield skip if skip_bad else None
    if count:
        units = unit if count == 1 else f"{unit}s"
        cost = f"That left out {n_characters:,} characters of the input."
        print(f"Skipped {count:,} faulty {units}. {cost}", file=sys.stderr)
