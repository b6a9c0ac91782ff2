"""Relations as the output of a run, as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...faults import FaultHandler, skip_or_raise
from ...relations.extractor import RelationExtractor
from ...relations.limits import SentenceLimitError
from ...relations.naming.entity_types import NoEntitiesError
from ...relations.naming.places import Position
from ..kept_entities import EntityNeed
from ..parsing import ParsedBatch
from .base import Chunk, Output

# What `Relation.to_dict` gives, with the input's file and any id.
Record = dict[str, Any]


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

    @property
    def entity_need(self) -> EntityNeed:
        return "fitting"

    def format_records(self, records: Iterable[Record]) -> str:
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

    def render(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Chunk:
        try:
            text = self.format_records(self._records(batch, on_fault))
        except NoEntitiesError:
            raise InputError(
                f"{batch.source.name}: --subject-types and --object-types need entities. Give a "
                "--model that finds them in this language, or CoNLL-U with NER="
            ) from None
        # A file's name need not be UTF-8.
        return Chunk(text.encode(errors="backslashreplace"))

    def _records(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Iterator[Record]:
        source = batch.source
        # Each line of `--from lines`, and each sentence of CoNLL-U, stands alone.
        is_prose = source.format != "lines"
        positions = [
            Position(passage.start, is_prose and not passage.opens_document, passage.wide_breaks)
            for passage in source.passages
        ]
        for index, found in enumerate(self._extractor.extract_each(batch.docs, positions)):
            if isinstance(found, SentenceLimitError):
                fault = InputError.at(source.name, source.line_of(index, found.offset), str(found))
                skip_or_raise(fault, len(batch.docs[index].text), on_fault)
                continue
            origin: dict[str, object] = {"file": source.name}
            if source.passages and source.passages[index].record_id is not None:
                origin["id"] = source.passages[index].record_id
            for relation in found:
                yield relation.to_dict() | origin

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
