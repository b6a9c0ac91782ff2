"""Traces of the sentences in files."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from spacy.language import Language

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..pipeline.tracing import TOO_LONG, trace_model, trace_trees
from ..transitions.state import MAX_WORDS
from ..transitions.trace import Trace
from ..treebank.sentence import Sentence
from ..trees import NONE
from .inputs import Files
from .parsing import forgetting_new_words, passage_docs, sentence_docs


def trace_files(
    nlp: Language, files: Files, system: str | None, on_fault: FaultHandler | None
) -> Iterator[Trace]:
    """Give the oracle's path for each sentence that has a whole tree, and else the model's."""
    for batch in files.batches(on_fault):
        with forgetting_new_words(nlp):
            if batch.passages:
                yield from trace_model(nlp, passage_docs(nlp, batch), system)
                continue
            sentences = [x for x in batch.sentences if _is_short_enough(x, on_fault)]
            has_tree = np.array([NONE not in x.heads() for x in sentences], bool)
            docs = sentence_docs(nlp, sentences, has_tree)
            for is_gold, run in groupby(range(len(docs)), has_tree.__getitem__):
                some = [docs[index] for index in run]
                yield from trace_trees(some, system) if is_gold else trace_model(nlp, some, system)


def _is_short_enough(sentence: Sentence, on_fault: FaultHandler | None) -> bool:
    if len(sentence.words()) <= MAX_WORDS:
        return True
    fault = InputError.at(sentence.source, sentence.line, f"{sentence.describe()} {TOO_LONG}")
    skip_or_raise(fault, len(sentence.to_text()), on_fault)
    return False
