"""Relation extraction, as a function and as the `arc_relations` component."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..doc import user_data
from ..doc.confidence import require_calibrated
from ..doc.syntax_trees import DocTree, read_tree
from ..errors import InputError, check_format
from ..files import PathLike
from ..syntax.allowance import AllowanceError
from ..syntax.enhanced import Graph
from ..syntax.language import language_of
from ..syntax.word_lists import WordLists, read_changes, word_lists_for
from .limits import MOST_STEPS, SentenceLimitError, check_lengths, too_many_relations
from .migration import migrate_rules
from .patterns import PatternRules, Patterns
from .predicates import EnglishPredicates, read_predicates, warn_of_inflected
from .records import Recorder, Selection
from .relation import Confidences, Record, Relation
from .rules import Frame, find_frames

RULES_FORMAT = 2

WordChanges = PathLike | Mapping[str, Any]


def extract_relations(
    doc: Doc | Span,
    predicates: Iterable[str] | None = None,
    *,
    prepositional: bool = False,
    clausal: bool = False,
    min_confidence: float = 0.0,
    patterns: Patterns | None = None,
    words: WordChanges | None = None,
) -> list[Relation]:
    """Return the relations in a parsed Doc or Span.

    Patterns and word lists are read on every call: for many Docs, use `arc_relations`.
    """
    extractor = RelationExtractor(
        predicates, prepositional=prepositional, clausal=clausal, min_confidence=min_confidence
    )
    extractor.initialize(patterns=patterns, words=words)
    return extractor.extract(doc)


class RelationExtractor:
    """The `arc_relations` component, which sets `doc._.relations`."""

    def __init__(
        self,
        predicates: Iterable[str] | None = None,
        *,
        prepositional: bool = False,
        clausal: bool = False,
        min_confidence: float = 0.0,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        self.min_confidence = min_confidence
        self._asked = asked = None if predicates is None else read_predicates(predicates)
        self.selection = Selection(asked, prepositional, clausal)
        self._english_selection = Selection(
            EnglishPredicates(asked) if asked else asked, prepositional, clausal
        )
        self.patterns = PatternRules()
        self.word_changes: dict[str, Any] = {}
        self._words_by_language: dict[str, WordLists] = {}

    def __call__(self, doc: Doc) -> Doc:
        user_data.clear(doc, user_data.RELATIONS)
        # Each is kept on its subject's first token, so that it moves and is cut along with that.
        entries: dict[int, list[Any]] = {0: []}
        for number, record in enumerate(self._find(doc)):
            entries.setdefault(record.subject[0], []).append((number, *record))
        for offset, records in entries.items():
            user_data.put(doc, user_data.RELATIONS, offset, offset, tuple(records))
        return doc

    def extract(self, doc: Doc | Span) -> list[Relation]:
        confidences = Confidences()
        relations = [Relation(doc.doc, record, confidences) for record in self._find(doc)]
        if isinstance(doc, Doc):
            return relations
        spans = ((relation, relation.subject, relation.object) for relation in relations)
        return [
            r
            for r, a, b in spans
            if doc.start <= min(a.start, b.start) and max(a.end, b.end) <= doc.end
        ]

    def extract_each(self, docs: Iterable[Doc]) -> Iterator[list[Relation] | SentenceLimitError]:
        """Yield each Doc's relations, or the error if one of its sentences is beyond a limit."""
        for doc in docs:
            try:
                yield self.extract(doc)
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
        self._words_by_language.clear()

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

    def _find(self, doc: Doc | Span) -> list[Record]:
        doc_tree = read_tree(doc, needs_lemmas=True)
        check_lengths(doc_tree)
        try:
            records = self._record(doc.doc, doc_tree)
        except AllowanceError as error:
            raise too_many_relations(doc_tree, error.word) from None
        if not self.min_confidence:
            return records
        confidences = Confidences()
        relations = {record: Relation(doc.doc, record, confidences) for record in records}
        for first in {relation.subject.start for relation in relations.values()}:
            require_calibrated(doc.doc[first])
        return [record for record in records if self._is_likely(relations[record])]

    def _record(self, doc: Doc, doc_tree: DocTree) -> list[Record]:
        tree, tokens, offsets = doc_tree
        lang = language_of(doc.vocab.lang, tree.lemmas, tree.upos)
        if self._asked and lang != "en":
            warn_of_inflected(self._asked, tree)
        graph = Graph(tree, self._words(lang), MOST_STEPS)
        frames: Iterable[Frame] = find_frames(graph)
        if self.patterns.rules:
            frames = chain(frames, self.patterns.find_frames(doc, graph, tokens))
        selection = self._english_selection if lang == "en" else self.selection
        recorder = Recorder(graph, offsets, selection)
        # All are counted before any is recorded, so that a refusal is quick.
        choices = list(filter(None, map(recorder.choose, frames)))
        return list(dict.fromkeys(chain.from_iterable(map(recorder.record, choices))))

    def _words(self, lang: str) -> WordLists:
        if lang not in self._words_by_language:
            words = word_lists_for(lang)
            self._words_by_language[lang] = words.changed_by(self.word_changes)
        return self._words_by_language[lang]

    def _is_likely(self, relation: Relation) -> bool:
        confidence = relation.confidence
        return confidence is None or confidence >= self.min_confidence


def get_relations(doc: Doc) -> list[Relation] | None:
    """The getter of `doc._.relations`: None if `arc_relations` has not seen the Doc."""
    found = [
        (offset - origin, entry)
        for offset, (origin, entries) in user_data.items(doc, user_data.RELATIONS)
        for entry in entries
    ]
    if not found and not user_data.has(doc, user_data.RELATIONS):
        return None
    # `Doc.from_docs` shifts the entries, and `Span.as_doc` may cut part of a relation off.
    length = len(doc) and doc[-1].idx + len(doc[-1])
    records = (
        (shift, Record(*fields))
        for shift, (_, *fields) in sorted(found, key=lambda x: (x[0], x[1][0]))
    )
    confidences = Confidences()
    return [
        Relation(doc, record, confidences, shift)
        for shift, record in records
        if record.lies_within(-shift, length - shift)
    ]
