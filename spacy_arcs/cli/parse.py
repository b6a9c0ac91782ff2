"""`spacy-arcs parse`"""

from typing import Annotated, Literal

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM, check_output
from .options import Encoding, Files, InputFormat, Model, Output, SkipBad, skipping
from .progress import streaming


def parse(
    files: Files = None,
    model: Model = "spacy_arcs",
    input_format: InputFormat = None,
    output_format: Annotated[
        Literal["conllu", "jsonl", "spacy"] | None,
        typer.Option("--to", help="By default that of the output's name, and otherwise conllu."),
    ] = None,
    output: Output = None,
    enhanced: Annotated[
        bool, typer.Option("--enhanced", help="Write the implied arcs too, in DEPS.")
    ] = False,
    keep_trees: Annotated[
        bool, typer.Option("--keep-trees", help="Leave alone CoNLL-U that has trees and lemmas.")
    ] = False,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Parse text or CoNLL-U."""
    from ..pipeline.loading import load_parser
    from ..pipeline.outputs import open_output
    from ..pipeline.streaming import list_inputs, parse_files

    inputs = list_inputs(files or [STANDARD_STREAM], input_format)
    check_output(output, inputs)
    nlp = load_parser(model)
    with (
        streaming(files, output) as advance,
        skipping(skip_bad) as on_fault,
        open_output(output, output_format, enhanced=enhanced) as write,
    ):
        gold: Literal["use", "hide"] = "use" if keep_trees else "hide"
        for batch in parse_files(
            nlp, inputs, input_format, gold=gold, encoding=encoding, on_fault=on_fault
        ):
            write(batch)
            advance(batch.docs)
