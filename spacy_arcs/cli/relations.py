"""`spacy-arcs relations`"""

from pathlib import Path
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


def relations(
    files: FileNames = None,
    predicate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VERB", help='Only these, such as buy,sell or "merge with". Repeatable.'
        ),
    ] = None,
    prepositional: Annotated[
        bool, typer.Option("--prepositional", help="With no object, take each oblique as one.")
    ] = False,
    clausal: Annotated[
        bool, typer.Option("--clausal", help="With no object, take a clause as one.")
    ] = False,
    min_confidence: Annotated[
        float, typer.Option(metavar="P", help="Leave out relations of lower confidence.")
    ] = 0.0,
    subject_types: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPES", help="Only subjects that name these, such as ORG,PERSON."),
    ] = None,
    object_types: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPES", help="Only objects that name these, such as ORG."),
    ] = None,
    patterns: Annotated[
        Path | None, typer.Option(help="Your own rules, as JSON or JSON Lines.")
    ] = None,
    words: Annotated[Path | None, typer.Option(help="Your own word lists, as JSON.")] = None,
    model: ModelName = "spacy_arcs",
    input_format: FormatName = None,
    output_format: Annotated[
        Literal["jsonl", "csv"] | None,
        typer.Option("--to", help="By default that of the output's name, and otherwise jsonl."),
    ] = None,
    output: OutputOrShards = None,
    beam_width: BeamWidth = None,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    compress: Compress = None,
    shard_size: ShardSize = None,
) -> None:
    """Extract relations, as JSON Lines or CSV. CoNLL-U that has trees and lemmas keeps them."""
    from ..corpus.commands import extract_corpus_relations

    with reporting(files, input_format, output, skip_bad) as (on_fault, on_progress):
        extract_corpus_relations(
            files or STANDARD_STREAM,
            output,
            output_format=output_format,
            predicates=predicate,
            prepositional=prepositional,
            clausal=clausal,
            min_confidence=min_confidence,
            subject_types=subject_types,
            object_types=object_types,
            patterns=patterns,
            words=words,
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
