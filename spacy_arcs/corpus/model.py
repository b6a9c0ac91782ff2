"""The pipeline of a run, in whichever process that may be."""

import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import is_package

from ..about import __version__
from ..errors import InputError
from ..files import PathLike
from ..parser.encoders import reads_only_forms
from ..pipeline.lexemes import skip_lexical_attributes
from ..pipeline.loading import check_has_parser, load_parser, model_files
from ..pipeline.parser import ArcParser
from ..pipeline.tokenizer import ArcTokenizer
from .outputs.base import Output

_VERSIONS = f"{__version__} {spacy.__version__}"


class PortableModel:
    """A loaded pipeline. It goes to another process by its name if it has one, and else whole."""

    def __init__(
        self, model: PathLike | Language, beam_width: int | None, output: Output | None = None
    ) -> None:
        self.beam_width = beam_width
        self._output = output
        self._name: str | None = None
        self._expected_digest: str | None = None
        if not isinstance(model, Language):
            self.nlp = self.load(os.fspath(model))
            self._name = _portable_name(os.fspath(model))
        elif beam_width is not None:
            raise InputError("a loaded pipeline has its own beam_width: set that on its arc_parser")
        else:
            check_has_parser(model, "given")
            self.nlp = model

    def __getstate__(self) -> dict[str, Any]:
        if self._name is None:
            return self.__dict__
        digest = self._expected_digest or self.digest
        state = {name: self.__dict__[name] for name in ("beam_width", "_output", "_name")}
        return state | {"_expected_digest": digest}

    @cached_property
    def nlp(self) -> Language:
        """Load it in a worker, where the same name must stand for the same model."""
        assert self._name
        nlp = self.load(self._name)
        if _digest_files(nlp) != self._expected_digest:
            raise InputError(
                f"a worker has another {self._name!r}, or another version of spaCy or "
                "spacy-arcs: install the same on every machine"
            )
        return nlp

    @cached_property
    def digest(self) -> str:
        """Hash all that decides the parses: the pipeline, and the versions of what runs it."""
        return _digest_files(self.nlp) if self._name else _digest_contents(self.nlp)

    def load(self, name: str) -> Language:
        """Load a pipeline for this run alone, which may so skip what the output does not show."""
        nlp = load_parser(name, beam_width=self.beam_width)
        parsers = [component for _, component in nlp.pipeline if type(component) is ArcParser]
        if not self._output or self._output.needs_docs or len(parsers) < len(nlp.pipeline):
            return nlp
        if self._output.entity_need == "none":
            for parser in parsers:
                parser.entities = False
        encoders = [parser.model.get_ref("tok2vec") for parser in parsers]
        if type(nlp.tokenizer) is ArcTokenizer and all(map(reads_only_forms, encoders)):
            skip_lexical_attributes(nlp.vocab)
        return nlp


def _portable_name(name: str) -> str:
    """Make a path absolute, since a cluster's workers are in other working directories."""
    return str(Path(name).resolve()) if not is_package(name) and Path(name).exists() else name


def _digest_files(nlp: Language) -> str:
    digest = hashlib.sha256(_VERSIONS.encode())
    for path in model_files(nlp):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _digest_contents(nlp: Language) -> str:
    """Hash a pipeline as it is now, since it may have been changed since it was loaded."""
    settings = [
        (name, [item for item in getattr(component, "__dict__", {}).items() if _is_setting(*item)])
        for name, component in nlp.pipeline
    ]
    digest = hashlib.sha256(f"{_VERSIONS} {settings} {nlp.config.to_str()}".encode())
    digest.update(nlp.to_bytes(exclude=["vocab", "meta"]))
    digest.update(nlp.vocab.vectors.to_bytes(exclude=["strings"]))
    return digest.hexdigest()


def _is_setting(name: str, value: object) -> bool:
    return not name.startswith("_") and isinstance(value, bool | int | float | str)
