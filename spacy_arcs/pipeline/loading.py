"""Loading a pipeline that a user has named."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..transitions.beam import check_width
from .parser import ArcParser


class SplitPipeline(NamedTuple):
    """A pipeline around its `arc_parser`, for those that ask more of that than one parse."""

    nlp: Language
    before: list[str]
    parser: ArcParser
    after: list[str]

    @classmethod
    def of(cls, nlp: Language) -> "SplitPipeline":
        for name, component in nlp.pipeline:
            if isinstance(component, ArcParser):
                return cls.around(nlp, name)
        raise InputError(f"this needs an arc_parser, but the pipeline holds {nlp.pipe_names}")

    @classmethod
    def around(cls, nlp: Language, name: str) -> "SplitPipeline":
        """Split a pipeline at the parser of this name, as it may have several."""
        place = nlp.pipe_names.index(name)
        parser: Any = nlp.get_pipe(name)
        return cls(nlp, nlp.pipe_names[:place], parser, nlp.pipe_names[place + 1 :])

    def run(self, names: Sequence[str], inputs: Iterable[str | Doc]) -> list[Doc]:
        """Run only the components with these names."""
        others = [name for name in self.nlp.pipe_names if name not in names]
        return list(self.nlp.pipe(inputs, disable=others))


def load_pipeline(name: str, **options: Any) -> Language:
    """Load the bundled pipeline, an installed one or a folder."""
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
    check_has_parser(nlp, repr(name))
    if beam_width is not None:
        check_width("--beam-width", beam_width)
        SplitPipeline.of(nlp).parser.beam_width = beam_width
    return nlp


def check_has_parser(nlp: Language, name: str) -> None:
    if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise InputError(f"the pipeline {name} has no parser: it holds {nlp.pipe_names}")


def model_files(nlp: Language) -> list[Path]:
    """List the files that a pipeline was loaded from."""
    paths = sorted(nlp.path.rglob("*")) if nlp.path else []
    return [path for path in paths if path.is_file() and path.suffix != ".pyc"]
