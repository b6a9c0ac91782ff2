"""Traces of the sentences in files."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy.language import Language

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..files import DEFAULT_ENCODING, PathLike
from ..pipeline.tracing import TOO_LONG, trace_model, trace_trees
from ..transitions.state import MAX_WORDS
from ..transitions.trace import Trace
from ..treebank.sentence import Sentence
from ..trees import NONE
from .streaming import InputFormat, forgetting_new_words, read_batches, unparsed_docs


def trace_files(
    nlp: Language,
    paths: Sequence[PathLike],
    input_format: InputFormat | None,
    system: str | None,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Iterator[Trace]:
    """The oracle's path for each sentence that has a whole tree, and the model's for the others."""
    for batch in read_batches(paths, input_format, encoding=encoding, on_fault=on_fault):
        if batch.format == "conllu":
            batch = batch._replace(items=[x for x in batch.items if _fits(x, on_fault)])
        with forgetting_new_words(nlp):
            pairs = zip(*unparsed_docs(nlp, batch, lambda x: NONE not in x.heads()), strict=True)
            for has_tree, group in groupby(pairs, lambda pair: pair[1]):
                docs = [doc for doc, _ in group]
                yield from trace_trees(docs, system) if has_tree else trace_model(nlp, docs, system)


def _fits(sentence: Sentence, on_fault: FaultHandler | None) -> bool:
    if len(sentence.words()) <= MAX_WORDS:
        return True
    fault = InputError.at(sentence.source, sentence.line, f"{sentence.describe()} {TOO_LONG}")
    skip_or_raise(fault, len(sentence.to_text()), on_fault)
    return False
