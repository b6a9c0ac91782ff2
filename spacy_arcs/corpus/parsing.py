"""From a batch of input to its parses."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Bools, Floats
from ..doc import user_data
from ..doc.batch import NO_START, START, DocBatch
from ..doc.confidence import read_confidences
from ..doc.entities import Entities, read_entities
from ..doc.words import Words, read_words, write_words
from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..formats.from_conllu import TableDocs, make_docs
from ..formats.origins import Sources
from ..parser.constraints import ConstraintError
from ..parser.predict import Prediction
from ..pipeline.k_best import rank_log_probs
from ..pipeline.loading import SplitPipeline
from ..pipeline.parser import ArcParser
from ..treebank.entities import knows_entities
from ..treebank.sentence import EMPTY, LEMMA, Sentence
from ..treebank.table import Table
from ..trees import NONE
from .inputs import InputBatch
from .kept_entities import EntityNeed, copy_entities, finds_entities, knows_language
from .partial import fix_arcs, with_given_tags

# What is kept of the annotation in CoNLL-U. With "nothing", the model sees none of it, and only
# what is not predicted comes back. With "trees", a sentence that has a whole tree and lemmas is
# not parsed. With "arcs", all of it is kept and the gaps are filled in.
Keep = Literal["nothing", "trees", "arcs"]

# Past this many word types, those that a batch brings are freed after it. Doing so from the
# start would make spaCy build every common word anew in each batch.
_VOCABULARY_LIMIT = 200_000


class Annotation(NamedTuple):
    """One parse of each sentence of a batch, as arrays."""

    batch: DocBatch
    words: Words
    entities: Entities
    predicted_confidences: Floats | None = None  # None if they are to be read from the Docs

    @classmethod
    def read_from(cls, docs: Sequence[Doc]) -> "Annotation":
        batch = DocBatch(docs)
        return cls(batch, read_words(batch), read_entities(batch))

    @classmethod
    def predicted(cls, prediction: Prediction) -> "Annotation":
        entities = prediction.entities or read_entities(prediction.batch)
        return cls(prediction.batch, prediction.words, entities, prediction.confidences)

    def confidences(self) -> Sequence[float | None]:
        if self.predicted_confidences is None:
            return read_confidences(self.batch, self.words)
        return self.predicted_confidences.tolist()


class ParsedBatch(NamedTuple):
    source: InputBatch  # less any sentences that were skipped
    docs: list[Doc]  # these are sure to be annotated only if Docs were asked for
    ranks: Sequence[Annotation] = ()  # otherwise the best parse is here, or the k best
    log_probs: Any = None  # for the k best: (ranks, sentences)
    table: Table | None = None  # of the sentences of CoNLL-U
    is_kept: Bools | None = None  # for each of those: whether its Doc was given its annotation

    def sources_for(self, annotation: Annotation) -> Sources | None:
        """Return the CoNLL-U from which the Docs were made, one sentence each."""
        if self.table is None or self.is_kept is None:
            return None
        return Sources(self.table, annotation.batch.token_bounds[:-1], ~self.is_kept)


class BatchParser(NamedTuple):
    nlp: Language
    keep: Keep = "nothing"
    k: int | None = None
    needs_docs: bool = False
    entity_need: EntityNeed = "none"

    def parse(self, batch: InputBatch, on_fault: FaultHandler | None) -> ParsedBatch:
        if batch.format != "conllu":
            if self.keep == "arcs":
                raise InputError(f"{batch.name}: --keep-arcs needs --from conllu")
            return self._run(batch, passage_docs(self.nlp, batch))
        parsed = self._parse_sentences(batch, on_fault)
        if self.needs_docs:  # any other output finds a file's own entities in its rows
            self._give_own_entities(parsed)
        return parsed

    def _parse_sentences(self, batch: InputBatch, on_fault: FaultHandler | None) -> ParsedBatch:
        if self.keep == "arcs":
            return self._complete(batch, on_fault)
        is_kept = np.array([self.keep == "trees" and _is_whole(x) for x in batch.sentences])
        if is_kept.any():
            return self._parse_the_rest(batch, is_kept)
        made = bare_docs(self.nlp, batch.sentences, keeps_sources=self.needs_docs)
        return self._run(batch, made.docs)._replace(table=made.table, is_kept=is_kept)

    def _run(self, batch: InputBatch, docs: list[Doc]) -> ParsedBatch:
        """Run the pipeline. If nothing is to read the Docs, the parse is not written to them."""
        if not (self.k or any(isinstance(x, ArcParser) for _, x in self.nlp.pipeline)):
            return self._from_docs(batch, [list(self.nlp.pipe(docs))])
        pipeline = SplitPipeline.of(self.nlp)
        docs = pipeline.run(pipeline.before, docs)
        predictions = pipeline.parser.predict_ranks(docs, self.k)
        log_probs = rank_log_probs(predictions) if self.k else None
        if not (self.needs_docs or pipeline.after):
            ranks = list(map(Annotation.predicted, predictions))
            return ParsedBatch(batch, docs, ranks, log_probs)
        docs_by_rank = []
        for prediction in predictions:
            its_docs = [doc.copy() for doc in docs] if self.k else docs
            pipeline.parser.set_annotations(its_docs, [prediction])
            docs_by_rank.append(pipeline.run(pipeline.after, its_docs))
        return self._from_docs(batch, docs_by_rank)._replace(log_probs=log_probs)

    def _from_docs(self, batch: InputBatch, docs_by_rank: list[list[Doc]]) -> ParsedBatch:
        ranks = [] if self.needs_docs else list(map(Annotation.read_from, docs_by_rank))
        return ParsedBatch(batch, docs_by_rank[0], ranks)

    def _parse_the_rest(self, batch: InputBatch, is_kept: Bools) -> ParsedBatch:
        """Parse only the sentences that do not keep their own trees."""
        docs = sentence_docs(self.nlp, batch.sentences, is_kept, keeps_sources=self.needs_docs)
        parsed = self.nlp.pipe(compress(docs, ~is_kept))
        docs = [doc if keeps else next(parsed) for doc, keeps in zip(docs, is_kept, strict=True)]
        if self.entity_need in ("fitting", "all"):
            lacks = is_kept & [not knows_entities(sentence) for sentence in batch.sentences]
            self._add_entities(list(compress(batch.sentences, lacks)), list(compress(docs, lacks)))
        table = Table(batch.sentences)
        return self._from_docs(batch, [docs])._replace(table=table, is_kept=is_kept)

    def _add_entities(self, sentences: list[Sentence], docs: list[Doc]) -> None:
        """Give the model's entities to Docs that keep their trees, by parsing copies of them."""
        if not (docs and finds_entities(self.nlp)):
            return
        parsed = list(self.nlp.pipe(bare_docs(self.nlp, sentences, keeps_sources=False).docs))
        if self.entity_need == "all" or knows_language(parsed, docs):
            for source, target in zip(parsed, docs, strict=True):
                copy_entities(source, target)

    def _give_own_entities(self, parsed: ParsedBatch) -> None:
        """Put a file's own entities in place of the model's, on the Docs that have been parsed."""
        sentences = parsed.source.sentences
        has_own = np.array(list(map(knows_entities, sentences)), bool)
        if parsed.is_kept is not None:
            has_own &= ~parsed.is_kept
        if has_own.any():
            given = make_docs(self.nlp.vocab, [[x] for x in compress(sentences, has_own)])
            for source, target in zip(given, compress(parsed.docs, has_own), strict=True):
                copy_entities(source, target)

    def _complete(self, batch: InputBatch, on_fault: FaultHandler | None) -> ParsedBatch:
        """Parse under the constraint of all that the sentences have."""
        while batch.sentences:
            made = bare_docs(self.nlp, batch.sentences, keeps_sources=self.needs_docs)
            fix_arcs(made)
            try:
                parsed = self._run(batch, made.docs)
            except ConstraintError as error:
                batch = _without_conflicts(batch, error, on_fault)
            else:
                return self._with_given_tags(parsed, made.table)
        return ParsedBatch(batch, [])

    def _with_given_tags(self, parsed: ParsedBatch, table: Table) -> ParsedBatch:
        ranks = [
            rank._replace(words=with_given_tags(rank.words, table, self.nlp.vocab))
            for rank in parsed.ranks or [Annotation.read_from(parsed.docs)]
        ]
        if not self.needs_docs:
            is_kept = np.zeros(len(table.sentences), bool)
            return parsed._replace(ranks=ranks, table=table, is_kept=is_kept)
        write_words(ranks[0].batch, ranks[0].words, list(ranks[0].words.labels))
        for doc in parsed.docs:
            user_data.clear(doc, user_data.CONSTRAINTS)
        return parsed


