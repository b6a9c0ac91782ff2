"""A page of trees as the output of a run."""

from collections.abc import Iterable

from spacy.language import Language

from ...errors import InputError
from ...files import PathLike
from ..inputs import OutputStyle
from .sentences import OutputTree, SentenceOutput


class PageOutput(SentenceOutput):
    """Its methods import the drawing code, which would slow the start of every other run."""

    format = "html"

    def __init__(
        self, enhanced: bool = False, confidence: bool = False, entities: bool = False
    ) -> None:
        if enhanced:
            raise InputError("a page does not draw enhanced arcs: write conllu or jsonl")
        super().__init__(confidence=True, entities=entities)

    def check_confidences(self, nlp: Language) -> None:
        """Accept any pipeline, since a page shows whatever confidences there are."""

    def format_entries(self, entries: list[OutputTree], style: OutputStyle) -> str:
        from ...render.tree_page import tree_figures

        return tree_figures((entry.sentence for entry in entries), entities=self.entities)

    def write(self, chunks: Iterable[bytes], path: PathLike | None) -> None:
        from ...render.tree_page import tree_page_around

        super().write(map(str.encode, tree_page_around(map(bytes.decode, chunks))), path)
