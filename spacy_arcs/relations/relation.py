"""One relation, as a user sees it and as a Doc stores it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..doc.confidence import token_confidence
from .naming.places import Place

# Character offsets, which outlast retokenizing: the name's start and end, then the phrase's.
Argument = tuple[int, int, int, int]
# An entity's start and end, its type and its text.
StoredEntity = tuple[int, int, str, str]


class StoredRelation(NamedTuple):
    """This is a relation as plain data. Saved Docs hold its fields in this order.

    Those of format 1 end with the modality.
    """

    rule: str
    predicate: str
    particle: str | None
    predicate_offsets: Sequence[int]
    subject: Argument
    object: Argument
    obliques: Sequence[tuple[str | None, Argument]]
    negated: bool
    modality: str | None
    subject_entity: StoredEntity | None = None
    object_entity: StoredEntity | None = None
    oblique_entities: Sequence[StoredEntity | None] = ()
    share: tuple[int, int] | None = None

    def lies_within(self, start: int, end: int) -> bool:
        """Say whether the relation, apart from its entities, is between these two characters."""
        offsets = [*self.subject, *self.object, *(self.share or ())]
        offsets += [offset + 1 for offset in self.predicate_offsets]
        for _, argument in self.obliques:
            offsets += argument
        return start <= min(offsets) and max(offsets) <= end


class _ObliqueFields(NamedTuple):
    preposition: str | None  # None for a bare one, such as "last year" or an indirect object
    span: Span
    phrase: Span


class Oblique(_ObliqueFields):
    """An oblique unpacks as its preposition, span and phrase. Its entity is only an attribute."""

    entity: Span | None = None


class Lookups:
    """This remembers what the relations of one Doc would each look up in it anew."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self._confidences: dict[tuple[int, int, int], float | None] = {}
        self._sentences: dict[tuple[int, int], str] = {}

    def confidence(self, token: Token) -> float | None:
        arc = token.idx, token.head.idx, token.dep  # so that an edited arc is looked up anew
        if arc not in self._confidences:
            self._confidences[arc] = token_confidence(token)
        return self._confidences[arc]

    def text(self, sentence: Span) -> str:
        """Return a sentence's text, which spaCy builds from its Tokens every time."""
        place = sentence.start_char, sentence.end_char
        if place not in self._sentences:
            self._sentences[place] = sentence.text
        return self._sentences[place]


