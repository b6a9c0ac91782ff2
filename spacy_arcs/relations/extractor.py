"""Relation extraction, as a function and as the `arc_relations` component."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, compress, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import raise_error

from ..doc import user_data
from ..doc.batch import group_docs
from ..doc.confidence import require_calibrated
from ..doc.syntax_trees import DocWords, TreeReader
from ..errors import InputError, check_format
from ..files import PathLike
from ..syntax.allowance import AllowanceError
from ..syntax.enhanced import Graph
from ..syntax.language import language_of
from ..syntax.word_lists import WordLists, read_changes, word_lists_for
from .description import Describer
from .limits import MOST_STEPS, SentenceLimitError, check_lengths, too_many_relations
from .migration import migrate_rules
from .naming.entity_types import TypeFilter
from .naming.namer import Namer
from .naming.places import Place, Position
from .passage import LABEL_NAMES, Passage
from .patterns import PatternRules, Patterns
from .predicates import english_predicates, read_predicates, warn_of_inflected
from .relation import Lookups, Relation, StoredRelation
from .rules import Frame, Triggers, find_frames, find_triggers
from .selection import Selection, Selector
from .stance import Stances

RULES_FORMAT = 2

WordChanges = PathLike | Mapping[str, Any]


def extract_relations(
    doc: Doc | Span,
    predicates: Iterable[str] | None = None,
    *,
    prepositional: bool = False,
    clausal: bool = False,
    min_confidence: float = 0.0,
    subject_types: Iterable[str] | None = None,
    object_types: Iterable[str] | None = None,
    patterns: Patterns | None = None,
    words: WordChanges | None = None,
) -> list[Relation]:
    """Return the relations in a parsed Doc or Span.

    For many Docs, `nlp.pipe` with `arc_relations` is quicker: it reads them in batches, and reads
    patterns and word lists only once.
    """
    extractor = RelationExtractor(
        predicates,
        prepositional=prepositional,
        clausal=clausal,
        min_confidence=min_confidence,
        subject_types=subject_types,
        object_types=object_types,
    )
    extractor.initialize(patterns=patterns, words=words)
    return extractor.extract(doc)


class RelationExtractor:
    """This is the `arc_relations` component, which sets `doc._.relations`.

    Each sentence is read as a tree, whose implied arcs make it a graph. The rules find *frames*
    in that, each a predicate with its arguments. A `Selector` keeps those that the options ask for,
    and a `Describer` turns them into relations, as offsets into the text.
    """

    def __init__(
        self,
        predicates: Iterable[str] | None = None,
        *,
        prepositional: bool = False,
        clausal: bool = False,
        min_confidence: float = 0.0,
        subject_types: Iterable[str] | None = None,
        object_types: Iterable[str] | None = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        self.min_confidence = min_confidence
        self._types = TypeFilter(subject_types, object_types)
        self.name = "arc_relations"
        self._error_handler: Callable[..., Any] = raise_error
        self._asked = None if predicates is None else read_predicates(predicates)
        self._prepositional = prepositional
        self._clausal = clausal
        self.patterns = PatternRules()
        self.word_changes: dict[str, Any] = {}
        self._lists_by_language: dict[str, WordLists] = {}

    def __call__(self, doc: Doc) -> Doc:
        self._annotate(doc, TreeReader([doc], LABEL_NAMES).words(0))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Set the relations of each Doc, reading `batch_size` of them at once."""
        for group in group_docs(docs, max_docs=batch_size):
            reader = TreeReader(group, LABEL_NAMES)
            for index, doc in enumerate(group):
                try:
                    self._annotate(doc, reader.words(index))
                except Exception as error:
                    self._error_handler(self.name, self, [doc], error)
                else:
                    yield doc

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        """Take the handler from `nlp.set_error_handler`, which spaCy leaves to a `pipe` to call."""
        self._error_handler = error_handler

    def extract(self, doclike: Doc | Span) -> list[Relation]:
        """Return the relations of a Doc, or those whose subject and object are inside a Span."""
        words = TreeReader([doclike], LABEL_NAMES).words(0)
        place = Place(doclike.doc)
        found = self._find(self._passage(place, words))
        if isinstance(doclike, Span):
            found = [stored for stored in found if _is_inside(stored, doclike)]
        return _as_relations(place, found)

    def extract_each(
        self, docs: Iterable[Doc], positions: Iterable[Position] | None = None
    ) -> Iterator[list[Relation] | SentenceLimitError]:
        """Yield each Doc's relations, or the error if one of its sentences is beyond a limit.

        With their `positions`, the paragraphs of a text share its offsets and its names.
        """
        remaining = iter(positions or repeat(Position()))
        earlier: Passage | None = None
        for group in group_docs(docs):
            reader = TreeReader(group, LABEL_NAMES)
            for index, doc in enumerate(group):
                position = next(remaining)
                if not position.continues:
                    earlier = None
                place = Place(doc, position, earlier.place if earlier else None)
                passage = self._passage(place, reader.words(index), earlier)
                if passage.words.forms:
                    earlier = passage
                try:
                    yield _as_relations(place, self._find(passage))
                except SentenceLimitError as error:
                    yield error

    def add_patterns(self, patterns: Patterns) -> None:
        self.patterns.add(patterns)

    def set_words(self, words: WordChanges) -> None:
        """Replace the lists that `words` names, for Docs of any language."""
        changes = read_changes(words)
        if implied := self.word_changes.get("implied_predicates"):
            changes["implied_predicates"] = implied | changes.get("implied_predicates", {})
        self.word_changes |= changes
        self._lists_by_language.clear()

    def initialize(
        self,
        get_examples: Callable[[], Any] | None = None,
        *,
        nlp: Language | None = None,
        patterns: Any = None,
        words: Any = None,
    ) -> None:
        if patterns is not None:
            self.patterns = PatternRules()
            self.add_patterns(patterns)
        if words is not None:
            self.set_words(words)

    def to_bytes(self, **options: Any) -> bytes:
        data = {
            "format": RULES_FORMAT,
            "patterns": self.patterns.rules,
            "words": self.word_changes,
        }
        return srsly.json_dumps(data, indent=1).encode()

    def from_bytes(self, bytes_data: bytes, **options: Any) -> "RelationExtractor":
        data: Any = srsly.json_loads(bytes_data)
        check_format("this arc_relations component", data["format"], RULES_FORMAT)
        data = migrate_rules(data)
        self.word_changes = {}
        self.initialize(patterns=data["patterns"], words=data["words"])
        return self

    def to_disk(self, path: str | Path, **options: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **options: Any) -> "RelationExtractor":
        return self.from_bytes(Path(path).read_bytes())

    def _annotate(self, doc: Doc, words: DocWords) -> None:
        """Store each relation on its subject's first token, so that it moves and is cut with that.

        The entry at offset 0 is always there, to show that the Doc has been seen.
        """
        user_data.clear(doc, user_data.RELATIONS)
        entries: dict[int, list[Any]] = {0: []}
        for number, stored in enumerate(self._find(self._passage(Place(doc), words))):
            start, _, _, _ = stored.subject
            entries.setdefault(start, []).append((number, *stored))
        for offset, numbered in entries.items():
            user_data.put(doc, user_data.RELATIONS, offset, offset, tuple(numbered))

    def _passage(self, place: Place, words: DocWords, earlier: Passage | None = None) -> Passage:
        """Join words to the lists of their language, and to the text before them."""
        lang = language_of(place.doc.vocab.lang, words.lemmas, words.upos)
        return Passage(place, words, lang, self._lists(lang), earlier)

    def _find(self, passage: Passage) -> list[StoredRelation]:
        """Return the relations that are wanted and likely enough, within the limits."""
        doc, words = passage.place.doc, passage.words
        check_lengths(words)
        if words.forms:
            self._types.check(doc)
        predicates = self._predicates(passage)
        selection = Selection(predicates, self._prepositional, self._clausal)
        triggers = None
        if predicates is not None and not self.patterns.rules:
            triggers = find_triggers(predicates, passage.lists)
        found: list[StoredRelation] = []
        for number, (first, stop) in enumerate(words.sentences):
            if triggers is None or triggers.are_among(words.lemmas[first:stop]):
                try:
                    found += self._apply_rules(passage, number, selection, triggers)
                except AllowanceError as error:
                    raise too_many_relations(words.tree(first, stop), error.word) from None
        if not self.min_confidence:
            return found
        relations = _as_relations(passage.place, found)
        for first in {relation.subject.start for relation in relations}:
            require_calibrated(doc[first])
        return list(compress(found, map(self._is_likely, relations)))

    def _predicates(self, passage: Passage) -> frozenset[str] | None:
        """Return the predicates that were asked for, as lemmas of the passage's language."""
        if not self._asked:
            return self._asked
        if passage.lang == "en":
            return english_predicates(self._asked)
        warn_of_inflected(self._asked, passage.words)
        return self._asked

    def _apply_rules(
        self, passage: Passage, number: int, selection: Selection, triggers: Triggers | None
    ) -> list[StoredRelation]:
        """Return the relations of the sentence with this number."""
        sentence = passage.sentence(number)
        graph = Graph(sentence.tree, passage.lists, MOST_STEPS)
        frames: Iterable[Frame] = find_frames(graph, triggers)
        if self.patterns.rules:
            unmended = passage.words.tree(*passage.words.sentences[number])
            frames = chain(frames, self.patterns.find_frames(passage.place.doc, unmended, graph))
        selector = Selector(graph, selection)
        # All are counted before any is described, so that a refusal is quick.
        choices = [choice for choice in map(selector.choose, frames) if choice]
        if not choices:
            return []
        namer = Namer(sentence, passage.may_have_entities())
        describer = Describer(sentence.doc_tree, graph, Stances(graph), namer, self._types)
        found: list[StoredRelation] = []
        for choice in choices:
            found += describer.describe(choice)
        return list(dict.fromkeys(found))  # two rules may find the same

    def _lists(self, lang: str) -> WordLists:
        if lang not in self._lists_by_language:
            self._lists_by_language[lang] = word_lists_for(lang).changed_by(self.word_changes)
        return self._lists_by_language[lang]

    def _is_likely(self, relation: Relation) -> bool:
        confidence = relation.confidence
        return confidence is None or confidence >= self.min_confidence


