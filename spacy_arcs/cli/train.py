"""`spacy-arcs train`"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..files import DEFAULT_ENCODING
from .options import Encoding, SkipBad, skipping


def train(
    context: typer.Context,
    treebank: Annotated[Path, typer.Argument(metavar="TREEBANK_DIR", help="CoNLL-U files.")],
    output: Annotated[Path, typer.Argument(metavar="OUT_DIR", help="Gets model-best.")],
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="By default, the file names' prefix.")
    ] = None,
    config: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE", help="default, accurate, transformer, biaffine and others."
        ),
    ] = None,
    base_model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR", help="Fine-tune this pipeline; spacy_arcs is the bundled."
        ),
    ] = None,
    vectors: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="A pretrained model, or a pipeline with vectors."),
    ] = None,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Words, or forms and their lemmas.")
    ] = None,
    gpu_id: Annotated[int, typer.Option(help="The GPU for a transformer; -1 for none.")] = -1,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Train a pipeline on a treebank.

    Further options of the form --section.key VALUE override the config, as in `spacy train`.
    """
    from ..training import run as training

    overrides = _parse_overrides(context.args)
    # spaCy reports on standard output, which is for results.
    with redirect_stdout(sys.stderr), skipping(skip_bad) as on_fault:
        best = training.train(
            treebank,
            output,
            lang=lang,
            config=config,
            overrides=overrides,
            base_model=base_model,
            vectors=vectors,
            lexicon=lexicon,
            gpu_id=gpu_id,
            encoding=encoding,
            on_fault=on_fault,
        )
    print(best)


def _parse_overrides(arguments: list[str]) -> dict[str, Any]:
    """Read `--section.key VALUE` and `--section.key=VALUE`. A VALUE is JSON, or else a string."""
    overrides = {}
    rest = iter(arguments)
    for argument in rest:
        key, equals, given = argument.partition("=")
        if not key.startswith("--") or "." not in key:
            raise InputError(f"{key} is neither an option nor a setting like --training.max_steps")
        value = given if equals else next(rest, None)
        if value is None:
            raise InputError(f"{key} needs a value")
        try:
            overrides[key[2:]] = json.loads(value)
        except ValueError:
            overrides[key[2:]] = value
    return overrides
