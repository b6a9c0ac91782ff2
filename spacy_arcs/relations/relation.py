"""The record of one relation."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..doc.confidence import token_confidence

# Character offsets, which outlast retokenizing: the name's start and end, then the phrase's.
Argument = tuple[int, int, int, int]


class Record(NamedTuple):
    """A relation as plain data, which can be stored in a Doc's `user_data`."""

    rule: str
    predicate: str
    particle: str | None
    predicate_offsets: Sequence[int]
    subject: Argument
    object: Argument
    obliques: Sequence[tuple[str | None, Argument]]
    negated: bool
    modality: str | None

    def lies_within(self, start: int, end: int) -> bool:
        obliques = (offset for _, argument in self.obliques for offset in argument)
        offsets = [*self.subject, *self.object, *obliques, *(x + 1 for x in self.predicate_offsets)]
        return start <= min(offsets) and max(offsets) <= end


class Oblique(NamedTuple):
    preposition: str | None  # None for a bare one, such as "last year" or an indirect object
    span: Span
    phrase: Span


class Confidences:
    """Those of a Doc's arcs, each looked up once for all the relations that share it."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, int, int], float | None] = {}

    def of(self, token: Token) -> float | None:
        arc = token.idx, token.head.idx, token.dep  # so that an edited arc is looked up anew
        if arc not in self._known:
            self._known[arc] = token_confidence(token)
        return self._known[arc]


class Relation:
    """A relation says who did what to whom."""

    __slots__ = ("_confidences", "_record", "_shift", "doc")

    def __init__(self, doc: Doc, record: Record, confidences: Confidences, shift: int = 0) -> None:
        self._confidences = confidences
        self.doc, self._record, self._shift = doc, record, shift

    @property
    def subject(self) -> Span:
        return self._span(*self._record.subject[:2])

    @property
    def subject_phrase(self) -> Span:
        return self._span(*self._record.subject[2:])

    @property
    def object(self) -> Span:
        return self._span(*self._record.object[:2])

    @property
    def object_phrase(self) -> Span:
        return self._span(*self._record.object[2:])

    @property
    def predicate(self) -> str:
        return self._record.predicate

    @property
    def particle(self) -> str | None:
        return self._record.particle

    @property
    def predicate_tokens(self) -> list[Token]:
        return [self._span(offset, offset + 1)[0] for offset in self._record.predicate_offsets]

    @property
    def obliques(self) -> list[Oblique]:
        return [
            Oblique(preposition, self._span(*argument[:2]), self._span(*argument[2:]))
            for preposition, argument in self._record.obliques
        ]

    @property
    def negated(self) -> bool:
        return self._record.negated

    @property
    def modality(self) -> str | None:
        return self._record.modality

    @property
    def asserted(self) -> bool:
        return self._record.modality is None

    @property
    def rule(self) -> str:
        return self._record.rule

    @property
    def confidence(self) -> float | None:
        """The product of those of the arcs between subject and object; None if none has one."""
        ends = self.subject.root, self.object.root
        first, second = ({end.i, *(token.i for token in end.ancestors)} for end in ends)
        found = [self._confidences.of(self.doc[i]) for i in sorted(first ^ second)]
        known = [value for value in found if value is not None]
        return math.prod(known) if known else None

    def to_dict(self) -> dict[str, Any]:
        """As a line of `spacy-arcs relations`."""
        subject, object_, confidence = self.subject, self.object, self.confidence
        return {
            "subject": subject.text,
            "predicate": self.predicate,
            "object": object_.text,
            "negated": self.negated,
            "asserted": self.asserted,
            "modality": self.modality,
            "confidence": confidence and round(confidence, 3),
            "particle": self.particle,
            "obliques": [
                {"preposition": preposition, "text": span.text, "phrase": phrase.text}
                for preposition, span, phrase in self.obliques
            ],
            "subject_phrase": self.subject_phrase.text,
            "predicate_words": [token.text for token in self.predicate_tokens],
            "object_phrase": self.object_phrase.text,
            "rule": self.rule,
            "sentence": subject.sent.text.strip(),
        }

    def __eq__(self, other: Any) -> bool:
        alike = {"confidence": None}
        return isinstance(other, Relation) and self.to_dict() | alike == other.to_dict() | alike

    def __hash__(self) -> int:
        return hash((self.subject.text, self.predicate, self.object.text))

    def __repr__(self) -> str:
        predicate = f"not {self.predicate}" if self.negated else self.predicate
        return f"({self.subject.text}, {predicate}, {self.object.text})"

    def _span(self, start: int, end: int) -> Span:
        span = self.doc.char_span(start + self._shift, end + self._shift, alignment_mode="expand")
        assert span is not None
        return span