def forgetting_new_words(nlp: Language) -> AbstractContextManager[Any]:
    """Keep the vocabulary from growing without end. Docs made inside must not be used after."""
    return nlp.memory_zone() if len(nlp.vocab) > _VOCABULARY_LIMIT else nullcontext()


def passage_docs(nlp: Language, batch: InputBatch) -> list[Doc]:
    """Tokenize each passage. A line is one sentence."""
    docs = [nlp.make_doc(passage.text) for passage in batch.passages]
    if batch.format == "lines":
        for doc in docs:
            starts: Any = np.where(np.arange(len(doc)) == 0, START, NO_START)
            doc.from_array([SENT_START], starts.astype(np.uint64))
    return docs


def bare_docs(nlp: Language, sentences: Sequence[Sentence], *, keeps_sources: bool) -> TableDocs:
    """Make a Doc of each sentence, with its words and none of its annotation."""
    made = TableDocs.of(nlp.vocab, Table(sentences), np.arange(len(sentences) + 1))
    made.mark_sentences_and_words()
    if keeps_sources:
        made.keep_sources(is_hidden=True)
    return made


def sentence_docs(
    nlp: Language, sentences: Sequence[Sentence], is_kept: Bools, *, keeps_sources: bool = False
) -> list[Doc]:
    """Make a Doc of each sentence, with its annotation only where that `is_kept`."""
    kept, others = list(compress(sentences, is_kept)), list(compress(sentences, ~is_kept))
    annotated = iter(make_docs(nlp.vocab, [[sentence] for sentence in kept]) if kept else [])
    bare = iter(bare_docs(nlp, others, keeps_sources=keeps_sources).docs if others else [])
    return [next(annotated) if keeps else next(bare) for keeps in is_kept]


def _is_whole(sentence: Sentence) -> bool:
    return NONE not in sentence.heads() and any(row[LEMMA] != EMPTY for row in sentence.rows)


def _without_conflicts(
    batch: InputBatch, error: ConstraintError, on_fault: FaultHandler | None
) -> InputBatch:
    """Report each sentence whose arcs no tree can honour, and leave it out."""
    for index, cause in sorted(error.by_doc.items()):
        sentence = batch.sentences[index]
        fault = InputError.at(sentence.source, sentence.line, cause)
        skip_or_raise(fault, len(sentence.to_text()), on_fault)
    others = [x for index, x in enumerate(batch.sentences) if index not in error.by_doc]
    return batch._replace(sentences=others)
