"""What the outputs that are made of sentences share: their ids, ranks, confidences and graphs."""

import math
from abc import abstractmethod
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.language import Language

from ...errors import InputError
from ...faults import FaultHandler
from ...formats.entity_tags import tags_by_sentence
from ...formats.graphs import derive_graph
from ...formats.sentence_ids import id_stem, name_sentence
from ...formats.surface import Opening
from ...formats.to_conllu import Made, add_confidences, make_sentences
from ...pipeline.parser import ArcParser
from ...treebank.entities import (
    UNKNOWN,
    has_marks,
    knows_entities,
    read_tags,
    spell_out,
    write_tags,
)
from ...treebank.sentence import RANK_COMMENT, Sentence, comment_key
from ...unicode import normalize
from ..inputs import InputBatch, OutputStyle
from ..kept_entities import EntityNeed
from ..numbering import blank_for, encode_with_blanks
from ..parsing import Annotation, ParsedBatch
from ..passages import Passage, RecordId
from .base import Chunk, Output


class OutputTree(NamedTuple):
    """One tree of one sentence, as it is to be written."""

    sentence: Sentence
    record_id: RecordId | None
    entity_tags: list[str] | None = None  # for each word, if the output wants them


@dataclass(frozen=True)
class SentenceOutput(Output):
    """An output that is text, with an entry for each sentence or for each of its k best trees."""

    needs_docs = False

    enhanced: bool = False
    confidence: bool = False
    entities: bool = False  # whether they are written in MISC

    @property
    def entity_need(self) -> EntityNeed:
        return "all" if self.entities else "none"

    @abstractmethod
    def format_entries(self, entries: list[OutputTree], style: OutputStyle) -> str:
        """Return the text of one batch.

        A sent_id may hold a blank from `numbering`, which the text must keep as it is.
        """

    def check_pipeline(self, nlp: Language) -> None:
        super().check_pipeline(nlp)
        self.check_confidences(nlp)

    def check_confidences(self, nlp: Language) -> None:
        parsers = [component for _, component in nlp.pipeline if isinstance(component, ArcParser)]
        if self.confidence and not any(parser.inventory.calibrator for parser in parsers):
            raise InputError(
                "--confidence needs a calibrated parser: call "
                'nlp.get_pipe("arc_parser").calibrate(examples) with held-out examples'
            )

    def render(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Chunk:
        style = batch.source.style
        by_rank = [self._entries(batch, annotation) for annotation in batch.ranks] or [[]]
        entries = by_rank[0] if batch.log_probs is None else _interleave(by_rank, batch.log_probs)
        for entry in entries:
            if self.enhanced or (style.has_graph and not entry.sentence.has_graph()):
                derive_graph(entry.sentence, batch.docs[0].lang_)
        return Chunk(encode_with_blanks(self.format_entries(entries, style)), len(by_rank[0]))

    def _entries(self, batch: ParsedBatch, annotation: Annotation) -> list[OutputTree]:
        source = batch.source
        sources = batch.sources_for(annotation)
        made = make_sentences(annotation.batch, annotation.words, sources, _openings(source))
        if self.confidence:
            add_confidences(made.sentences, annotation.confidences())
        passages = source.passages
        record_ids = [passages[doc].record_id if passages else None for doc in made.doc_of]
        n_named: Counter[int] = Counter()  # in each Doc
        for index in made.nameless:
            doc = made.doc_of[index]
            n_named[doc] += 1
            if record_ids[index] is None:
                name = source.style.id_prefix + blank_for(index + 1)
            else:
                name = f"{id_stem(record_ids[index])}-p{passages[doc].number}-s{n_named[doc]}"
            name_sentence(made.sentences[index], name)
        if self.entity_need == "none":
            return list(map(OutputTree, made.sentences, record_ids))
        tags = self._settle_entities(made, annotation, source)
        return list(map(OutputTree, made.sentences, record_ids, tags))

    def _settle_entities(
        self, made: Made, annotation: Annotation, source: InputBatch
    ) -> list[list[str]]:
        """Return each sentence's tags, and leave no other entities in its MISC."""
        tags = tags_by_sentence(
            made.sentences, annotation.batch, annotation.words, annotation.entities
        )
        for index, (sentence, doc) in enumerate(zip(made.sentences, made.doc_of, strict=True)):
            if source.sentences and knows_entities(source.sentences[doc]):
                sentence.has_entities = True
                tags[index] = read_tags(sentence)
                if self.entities:
                    spell_out(sentence)
            elif self.entities or (source.sentences and _has_stale_marks(sentence, tags[index])):
                write_tags(sentence, tags[index])
        return tags


def _has_stale_marks(sentence: Sentence, tags: list[str]) -> bool:
    return UNKNOWN not in tags and has_marks(sentence)


def _openings(source: InputBatch) -> list[Opening]:
    """Say what each Doc of the batch opens. A sentence of CoNLL-U has comments of its own."""
    return list(map(_opening, source.passages)) or [()] * len(source.sentences)


def _opening(passage: Passage) -> Opening:
    comments = []
    if passage.opens_document and passage.record_id is None:
        comments.append("newdoc")
    elif passage.opens_document:
        comments.append(f"newdoc id = {normalize('NFC', str(passage.record_id)).strip()}")
    if passage.opens_paragraph:
        comments.append("newpar")
    return comments


def _interleave(by_rank: list[list[OutputTree]], log_probs: Any) -> list[OutputTree]:
    """Put each sentence's trees together, best first, with their ranks and probabilities."""
    entries = []
    for place, its_log_probs in enumerate(log_probs.T.tolist()):
        for rank, log_prob in enumerate(its_log_probs, 1):
            if log_prob > -math.inf:  # or else the sentence has no more trees
                entries.append(by_rank[rank - 1][place])
                _note_rank(entries[-1].sentence, rank, math.exp(log_prob))
    return entries


def _note_rank(sentence: Sentence, rank: int, probability: float) -> None:
    """Only the first tree opens a document or a paragraph. The others get ids of their own."""
    comments = []
    for comment in sentence.comments:
        key = comment_key(comment) if rank > 1 else None
        if key == "sent_id":
            comments.append(f"{comment}-rank{rank}")
        elif key not in ("newdoc", "newpar") and not RANK_COMMENT.match(comment):
            comments.append(comment)
    sentence.comments = [*comments, f"# rank = {rank}", f"# probability = {probability:.4g}"]
