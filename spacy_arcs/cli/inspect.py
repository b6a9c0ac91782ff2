"""`spacy-arcs inspect`"""

import json
from typing import Annotated

import typer

from ..files import DEFAULT_ENCODING, STANDARD_STREAM, check_output, files_in, writing
from .options import Encoding, FileNames


def inspect(
    files: FileNames = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    encoding: Encoding = DEFAULT_ENCODING,
) -> None:
    """Describe a treebank and list its faults. The exit status is 1 if there are any."""
    from ..render.reports import format_inspection
    from ..training.inspection import inspect_treebank
    from ..treebank.reader import CONLLU_TYPES

    paths = [path for name in files or [STANDARD_STREAM] for path in files_in(name, CONLLU_TYPES)]
    check_output(None, paths)
    reports = [inspect_treebank(path, encoding=encoding) for path in paths]
    with writing(None) as output:
        if as_json:
            print(json.dumps(reports, indent=2), file=output)
        else:
            print(*map(format_inspection, reports), sep="\n\n", file=output)
    if any(report["faults"] for report in reports):
        raise typer.Exit(1)