class Relation:
    """A relation says who did what to whom."""

    __slots__ = ("_lookups", "_shift", "_stored", "doc")

    def __init__(self, doc: Doc, stored: StoredRelation, lookups: Lookups, shift: int = 0) -> None:
        """`shift` is how far the text has moved in its Doc since the relation was stored."""
        self.doc = doc
        self._stored = stored
        self._lookups = lookups
        self._shift = shift

    @property
    def subject(self) -> Span:
        return self._name(self._stored.subject)

    @property
    def subject_phrase(self) -> Span:
        return self._phrase(self._stored.subject)

    @property
    def object(self) -> Span:
        return self._name(self._stored.object)

    @property
    def object_phrase(self) -> Span:
        return self._phrase(self._stored.object)

    @property
    def subject_entity(self) -> Span | None:
        return self._entity(self._stored.subject_entity)

    @property
    def object_entity(self) -> Span | None:
        return self._entity(self._stored.object_entity)

    @property
    def share(self) -> Span | None:
        return self._span(*self._stored.share) if self._stored.share else None

    @property
    def predicate(self) -> str:
        return self._stored.predicate

    @property
    def particle(self) -> str | None:
        return self._stored.particle

    @property
    def predicate_tokens(self) -> list[Token]:
        return [self._span(offset, offset + 1)[0] for offset in self._stored.predicate_offsets]

    @property
    def obliques(self) -> list[Oblique]:
        obliques = [
            Oblique(preposition, self._name(argument), self._phrase(argument))
            for preposition, argument in self._stored.obliques
        ]
        for oblique, entity in zip(obliques, self._stored.oblique_entities, strict=False):
            oblique.entity = self._entity(entity)
        return obliques

    @property
    def negated(self) -> bool:
        return self._stored.negated

    @property
    def modality(self) -> str | None:
        return self._stored.modality

    @property
    def asserted(self) -> bool:
        return self._stored.modality is None

    @property
    def rule(self) -> str:
        return self._stored.rule

    @property
    def confidence(self) -> float | None:
        """Multiply the confidences of the arcs between subject and object, if any has one."""
        return self._confidence_between(self.subject, self.object)

    def to_dict(self) -> dict[str, Any]:
        """Return the relation as plain data, as a line of `spacy-arcs relations` has it."""
        stored = self._stored
        subject, object_ = self.subject, self.object
        confidence = self._confidence_between(subject, object_)
        sentence = subject.sent
        sentence_text = self._lookups.text(sentence)
        origin = sentence.start_char
        subject_phrase, object_phrase = self.subject_phrase, self.object_phrase
        subject_entity, object_entity, share = self.subject_entity, self.object_entity, self.share
        predicate_words = [self._span(offset, offset + 1) for offset in stored.predicate_offsets]
        obliques = self.obliques
        offsets = self._lookups.place.offsets

        def text(span: Span | None) -> str | None:
            """Cut a Span's text out of the sentence's, which is quicker than to ask spaCy."""
            if span is None:
                return None
            start, end = span.start_char - origin, span.end_char - origin
            is_inside = span.doc is self.doc and start >= 0 and end <= len(sentence_text)
            return sentence_text[start:end] if is_inside else span.text

        return {
            "subject": text(subject),
            "predicate": stored.predicate,
            "object": text(object_),
            "negated": stored.negated,
            "asserted": self.asserted,
            "modality": stored.modality,
            "confidence": None if confidence is None else round(confidence, 3),
            "particle": stored.particle,
            "obliques": [
                {
                    "preposition": oblique.preposition,
                    "text": text(oblique.span),
                    "phrase": text(oblique.phrase),
                    "entity": text(oblique.entity),
                    "type": _type_of(oblique.entity),
                }
                for oblique in obliques
            ],
            "subject_phrase": text(subject_phrase),
            "predicate_words": list(map(text, predicate_words)),
            "object_phrase": text(object_phrase),
            "rule": stored.rule,
            "sentence": sentence_text.strip(),
            "subject_entity": text(subject_entity),
            "subject_type": _type_of(subject_entity),
            "object_entity": text(object_entity),
            "object_type": _type_of(object_entity),
            "share": text(share),
            "offsets": {
                "subject": offsets(subject),
                "object": offsets(object_),
                "obliques": [
                    {
                        "text": offsets(oblique.span),
                        "phrase": offsets(oblique.phrase),
                        "entity": offsets(oblique.entity),
                    }
                    for oblique in obliques
                ],
                "subject_phrase": offsets(subject_phrase),
                "predicate_words": list(map(offsets, predicate_words)),
                "object_phrase": offsets(object_phrase),
                "sentence": offsets(_without_outer_space(sentence)),
                "subject_entity": offsets(subject_entity),
                "object_entity": offsets(object_entity),
                "share": offsets(share),
            },
        }

    def __eq__(self, other: Any) -> bool:
        """Compare what the two say, wherever they stand and however sure their parses are."""
        if not isinstance(other, Relation):
            return False
        ignored = {"confidence": None, "offsets": None}
        return (self.to_dict() | ignored) == (other.to_dict() | ignored)

    def __hash__(self) -> int:
        return hash((self.subject.text, self.predicate, self.object.text))

    def __repr__(self) -> str:
        predicate = f"not {self.predicate}" if self.negated else self.predicate
        return f"({self.subject.text}, {predicate}, {self.object.text})"

    def _confidence_between(self, first: Span, second: Span) -> float | None:
        # The arcs above the two words' lowest shared ancestor are on both paths, and drop out.
        between = _path_to_root(first.root) ^ _path_to_root(second.root)
        found = [self._lookups.confidence(self.doc[i]) for i in sorted(between)]
        known = [value for value in found if value is not None]
        return math.prod(known) if known else None

    def _name(self, argument: Argument) -> Span:
        start, end, _, _ = argument
        return self._span(start, end)

    def _phrase(self, argument: Argument) -> Span:
        _, _, start, end = argument
        return self._span(start, end)

    def _entity(self, stored: StoredEntity | None) -> Span | None:
        """Find a stored entity, unless `Span.as_doc` has cut off the sentence that named it."""
        if stored is None:
            return None
        start, end, label, text = stored
        span = self._lookups.place.find(start + self._shift, end + self._shift, text)
        return None if span is None else _labelled(span, label)

    def _span(self, start: int, end: int) -> Span:
        span = self.doc.char_span(start + self._shift, end + self._shift, alignment_mode="expand")
        assert span is not None
        return span


def _labelled(span: Span, label: str) -> Span:
    """Give a Span all that it needs to equal its like in `doc.ents`."""
    first = span[0]
    return Span(span.doc, span.start, span.end, label, kb_id=first.ent_kb_id, span_id=first.ent_id)


def _type_of(entity: Span | None) -> str | None:
    return None if entity is None else entity.label_


def _without_outer_space(sentence: Span) -> Span:
    doc, start, end = sentence.doc, sentence.start, sentence.end
    while doc[start].is_space:
        start += 1
    while doc[end - 1].is_space:
        end -= 1
    return doc[start:end]


def _path_to_root(token: Token) -> set[int]:
    return {token.i, *(ancestor.i for ancestor in token.ancestors)}
