"""Relations as the output of a run, as JSON Lines."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...errors import InputError
from ...faults import FaultHandler, skip_or_raise
from ...relations.extractor import RelationExtractor
from ...relations.limits import SentenceLimitError
from ..parsing import ParsedBatch
from .base import Chunk, Output


@dataclass(frozen=True)
class RelationOutput(Output):
    """An extractor as plain data, so that workers need none of the user's files of rules."""

    format = "jsonl"
    needs_docs = True
    command = "relations"

    predicates: tuple[str, ...] | None
    prepositional: bool
    clausal: bool
    min_confidence: float
    subject_types: tuple[str, ...] | None
    object_types: tuple[str, ...] | None
    rules: bytes

    def render(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Chunk:
        # A file's name need not be UTF-8.
        return Chunk("".join(self._lines(batch, on_fault)).encode(errors="backslashreplace"))

    def _lines(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Iterator[str]:
        source = batch.source
        for index, found in enumerate(self._extractor.extract_each(batch.docs)):
            if isinstance(found, SentenceLimitError):
                fault = InputError.at(source.name, source.line_of(index, found.offset), str(found))
                skip_or_raise(fault, len(batch.docs[index].text), on_fault)
                continue
            origin: dict[str, object] = {"file": source.name}
            if source.passages and source.passages[index].record_id is not None:
                origin["id"] = source.passages[index].record_id
            for relation in found:
                yield json.dumps(relation.to_dict() | origin, ensure_ascii=False) + "\n"

    @cached_property
    def _extractor(self) -> RelationExtractor:
        extractor = RelationExtractor(
            self.predicates,
            prepositional=self.prepositional,
            clausal=self.clausal,
            min_confidence=self.min_confidence,
            subject_types=self.subject_types,
            object_types=self.object_types,
        )
        return extractor.from_bytes(self.rules)
