"""`spacy-arcs evaluate`"""

import json
from typing import Annotated

import typer

from ..files import DEFAULT_ENCODING, writing
from .options import Encoding


def evaluate(
    gold: Annotated[str, typer.Argument(metavar="GOLD.conllu")],
    system: Annotated[str, typer.Argument(metavar="SYSTEM.conllu", help="- for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with fractions.")] = False,
    by_relation: Annotated[
        bool, typer.Option("--by-relation", help="Add LAS for each relation.")
    ] = False,
    by_length: Annotated[bool, typer.Option("--by-length", help="Add LAS by arc length.")] = False,
    confusions: Annotated[
        int, typer.Option(min=0, metavar="N", help="Add the N commonest confusions of relations.")
    ] = 0,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="OTHER.conllu", help="Add a paired bootstrap test against this system."
        ),
    ] = None,
    encoding: Encoding = DEFAULT_ENCODING,
) -> None:
    """Score a parse against gold, by the CoNLL 2018 metrics."""
    from ..render.reports import format_scores
    from ..treebank.evaluation import evaluate

    scores = evaluate(
        gold,
        system,
        by_relation=by_relation,
        by_length=by_length,
        confusions=confusions,
        against=against,
        encoding=encoding,
    )
    with writing(None) as output:
        print(json.dumps(scores, indent=2) if as_json else format_scores(scores), file=output)
