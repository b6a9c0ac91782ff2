"""`spacy-arcs parse`"""

from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..files import DEFAULT_ENCODING, STANDARD_STREAM, check_output, writing
from .options import BeamWidth, Encoding, Files, InputFormat, Model, Output, SkipBad, skipping
from .progress import streaming


def parse(
    files: Files = None,
    model: Model = "spacy_arcs",
    input_format: InputFormat = None,
    output_format: Annotated[
        Literal["conllu", "jsonl", "spacy", "html"] | None,
        typer.Option("--to", help="By default that of the output's name, and otherwise conllu."),
    ] = None,
    output: Output = None,
    beam_width: BeamWidth = None,
    k_best: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Write each sentence's K best trees.")
    ] = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Write each arc's confidence, in MISC.")
    ] = False,
    enhanced: Annotated[
        bool, typer.Option("--enhanced", help="Write the implied arcs too, in DEPS.")
    ] = False,
    keep_arcs: Annotated[
        bool, typer.Option("--keep-arcs", help="Keep what CoNLL-U has, and fill in the rest.")
    ] = False,
    keep_trees: Annotated[
        bool, typer.Option("--keep-trees", help="Leave alone CoNLL-U that has trees and lemmas.")
    ] = False,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Parse text or CoNLL-U."""
    from ..pipeline.loading import load_parser
    from ..pipeline.outputs import batch_sentences, choose_format, write_parses
    from ..pipeline.streaming import GoldUse, list_inputs, parse_files

    inputs = list_inputs(files or [STANDARD_STREAM], input_format)
    check_output(output, inputs)
    chosen = choose_format(output, output_format)
    if k_best and (keep_trees or chosen == "spacy"):
        raise InputError("--k-best goes with neither --keep-trees nor --to spacy")
    if keep_arcs and input_format in ("text", "lines"):
        raise InputError("--keep-arcs needs --from conllu")
    gold: GoldUse = "complete" if keep_arcs else "use" if keep_trees else "hide"
    nlp = load_parser(model, beam_width=beam_width)
    with streaming(files, output) as counted, skipping(skip_bad) as on_fault:
        batches = counted(
            parse_files(
                nlp, inputs, input_format, gold=gold, k=k_best, encoding=encoding, on_fault=on_fault
            )
        )
        if chosen == "html":
            from ..render.tree_page import tree_page

            groups = batch_sentences(batches, confidence=True)
            with writing(output) as file:
                file.writelines(tree_page(sentence for group in groups for sentence in group))
        else:
            write_parses(batches, output, chosen, enhanced=enhanced, confidence=confidence)
