"""Relations as the output of a run."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from ..files import PathLike
from ..pipeline.outputs import Encoded, write_pieces
from ..pipeline.streaming import ParsedBatch
from ..relations.extractor import RelationExtractor


@dataclass(frozen=True)
class RelationEncoder:
    """An extractor as plain data, so that workers need none of the user's files of rules."""

    predicates: tuple[str, ...] | None
    prepositional: bool
    clausal: bool
    min_confidence: float
    rules: bytes
    format: str = "jsonl"

    @classmethod
    def of(cls, extractor: RelationExtractor) -> "RelationEncoder":
        names, prepositional, clausal = extractor.selection
        predicates = None if names is None else tuple(sorted(cast(Iterable[str], names)))
        rules = extractor.to_bytes()
        return cls(predicates, prepositional, clausal, extractor.min_confidence, rules)

    def encode(self, batch: ParsedBatch, n_before: int | None, prefix: str = "") -> Encoded:
        extractor, lines = _extractor(self), []
        for index, doc in enumerate(batch.docs):
            origin: dict[str, object] = {"file": os.fspath(batch.path)}
            if batch.records:
                origin["id"] = batch.records[index].record_id
            for relation in extractor.extract(doc):
                lines.append(json.dumps(relation.to_dict() | origin, ensure_ascii=False) + "\n")
        # A file's name need not be UTF-8.
        return Encoded("".join(lines).encode(errors="backslashreplace"), 0)

    def write(self, pieces: Iterable[bytes], path: PathLike | None) -> None:
        write_pieces(pieces, path)


@lru_cache(maxsize=2)
def _extractor(encoder: RelationEncoder) -> RelationExtractor:
    return RelationExtractor(
        encoder.predicates,
        prepositional=encoder.prepositional,
        clausal=encoder.clausal,
        min_confidence=encoder.min_confidence,
    ).from_bytes(encoder.rules)
