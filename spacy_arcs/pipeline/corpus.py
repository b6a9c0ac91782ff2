"""Corpus readers for `spacy train`."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..errors import InputError
from ..files import DEFAULT_ENCODING, file_type, files_in
from ..treebank.reader import CONLLU_TYPES, read_sentences
from . import user_data
from .batch import DEP, FREE, START, DocBatch
from .doc_bins import DOC_BIN_TYPE, read_doc_bin
from .from_conllu import group_sentences, make_docs
from .words import read_words, write_words

Corpus = Callable[[Language], Iterable[Example]]

_DOCS_AT_ONCE = 64

logger = logging.getLogger("spacy_arcs")


@dataclass
class ConlluCorpus:
    """Examples from CoNLL-U or .spacy files. docs/training.md describes the settings."""

    path: Path | None
    max_sentences: int = 6
    gold_tokens: bool = True
    known_starts: float = 0.0
    repeat: int = 1
    limit: int = 0
    seed: int = 0
    encoding: str = DEFAULT_ENCODING
    skip_bad: bool = False
    augmenter: Callable[[Language, Example], Iterable[Example]] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        examples = self._read(nlp)
        if self.augmenter is not None:
            examples = (new for example in examples for new in self.augmenter(nlp, example))
        return islice(examples, self.limit or None)

    def _read(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            raise InputError("a corpus has no path: set --paths.train and --paths.dev")
        if self.max_sentences < 1:
            raise InputError(f"max_sentences must be 1 or more, not {self.max_sentences}")
        generator = random.Random(self.seed)
        sizes = iter(lambda: generator.randint(1, self.max_sentences), None)
        skipped: set[str] = set()
        on_fault = (lambda error: skipped.add(str(error))) if self.skip_bad else None
        for _ in range(self.repeat):
            for path in files_in(self.path, (*CONLLU_TYPES, DOC_BIN_TYPE)):
                if file_type(path) == DOC_BIN_TYPE:
                    batches = minibatch(read_doc_bin(path).get_docs(nlp.vocab), _DOCS_AT_ONCE)
                else:
                    sentences = read_sentences(path, encoding=self.encoding, on_fault=on_fault)
                    groups = minibatch(group_sentences(sentences, sizes), _DOCS_AT_ONCE)
                    batches = (make_docs(nlp.vocab, group) for group in groups)
                for references in batches:
                    reveal = [generator.random() < self.known_starts for _ in references]
                    for doc, gold in zip(
                        _blank_copies(references, reveal), references, strict=True
                    ):
                        yield Example(doc if self.gold_tokens else nlp.make_doc(doc.text), gold)
        if skipped:
            logger.warning(f"Skipped {len(skipped):,} faulty sentences in {self.path}.")


def join_corpora(corpora: dict[str, Any]) -> Corpus:
    """Several corpora as one, such as a treebank and silver data."""

    def read(nlp: Language) -> Iterator[Example]:
        for corpus in corpora.values():
            yield from corpus(nlp)

    return read


def _blank_copies(references: list[Doc], reveal: list[bool]) -> list[Doc]:
    """Docs with the same words and no annotation; with the sentence starts where `reveal` says."""
    source = DocBatch(references)
    words = read_words(source).bare()
    docs = []
    for index, reference in enumerate(references):
        positions = range(*source.bounds[index : index + 2])
        spaces = source.has_space_at[positions].tolist()
        docs.append(Doc(reference.vocab, [source.form_at(i) for i in positions], spaces))
        user_data.put(docs[-1], user_data.WORDS_GIVEN, 0)
    batch = DocBatch(docs)
    hidden = ~np.array(reveal)[batch.doc_of] & (batch.starts != START)
    words.starts[hidden[words.token_of]] = FREE
    write_words(batch, words, [DEP])
    return docs
