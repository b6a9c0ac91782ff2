"""`spacy-arcs relations`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM, check_output, writing
from .options import BeamWidth, Encoding, Files, InputFormat, Model, Output, SkipBad, skipping
from .progress import streaming


def relations(
    files: Files = None,
    predicate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LEMMA", help='Only this predicate, such as buy or "merge with". Repeatable.'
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
    patterns: Annotated[
        Path | None, typer.Option(help="Your own rules, as JSON or JSON Lines.")
    ] = None,
    words: Annotated[Path | None, typer.Option(help="Your own word lists, as JSON.")] = None,
    model: Model = "spacy_arcs",
    input_format: InputFormat = None,
    output: Output = None,
    beam_width: BeamWidth = None,
    encoding: Encoding = DEFAULT_ENCODING,
    skip_bad: SkipBad = False,
) -> None:
    """Extract relations, as JSON Lines. CoNLL-U that has trees and lemmas is not parsed again."""
    from ..pipeline.loading import load_parser
    from ..pipeline.streaming import list_inputs, parse_files
    from ..relations.extractor import RelationExtractor

    inputs = list_inputs(files or [STANDARD_STREAM], input_format)
    check_output(output, [*inputs, *filter(None, (patterns, words))])
    extractor = RelationExtractor(
        predicate, prepositional=prepositional, clausal=clausal, min_confidence=min_confidence
    )
    extractor.initialize(patterns=patterns, words=words)
    nlp = load_parser(model, beam_width=beam_width)
    with (
        streaming(files, output) as counted,
        skipping(skip_bad) as on_fault,
        writing(output) as file,
    ):
        for path in inputs:
            for batch in counted(
                parse_files(
                    nlp, [path], input_format, gold="use", encoding=encoding, on_fault=on_fault
                )
            ):
                for relation in (found for doc in batch.docs for found in extractor.extract(doc)):
                    line = {**relation.to_dict(), "file": str(path)}
                    file.write(json.dumps(line, ensure_ascii=False) + "\n")
                file.flush()
