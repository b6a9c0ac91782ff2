"""`spacy-arcs train`"""

import json
import sys
from contextlib import redirect_stdout
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer

from ..about import UD_MIRROR, UD_RELEASE
from ..errors import InputError
from ..files import DEFAULT_ENCODING
from .options import Encoding, SkipBad, skipping


def train(
    # The overrides come in this list too, since they are not options that Typer knows.
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="TREEBANK... OUT_DIR",
            help="Folders or files of CoNLL-U, or names to download, such as UD_German-GSD. "
            "The model follows the first one's conventions. OUT_DIR gets model-best.",
        ),
    ],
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
    release: Annotated[
        str, typer.Option(metavar="TAG", help="The release to download.")
    ] = UD_RELEASE,
    mirror: Annotated[str, typer.Option(metavar="URL", help="Where to download from.")] = UD_MIRROR,
    gpu_id: Annotated[int, typer.Option(help="The GPU for a transformer; -1 for none.")] = -1,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Train a pipeline on one treebank, or on several.

    Further options of the form --section.key VALUE override the config, as in `spacy train`.
    """
    from ..training import run as training

    places = list(takewhile(lambda argument: not argument.startswith("-"), arguments))
    overrides = _parse_overrides(arguments[len(places) :])
    if len(places) < 2:
        raise InputError("name a treebank and then OUT_DIR, before any --section.key VALUE")
    *treebanks, output = places
    # spaCy reports on standard output, which is for results.
    with redirect_stdout(sys.stderr), skipping(skip_bad) as on_fault:
        best = training.train(
            treebanks,
            output,
            lang=lang,
            config=config,
            overrides=overrides,
            base_model=base_model,
            vectors=vectors,
            lexicon=lexicon,
            release=release,
            mirror=mirror,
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
