"""Docs into CoNLL-U sentences."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..doc.batch import DocBatch, group_docs
from ..doc.confidence import read_confidences
from ..doc.entities import read_entities
from ..doc.spans import as_docs
from ..doc.words import Words, read_words, word_types
from ..host import collecting_rarely
from ..treebank.columns import columns_for, format_sentences, header
from ..treebank.entities import ENTITY_KEY
from ..treebank.sentence import (
    CONFIDENCE,
    COPIED_COMMENT,
    DEPREL,
    EMPTY,
    FORM,
    HEAD,
    ID,
    MISC,
    Sentence,
    with_misc,
)
from ..trees import NONE, ROOT, shift
from .cells import Cells
from .entity_tags import mark_entities, tags_by_sentence
from .graphs import derive_graph
from .labels import COLUMN_OF, cell_of, feats_cell_of
from .origins import Origins, Sources
from .sentence_ids import number_sentences
from .surface import Opening, Surface

if TYPE_CHECKING:
    from conllu import TokenList

Docs = Doc | Span | Iterable[Doc | Span]


class Made(NamedTuple):
    """The sentences of a batch of Docs."""

    sentences: list[Sentence]
    doc_of: list[int]
    nameless: list[int]  # those that are not from CoNLL-U, and so still need a sent_id


def to_conllu(docs: Docs, *, confidence: bool = False, entities: bool = False) -> str:
    """Write Docs, or the sentences that Spans touch, as CoNLL-U.

    A Doc from `read_conllu` comes back as it was read, plus any edits. With `confidence`, each
    predicted arc's is written in MISC. With `entities`, so are the Docs' entities, in place of any
    others that were read.
    """
    with collecting_rarely():
        sentences = to_sentences(docs, confidence=confidence, entities=entities)
        columns = columns_for(sentences)
        return "".join([header(columns), *format_sentences(sentences, columns)])


def to_tokenlists(
    docs: Docs, *, confidence: bool = False, entities: bool = False
) -> "list[TokenList]":
    """Return what `to_conllu` does, as the `conllu` package's objects."""
    import conllu

    return list(conllu.parse(to_conllu(docs, confidence=confidence, entities=entities)))


def to_sentences(
    docs: Docs, *, as_gold: bool = False, confidence: bool = False, entities: bool = False
) -> list[Sentence]:
    """Make the sentences of one file, in which each Doc that is not from CoNLL-U is a document."""
    sentences: list[Sentence] = []
    nameless: list[int] = []
    groups = group_docs(as_docs(docs))
    group = next(groups, None)
    while group:
        following = next(groups, None)
        batch = DocBatch(group)
        words = read_words(batch, as_gold=as_gold)
        openings = [("newdoc", "newpar")] * len(group)
        made = make_sentences(batch, words, Sources.stored_in(batch), openings, bool(following))
        if confidence:
            add_confidences(made.sentences, read_confidences(batch, words))
        if entities:
            tags = tags_by_sentence(made.sentences, batch, words, read_entities(batch))
            for sentence, its_tags in zip(made.sentences, tags, strict=True):
                mark_entities(sentence, its_tags)
        nameless += [len(sentences) + index for index in made.nameless]
        sentences += made.sentences
        group = following
    number_sentences(sentences, nameless)
    return sentences


def make_sentences(
    batch: DocBatch,
    words: Words,
    sources: Sources | None,
    openings: Sequence[Opening],
    next_opens: bool = False,
) -> Made:
    """Make the sentences of a batch, given what each of its Docs opens.

    `next_opens` says whether a Doc that opens a paragraph is to follow these.
    """
    cells = _cells_of(batch, words)
    word_bounds = words.sentence_bounds()
    token_bounds = np.append(words.token_of, len(batch))[word_bounds]
    made = Made([], batch.doc_of[token_bounds[:-1]].tolist(), [])
    origins, restored = None, {}
    if sources:
        values = cells.to_array()
        origins = Origins(batch, words, sources, values)
        rows, bounds = values.tolist(), word_bounds.tolist()
        for index, source in enumerate(origins.whole.tolist()):
            if source != NONE:
                restored[index] = origins.restore(source, rows[bounds[index] : bounds[index + 1]])
        if len(restored) == len(made.doc_of):
            return made._replace(sentences=list(restored.values()))
        cells = Cells.from_array(values)

    joined = origins.joined if origins else set()
    surface = Surface(batch, words, cells, joined, openings, next_opens)
    sentences = surface.sentences(token_bounds)
    for index, (first, stop) in enumerate(pairwise(token_bounds.tolist())):
        if index in restored:
            made.sentences.append(restored[index])
            continue
        sentence = sentences[index]
        comments = origins.comments(first) if origins else []
        if not comments:
            comments = [f"# {key}" for key in surface.opening(first)]
            made.nameless.append(index)
        sentence.comments = comments + sentence.comments
        if origins and origins.copies_marks(first, stop):
            sentence.comments.append(COPIED_COMMENT + ENTITY_KEY)
        if origins and origins.had_graph(first, stop):
            derive_graph(sentence, batch.docs[0].lang_)
        made.sentences.append(sentence)
    return made


def add_confidences(sentences: list[Sentence], values: Sequence[float | None]) -> None:
    """Write each word's confidence in MISC, if it has one."""
    rows = (row for sentence in sentences for row in sentence.words())
    for row, value in zip(rows, values, strict=True):
        if value is not None and not math.isnan(value):
            row[MISC] = with_misc(row[MISC], CONFIDENCE, f"{value:.3f}")


def _cells_of(batch: DocBatch, words: Words) -> Cells:
    """Make a row for each word, which says all that the words' arrays do."""
    cells = Cells(len(words.heads))
    bounds = words.sentence_bounds()
    firsts = bounds[:-1].repeat(np.diff(bounds))
    # CoNLL-U counts from 1, so ROOT becomes "0", and NONE wraps round to the last of these.
    numbers = [*map(str, range(np.diff(bounds).max(initial=0) + 1)), EMPTY]
    cells.fill(ID, numbers, np.arange(len(firsts)) - firsts + 1)
    cells.fill(HEAD, numbers, shift(words.heads, -firsts) + 1)
    forms, type_of = word_types(batch, words)
    cells.fill(FORM, map(cell_of, forms), type_of)
    for name, column in COLUMN_OF.items():
        labels, index_of = batch.strings(words.labels[name])
        cells.fill(column, map(feats_cell_of if name == "feats" else cell_of, labels), index_of)
    cells.indices[words.heads == ROOT, DEPREL] = cells.add(["root"])
    return cells
