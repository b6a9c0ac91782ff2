"""`spacy-arcs evaluate`"""

import json
from typing import Annotated

import typer

from ..files import DEFAULT_ENCODING
from .options import Encoding


def evaluate(
    gold: Annotated[str, typer.Argument(metavar="GOLD.conllu")],
    system: Annotated[str, typer.Argument(metavar="SYSTEM.conllu", help="- for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with fractions.")] = False,
    encoding: Encoding = DEFAULT_ENCODING,
) -> None:
    """Score a parse against gold, by the CoNLL 2018 metrics."""
    from ..treebank.metrics import compare

    table = compare(gold, system, encoding=encoding).table()
    if as_json:
        print(json.dumps({name: score.to_dict() for name, score in table.items()}, indent=2))
        return
    print(f"{'Metric':<10} {'Precision':>9} {'Recall':>9} {'F1':>9}")
    for name, score in table.items():
        print(f"{name:<10}", *(f"{100 * value:9.2f}" for value in score.to_dict().values()))
    words, sentences = (
        "the gold ones" if table[name].f1 == 1 else "the system's own"
        for name in ("Words", "Sentences")
    )
    print(f"\nWords are {words}, and sentences are {sentences}.")
    print("Punctuation is counted, and relation subtypes are ignored.")