def _as_relations(place: Place, found: list[StoredRelation]) -> list[Relation]:
    lookups = Lookups(place)
    return [Relation(place.doc, stored, lookups) for stored in found]


def _is_inside(stored: StoredRelation, span: Span) -> bool:
    """Say whether the names of the subject and the object are both inside the Span."""
    return all(
        span.start_char <= start and end <= span.end_char
        for start, end, _, _ in (stored.subject, stored.object)
    )


def get_relations(doc: Doc) -> list[Relation] | None:
    """Return `doc._.relations`, which is None if `arc_relations` has not seen the Doc.

    `Doc.from_docs` and `Span.as_doc` move the entries, but not the offsets inside them. An entry
    that was stored at 4 and is now at 30 has a shift of 26, which its relations add to each offset.
    """
    found = []
    for offset, (first_offset, numbered) in user_data.items(doc, user_data.RELATIONS):
        for number, *fields in numbered:
            found.append((offset - first_offset, number, StoredRelation(*fields)))
    if not found and not user_data.has(doc, user_data.RELATIONS):
        return None
    found.sort(key=itemgetter(0, 1))
    text_end = doc[-1].idx + len(doc[-1]) if len(doc) else 0
    lookups = Lookups(Place(doc))
    return [
        Relation(doc, stored, lookups, shift)
        for shift, _, stored in found
        if stored.lies_within(-shift, text_end - shift)  # `Span.as_doc` may have cut part off
    ]
