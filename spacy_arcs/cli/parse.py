"""`spacy-arcs parse`"""

from typing import Annotated, Literal

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM
from .options import (
    BeamWidth,
    Compress,
    Encoding,
    FileNames,
    FormatName,
    Jobs,
    ModelName,
    OutputOrShards,
    Scheduler,
    ShardSize,
    SkipBad,
)
from .progress import reporting


def parse(
    files: FileNames = None,
    model: ModelName = "spacy_arcs",
    input_format: FormatName = None,
    output_format: Annotated[
        Literal["conllu", "jsonl", "spacy", "html"] | None,
        typer.Option("--to", help="By default that of the output's name, and otherwise conllu."),
    ] = None,
    output: OutputOrShards = None,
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
    entities: Annotated[
        bool, typer.Option("--entities", help="Write named entities in MISC, or draw them.")
    ] = False,
    keep_arcs: Annotated[
        bool, typer.Option("--keep-arcs", help="Keep what CoNLL-U has, and fill in the rest.")
    ] = False,
    keep_trees: Annotated[
        bool, typer.Option("--keep-trees", help="Leave alone CoNLL-U that has trees and lemmas.")
    ] = False,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    compress: Compress = None,
    shard_size: ShardSize = None,
) -> None:
    """Parse text, JSON Lines or CoNLL-U."""
    from ..corpus.commands import parse_corpus

    with reporting(files, input_format, output, skip_bad) as (on_fault, on_progress):
        parse_corpus(
            files or STANDARD_STREAM,
            output,
            output_format=output_format,
            k_best=k_best,
            confidence=confidence,
            enhanced=enhanced,
            entities=entities,
            keep_arcs=keep_arcs,
            keep_trees=keep_trees,
            model=model,
            input_format=input_format,
            beam_width=beam_width,
            encoding=encoding,
            jobs=jobs,
            scheduler=scheduler,
            compress=compress,
            shard_size=shard_size,
            on_fault=on_fault,
            on_progress=on_progress,
        )
