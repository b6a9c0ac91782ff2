"""`spacy-arcs convert`"""

from typing import Annotated

import typer

from ..files import DEFAULT_ENCODING
from .options import Encoding, SkipBad, skipping


def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A file, a folder, or -.")],
    target: Annotated[str, typer.Argument(metavar="OUT", help="A file, or - for CoNLL-U.")],
    sentences_per_doc: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most sentences in one Doc.")
    ] = 10,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Convert between .conllu and .spacy, with nothing lost."""
    from ..formats import conversion

    with skipping(skip_bad) as on_fault:
        conversion.convert(
            source,
            target,
            sentences_per_doc=sentences_per_doc,
            encoding=encoding,
            on_fault=on_fault,
        )
