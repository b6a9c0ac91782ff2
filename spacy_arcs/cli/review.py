"""`spacy-arcs review`"""

from typing import Annotated

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM
from .options import Encoding, OutputName, SkipBad, skipping


def review(
    source: Annotated[
        str,
        typer.Argument(
            metavar="[PARSED]",
            help="CoNLL-U from parse --confidence: a file or a folder; else standard input.",
            show_default=False,
        ),
    ] = STANDARD_STREAM,
    output: OutputName = None,
    words: Annotated[
        int | None, typer.Option(metavar="N", help="Stop once this many words are listed.")
    ] = None,
    exclude: Annotated[
        str | None, typer.Option(metavar="TREEBANK", help="Leave out the sentences that it has.")
    ] = None,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """List parsed sentences for correction, the least certain first."""
    from ..treebank import review as reviewing

    with skipping(skip_bad) as on_fault:
        reviewing.review(
            source, output, words=words, exclude=exclude, encoding=encoding, on_fault=on_fault
        )
