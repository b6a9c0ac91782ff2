"""Loading a pipeline that a user has named."""

import zlib
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import InputError
from ..transitions.beam import check_width
from .alternatives import SplitPipeline


def load_pipeline(name: str, **options: Any) -> Language:
    """The bundled pipeline, an installed one or a folder."""
    try:
        return spacy.load(name, **options)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, AttributeError, zlib.error) as error:
        raise InputError(
            f"cannot load the pipeline {name!r}. It should be an installed pipeline, or a folder "
            f"such as OUT_DIR/model-best. {error}"
        ) from None


def load_parser(name: str, *, beam_width: int | None = None) -> Language:
    nlp = load_pipeline(name)
    if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise InputError(f"the pipeline {name!r} has no parser: it holds {nlp.pipe_names}")
    if beam_width is not None:
        check_width("--beam-width", beam_width)
        SplitPipeline.of(nlp).parser.beam_width = beam_width
    return nlp


def model_files(nlp: Language) -> list[Path]:
    """List the files that a pipeline was loaded from."""
    paths = sorted(nlp.path.rglob("*")) if nlp.path else []
    return [path for path in paths if path.is_file() and path.suffix != ".pyc"]
