"""`spacy-arcs trace`"""

from typing import Annotated, Literal

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM, check_output, choose_output_format, writing
from .options import (
    BeamWidth,
    Encoding,
    FileNames,
    FormatName,
    ModelName,
    OutputName,
    SkipBad,
    skipping,
)


def trace(
    files: FileNames = None,
    system: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="arc-eager, or arc-standard or arc-hybrid with +swap or -no-swap."
        ),
    ] = None,
    model: ModelName = "spacy_arcs",
    input_format: FormatName = None,
    output_format: Annotated[
        Literal["text", "html"] | None,
        typer.Option("--to", help="By default html for an output so named, and otherwise text."),
    ] = None,
    output: OutputName = None,
    beam_width: BeamWidth = None,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Show each move: the oracle's for a gold tree, and the model's for anything else."""
    from ..corpus.inputs import Files
    from ..corpus.traces import trace_files
    from ..pipeline.loading import load_parser, model_files
    from ..render.trace_page import trace_page

    chosen = choose_output_format(output, output_format, ["text", "html"])
    inputs = Files.find(files or [STANDARD_STREAM], input_format, encoding)
    check_output(output, inputs.paths)
    nlp = load_parser(model, beam_width=beam_width)
    check_output(output, model_files(nlp))
    with skipping(skip_bad) as on_fault, writing(output) as file:
        traces = trace_files(nlp, inputs, system, on_fault)
        if chosen == "html":
            file.writelines(trace_page(traces))
        else:
            for its_trace in traces:
                print(its_trace, end="\n\n", file=file, flush=True)
