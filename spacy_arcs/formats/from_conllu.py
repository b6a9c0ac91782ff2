"""CoNLL-U sentences into Docs, with nothing lost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..arrays import Ints, bounds_from_sizes
from ..doc import fused, user_data
from ..doc.batch import NO_START, START, DocBatch
from ..doc.noun_chunks import follow_ud_labels
from ..doc.words import Words, write_words
from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING
from ..treebank.entities import read_tags
from ..treebank.reader import Source, read_sentences
from ..treebank.sentence import HEAD, Sentence, head_index
from ..treebank.table import Table
from ..trees import shift
from .cells import Cells
from .entity_tags import set_entities
from .labels import label_ids
from .layout import lay_out

_DOCS_AT_ONCE = 64


def read_conllu(
    source: Source,
    vocab: Vocab,
    *,
    annotations: bool = True,
    sentences_per_doc: int = 1,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Iterator[Doc]:
    """Stream Docs from a CoNLL-U file, a folder, "-" (standard input) or `conllu` TokenLists.

    With `annotations=False` they hold words and sentences only, ready to parse. A Doc never runs
    across `# newdoc`, `# newpar` or the end of a file. A faulty sentence raises `InputError`, or
    if `on_fault` is given, goes to that and is skipped.
    """
    sentences: Iterable[Sentence]
    sentences = read_sentences(source, encoding=encoding, on_fault=on_fault, entities=annotations)
    if not annotations:
        sentences = map(Sentence.without_annotation, sentences)
    follow_ud_labels(vocab)
    return stream_docs(vocab, sentences, sentences_per_doc)


def stream_docs(
    vocab: Vocab, sentences: Iterable[Sentence], sentences_per_doc: int
) -> Iterator[Doc]:
    if sentences_per_doc < 1:
        raise InputError(f"sentences_per_doc must be 1 or more, not {sentences_per_doc}")
    for groups in minibatch(group_sentences(sentences, repeat(sentences_per_doc)), _DOCS_AT_ONCE):
        yield from make_docs(vocab, groups)


def group_sentences(
    sentences: Iterable[Sentence], sizes: Iterator[int]
) -> Iterator[list[Sentence]]:
    """Make runs of each of `sizes` in turn, cut short where a paragraph or a file ends."""
    group: list[Sentence] = []
    size = next(sizes)
    for sentence in sentences:
        opens = {"newdoc", "newpar"} & sentence.metadata().keys()
        if group and (opens or len(group) == size or sentence.source != group[0].source):
            yield group
            group, size = [], next(sizes)
        group.append(sentence)
    if group:
        yield group


def make_docs(vocab: Vocab, groups: Sequence[list[Sentence]]) -> list[Doc]:
    """Make a Doc of each group of sentences, from which they can be written back as they were."""
    table = Table(list(chain.from_iterable(groups)))
    made = TableDocs.of(vocab, table, bounds_from_sizes(list(map(len, groups))))
    texts = made.keep_sources(is_hidden=False)
    made.annotate(Cells.of_words("".join(texts), len(table.words)))
    return made.docs


class TableDocs(NamedTuple):
    """Docs with the tokens of a table, which are given its sentences or its annotation next."""

    docs: list[Doc]
    table: Table
    doc_of: Ints  # for each sentence
    positions: Ints  # for each unit: its Token, counting through all the Docs
    offsets: Ints  # for each unit: where it begins in its Doc's text

    @classmethod
    def of(cls, vocab: Vocab, table: Table, doc_bounds: Ints) -> "TableDocs":
        """Make the Docs that `doc_bounds` places among the table's sentences."""
        layout = lay_out(table, doc_bounds)
        docs = []
        for first, stop in pairwise(layout.doc_bounds.tolist()):
            doc = Doc(vocab, layout.texts[first:stop], layout.spaces[first:stop])
            user_data.put(doc, user_data.WORDS_GIVEN, 0)
            docs.append(doc)
        doc_of = np.arange(len(docs)).repeat(np.diff(doc_bounds))
        return cls(docs, table, doc_of, layout.positions, layout.offsets)

    def keep_sources(self, *, is_hidden: bool) -> list[str]:
        """Store each sentence on its Doc, for all that Tokens cannot hold, and return those texts.

        If it `is_hidden`, the Doc is not given its annotation. That then comes back on writing,
        wherever nothing has been predicted in its place.
        """
        offsets = self.offsets[self.table.units.bounds[:-1]].tolist()
        docs = map(self.docs.__getitem__, self.doc_of.tolist())
        sentences = self.table.sentences
        texts = [sentence.to_text() for sentence in sentences]
        for sentence, text, doc, offset in zip(sentences, texts, docs, offsets, strict=True):
            user_data.put(doc, user_data.SOURCE, offset, text, is_hidden)
            if sentence.plus:
                user_data.put(doc, user_data.OTHER_COLUMNS, offset, *sentence.plus)
        return texts

    def mark_sentences_and_words(self) -> None:
        """Give the Docs their sentence starts and the words of their fused tokens, and no more."""
        units = self.table.units
        doc_bounds = bounds_from_sizes(list(map(len, self.docs)))
        continues_doc = np.diff(self.doc_of, prepend=-1) == 0
        starts: Any = np.full(doc_bounds[-1], NO_START)
        starts[doc_bounds[:-1]] = START  # which may be whitespace
        starts[self.positions[units.bounds[:-1][continues_doc]]] = START
        starts = starts.astype(np.uint64).reshape(-1, 1)
        for doc, (first, stop) in zip(self.docs, pairwise(doc_bounds.tolist()), strict=True):
            doc.from_array([SENT_START], starts[first:stop])
        doc_of_unit = self.doc_of.repeat(np.diff(units.bounds))
        for unit, forms in units.fused_forms.items():
            doc = self.docs[doc_of_unit[unit]]
            fused.store_forms(doc, int(self.offsets[unit]), units.texts[unit], forms)

    def annotate(self, cells: Cells) -> None:
        """Give the Docs all of the table's annotation, which is in these cells of its words."""
        table, units = self.table, self.table.units
        starts = np.full(len(table.words), NO_START, np.int8)
        starts[table.bounds[:-1]] = START
        local_heads = cells.map(head_index, cells.indices[:, HEAD], np.int64)
        words = Words(
            token_of=np.arange(len(units.texts)).repeat(np.diff(units.word_bounds)),
            starts=starts,
            heads=shift(local_heads, table.bounds[:-1].repeat(np.diff(table.bounds))),
            labels=label_ids(cells, self.docs[0].vocab.strings.add),
            fused_forms=units.fused_forms,
        )
        batch = DocBatch(self.docs)
        write_words(batch, words, list(words.labels))
        if any(sentence.has_entities for sentence in table.sentences):
            tags = list(chain.from_iterable(map(read_tags, table.sentences)))
            set_entities(batch, tags, units.word_bounds)
