"""A .spacy file as the output of a run."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass

from spacy.tokens import DocBin

from ...errors import InputError
from ...faults import FaultHandler
from ...files import PathLike
from ...formats.doc_bins import LosslessDocBin, writing_doc_bin
from ..kept_entities import EntityNeed
from ..parsing import ParsedBatch
from .base import Chunk, Output


@dataclass(frozen=True)
class DocBinOutput(Output):
    format = "spacy"
    needs_docs = True

    enhanced: InitVar[bool] = False
    confidence: InitVar[bool] = False
    entities: bool = False

    def __post_init__(self, enhanced: bool, confidence: bool) -> None:
        """Ignore `confidence`, since a Doc always has its confidences."""
        if enhanced:
            raise InputError("a Doc has no place for enhanced arcs: write conllu or jsonl")

    @property
    def entity_need(self) -> EntityNeed:
        return "all" if self.entities else "own"

    def render(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Chunk:
        for doc, passage in zip(batch.docs, batch.source.passages, strict=False):
            if passage.record_id is not None:
                doc.user_data["id"] = passage.record_id
        return Chunk(LosslessDocBin(batch.docs))

    def write(self, chunks: Iterable[DocBin], path: PathLike | None) -> None:
        with writing_doc_bin(path) as doc_bin:
            for chunk in chunks:
                doc_bin.merge(chunk)
