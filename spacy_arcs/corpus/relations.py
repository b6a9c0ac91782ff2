"""Relations as the output of a run."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..files import PathLike, display_name
from ..relations.extractor import RelationExtractor
from ..relations.limits import SentenceLimitError
from .outputs import Encoded, write_pieces
from .streaming import ParsedBatch


@dataclass(frozen=True)
class RelationEncoder:
    """An extractor as plain data, so that workers need none of the user's files of rules."""

    predicates: tuple[str, ...] | None
    prepositional: bool
    clausal: bool
    min_confidence: float
    rules: bytes
    format = "jsonl"
    command = "relations"
    names_sentences = False

    @classmethod
    def of(cls, extractor: RelationExtractor) -> "RelationEncoder":
        names, prepositional, clausal = extractor.selection
        predicates = None if names is None else tuple(sorted(cast(Iterable[str], names)))
        rules = extractor.to_bytes()
        return cls(predicates, prepositional, clausal, extractor.min_confidence, rules)

    def encode(
        self,
        batch: ParsedBatch,
        n_before: int | None,
        prefix: str = "",
        on_fault: FaultHandler | None = None,
    ) -> Encoded:
        extractor, lines = _extractor(self), []
        for index, doc in enumerate(batch.docs):
            origin: dict[str, object] = {"file": display_name(batch.source.path)}
            if batch.records:
                origin["id"] = batch.records[index].record_id
            try:
                relations = extractor.extract(doc)
            except SentenceLimitError as error:
                fault = InputError.at(*_place(batch, index, error.offset), str(error))
                skip_or_raise(fault, len(doc.text), on_fault)
                continue
            for relation in relations:
                lines.append(json.dumps(relation.to_dict() | origin, ensure_ascii=False) + "\n")
        # A file's name need not be UTF-8.
        return Encoded("".join(lines).encode(errors="backslashreplace"), 0)

    def write(self, pieces: Iterable[bytes], path: PathLike | None) -> None:
        write_pieces(pieces, path)


def _place(batch: ParsedBatch, index: int, offset: int) -> tuple[str, int]:
    """Find the file and the line of a character of one of the batch's Docs."""
    item = batch.source.items[index]
    n_lines = item.text.count("\n", 0, offset) if batch.source.format == "text" else 0
    return display_name(batch.source.path), item.line + n_lines


@lru_cache(maxsize=2)
def _extractor(encoder: RelationEncoder) -> RelationExtractor:
    return RelationExtractor(
        encoder.predicates,
        prepositional=encoder.prepositional,
        clausal=encoder.clausal,
        min_confidence=encoder.min_confidence,
    ).from_bytes(encoder.rules)
