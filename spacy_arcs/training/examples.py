"""The corpus reader for `spacy train`."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice, product, repeat
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..doc import user_data
from ..doc.batch import FREE, START, DocBatch
from ..doc.words import read_words, write_words
from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, file_type, files_in
from ..formats.doc_bins import DOC_BIN_TYPE, TREEBANK_TYPES, read_any_sentences, read_doc_bin
from ..formats.from_conllu import group_sentences, make_docs
from ..treebank.augmentation import Variation, forget_lemmas, vary
from ..treebank.conventions import Conventions
from ..treebank.sentence import FORM, Sentence
from ..treebank.wordless import FormTally
from .configs import count_words, listed

_DOCS_AT_ONCE = 64
_SENTENCES_SHUFFLED = 5000
_LONGEST_PARAGRAPH = 100  # in sentences

_Kind = Literal["gold", "silver", "documents"]

logger = logging.getLogger("spacy_arcs")


@dataclass
class ConlluCorpus:
    """This reader makes spaCy's training examples from CoNLL-U or .spacy files."""

    path: Path | None
    silver: Path | None = None
    documents: Path | None = None
    repeat: int = 1
    shuffle: bool = False
    max_sentences: int = 6
    gold_tokens: bool = True
    known_starts: float = 0.0
    unknown_spaces: float = 0.0
    lower: float = 0.0
    upper: float = 0.0
    headline: float = 0.0
    no_stop: float = 0.0
    limit: int = 0
    seed: int = 0
    encoding: str = DEFAULT_ENCODING
    skip_bad: bool = False
    augmenter: Callable[[Language, Example], Iterable[Example]] | None = None
    others: list[Path] | Path | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        examples = self._read_all(nlp)
        if self.augmenter is not None:
            examples = (
                _marked(new, user_data.treebank_number(example.predicted))
                for example in examples
                for new in self.augmenter(nlp, example)
            )
        return islice(examples, self.limit or None)

    def _read_all(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            raise InputError("a corpus has no path: set --paths.train and --paths.dev")
        if self.max_sentences < 1:
            raise InputError(f"max_sentences must be 1 or more, not {self.max_sentences}")
        random = Random(self.seed)
        others = listed(self.others)
        for index in range(round(self.repeat * _weight_beside(self.path, others))):
            yield from self._read_once(nlp, self.path, random, shuffle=self.shuffle and index > 0)
        if others:
            conventions = Conventions.of(self._read_sentences(self.path, entities=False))
            for index, (number, path) in product(range(self.repeat), enumerate(others, 1)):
                shuffle = self.shuffle and index > 0
                examples = self._read_once(nlp, path, random, shuffle=shuffle, fit_to=conventions)
                yield from (_marked(example, number) for example in examples)
        if self.silver:
            yield from self._read_once(nlp, self.silver, random, kind="silver")
        if self.documents:
            yield from self._read_once(nlp, self.documents, random, kind="documents")

    def _read_once(
        self,
        nlp: Language,
        source: Path,
        random: Random,
        *,
        shuffle: bool = False,
        kind: _Kind = "gold",
        fit_to: Conventions | None = None,
    ) -> Iterator[Example]:
        for path in files_in(source, TREEBANK_TYPES):
            for references in self._read_references(nlp, path, random, shuffle, kind, fit_to):
                share_known = 0 if kind == "documents" else self.known_starts
                reveal = [random.random() < share_known for _ in references]
                for doc, gold in zip(_blank_copies(references, reveal), references, strict=True):
                    if not self.gold_tokens:
                        doc = nlp.make_doc(doc.text)
                    # Spacing is evidence of boundaries, and silver data may have both wrong.
                    is_hidden = kind == "silver" or random.random() < self.unknown_spaces
                    doc.has_unknown_spaces = is_hidden
                    yield Example(doc, gold)

    def _read_references(
        self,
        nlp: Language,
        path: PathLike,
        random: Random,
        shuffle: bool,
        kind: _Kind,
        fit_to: Conventions | None,
    ) -> Iterator[list[Doc]]:
        """Yield the gold Docs of one file, some at a time."""
        forms = FormTally(path)
        if file_type(path) == DOC_BIN_TYPE and not fit_to:
            for docs in minibatch(read_doc_bin(path).get_docs(nlp.vocab), _DOCS_AT_ONCE):
                forms.add([token.text for doc in docs for token in doc])
                yield docs
            forms.check()
            return
        sentences = self._read_sentences(path, entities=not fit_to)
        if fit_to:
            sentences = map(fit_to.impose_on, sentences)
        if shuffle:
            sentences = _shuffle_in_blocks(sentences, random)
        sizes: Iterator[int] = (random.randint(1, self.max_sentences) for _ in count())
        shares = Variation(self.lower, self.upper, self.headline, self.no_stop)
        if kind == "documents":
            # They have their own headlines, and a line break is judged by its whole paragraph.
            sizes = repeat(_LONGEST_PARAGRAPH)
            shares = shares._replace(headline=0, no_stop=0)
        for groups in minibatch(group_sentences(sentences, sizes), _DOCS_AT_ONCE):
            for group in groups:
                forms.add([word[FORM] for sentence in group for word in sentence.words()])
                vary(group, random, shares)
                if kind != "gold":
                    for sentence in group:
                        forget_lemmas(sentence)
            yield make_docs(nlp.vocab, groups)
        forms.check()

    def _read_sentences(self, path: PathLike, *, entities: bool) -> Iterator[Sentence]:
        faults: list[InputError] = []
        on_fault = faults.append if self.skip_bad else None
        yield from read_any_sentences(
            path, encoding=self.encoding, on_fault=on_fault, entities=entities
        )
        if faults:
            logger.warning(f"Skipped {len(faults):,} faulty sentences in {path}.")


def _marked(example: Example, treebank: int) -> Example:
    """Tell the model which treebank the example is from, unless that is the first."""
    if treebank:
        user_data.put(example.predicted, user_data.TREEBANK, 0, treebank)
    return example


def _weight_beside(first: Path, others: list[Path]) -> float:
    """Say how many times as often as the others the first treebank is read, lest they swamp it.

    Where it is the smaller, the two sides get shares that go by the square roots of their sizes.
    """
    if not others:
        return 1
    return max(1, math.sqrt(sum(map(count_words, others)) / max(count_words(first), 1)))


def _shuffle_in_blocks(sentences: Iterable[Sentence], random: Random) -> Iterator[Sentence]:
    for block in minibatch(sentences, _SENTENCES_SHUFFLED):
        yield from random.sample(block, len(block))


def _blank_copies(references: list[Doc], reveal: list[bool]) -> list[Doc]:
    """Copy the Docs' words without annotation, but with sentence starts where `reveal` says."""
    source = DocBatch(references)
    words = read_words(source).bare()
    forms, spaces = source.forms_at(), source.has_space_at.tolist()
    docs = []
    for reference, first, stop in zip(references, source.bounds, source.bounds[1:], strict=False):
        docs.append(Doc(reference.vocab, forms[first:stop], spaces[first:stop]))
        user_data.put(docs[-1], user_data.WORDS_GIVEN, 0)
    batch = DocBatch(docs)
    hidden = ~np.array(reveal)[batch.doc_of] & (batch.starts != START)
    words.starts[hidden[words.token_of]] = FREE
    write_words(batch, words, ["deprel"])
    return docs
