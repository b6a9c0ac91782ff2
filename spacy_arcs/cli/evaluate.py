"""`spacy-arcs evaluate`"""

import json
from collections.abc import Iterable
from typing import Annotated

import typer

from ..errors import InputError
from ..files import (
    DEFAULT_ENCODING,
    STANDARD_STREAM,
    check_output,
    choose_output_format,
    files_in,
    writing,
)
from ..host import collecting_rarely
from .options import Encoding


@collecting_rarely()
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
    html: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Also draw gold against predicted trees in this file."),
    ] = None,
    encoding: Encoding = DEFAULT_ENCODING,
) -> None:
    """Score a parse against gold, by the CoNLL 2018 metrics."""
    from ..render.reports import format_scores
    from ..treebank.alignment import Analysis
    from ..treebank.evaluation import read_gold, read_system, score
    from ..treebank.reader import CONLLU_TYPES
    from ..treebank.sentence import Sentence

    if html == STANDARD_STREAM:
        raise InputError("the scores go to standard output: give --html a file's name")
    choose_output_format(html, None, ["html"])
    golds, systems = files_in(gold, CONLLU_TYPES), files_in(system, CONLLU_TYPES)
    others = [] if against is None else files_in(against, CONLLU_TYPES)
    for target in html, STANDARD_STREAM:
        check_output(target, [*golds, *systems, *others])
    gold_sentences: Iterable[Sentence] = read_gold(golds, encoding)
    system_sentences: Iterable[Sentence] = read_system(systems, encoding)
    if html is not None:  # only the page needs the sentences to be kept
        kept_gold = gold_sentences = list(gold_sentences)
        kept_system = system_sentences = list(system_sentences)
    scores = score(
        Analysis(gold_sentences),
        Analysis(system_sentences),
        by_relation=by_relation,
        by_length=by_length,
        confusions=confusions,
        against=None if against is None else Analysis(read_system(others, encoding)),
    )
    if html is not None:
        from ..render.error_page import error_page

        with writing(html) as page:
            page.writelines(error_page(kept_gold, kept_system))
    with writing(None) as output:
        print(json.dumps(scores, indent=2) if as_json else format_scores(scores), file=output)
