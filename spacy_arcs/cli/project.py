"""`spacy-arcs project`"""

from pathlib import Path
from typing import Annotated

import typer


def project(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Put the workflow for `spacy project run all` into a folder."""
    from ..workflow.steps import create_project

    print(create_project(folder))
