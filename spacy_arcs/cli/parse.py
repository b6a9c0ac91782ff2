"""`spacy-arcs parse`"""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM, check_output
from .options import Encoding, SkipBad, skipping


def parse(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Files or folders; else standard input."),
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The pipeline; the bundled English by default.")
    ] = "spacy_arcs",
    input_format: Annotated[
        Literal["text", "lines", "conllu"] | None,
        typer.Option(
            "--from",
            help="Running text, one sentence a line, or CoNLL-U whose words and sentences are "
            "kept. By default conllu for a file so named, and otherwise text.",
        ),
    ] = None,
    output_format: Annotated[
        Literal["conllu", "jsonl", "spacy"] | None,
        typer.Option("--to", help="By default that of the output's name, and otherwise conllu."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file to write; else standard output.")
    ] = None,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Parse text or CoNLL-U."""
    from tqdm import tqdm

    from ..pipeline.loading import load_parser
    from ..pipeline.outputs import open_output
    from ..pipeline.streaming import list_inputs, parse_files

    inputs = list_inputs(files or [STANDARD_STREAM], input_format)
    check_output(output, inputs)
    nlp = load_parser(model)
    # A progress line would get tangled with results, or with typing, on the same terminal.
    shares_terminal = (not output and sys.stdout.isatty()) or (not files and sys.stdin.isatty())
    quiet = shares_terminal or not sys.stderr.isatty()
    try:
        with (
            skipping(skip_bad) as on_fault,
            open_output(output, output_format) as write,
            tqdm(unit=" tokens", unit_scale=True, disable=quiet) as progress,
        ):
            for batch in parse_files(
                nlp, inputs, input_format, encoding=encoding, on_fault=on_fault
            ):
                write(batch)
                progress.update(sum(map(len, batch.docs)))
    except BrokenPipeError:
        # The reader has all that it wants. Python flushes once more on exit, so give it a sink.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
