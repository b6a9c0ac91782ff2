"""Traces of Docs: the oracle's path to a given tree, or the model's own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..files import DEFAULT_ENCODING, PathLike
from ..transitions.state import MAX_WORDS
from ..transitions.systems import System
from ..transitions.trace import Trace, trace_moves, trace_oracle
from ..treebank.sentence import EMPTY, Sentence, opening_words
from ..trees import NONE, ROOT
from .alternatives import SplitPipeline, own_copy
from .batch import DEP, DocBatch
from .loading import load_parser
from .streaming import InputFormat, forgetting_new_words, read_batches, unparsed_docs
from .words import Words, read_words, word_forms

DEFAULT_SYSTEM = System.named("arc-hybrid")
_TOO_LONG = f"is over the limit of {MAX_WORDS:,} words for a trace"


def trace(
    text: str | Doc | Span, nlp: Language | None = None, *, system: str | None = None
) -> list[Trace]:
    """The steps that parse each sentence. docs/search.md describes them.

    A parsed Doc gives the oracle's path to its tree, unless `nlp` is given. Otherwise it is the
    path of `nlp`, or of the bundled pipeline. A Doc is left as it is.
    """
    text = own_copy(text)
    if nlp is None and isinstance(text, Doc) and text.has_annotation("DEP"):
        return trace_trees([text], system)
    return trace_model(nlp or load_parser("spacy_arcs"), [text], system)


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


def trace_trees(docs: Sequence[Doc], system: str | None) -> list[Trace]:
    batch = DocBatch(docs)
    chosen = System.parse(system) if system else DEFAULT_SYSTEM
    return [trace_oracle(chosen, *sentence) for sentence in _sentences(batch, read_words(batch))]


def trace_model(nlp: Language, inputs: Iterable[str | Doc], system: str | None) -> list[Trace]:
    """With a system other than the model's, the oracle's path to the model's tree."""
    pipeline = SplitPipeline.of(nlp)
    own = pipeline.parser.system
    chosen = own if system in (None, own.name) else System.parse(system or "")
    docs = pipeline.run(pipeline.before, inputs)
    has_moves = pipeline.parser.model.attrs["arc_model"].scores_moves and chosen == own
    ((batch, words, *_, forest),) = pipeline.parser.predict_ranks(docs, 1 if has_moves else None)
    if not (has_moves and forest):
        return [trace_oracle(chosen, *sentence) for sentence in _sentences(batch, words)]
    steps = pairwise(np.cumsum([0, *forest.n_moves]))
    return [
        trace_moves(own, forms, labels, forest.moves[a:b].tolist(), forest.move_log_probs[a:b])
        for (forms, _, labels), (a, b) in zip(_sentences(batch, words), steps, strict=True)
    ]


def _fits(sentence: Sentence, on_fault: FaultHandler | None) -> bool:
    if len(sentence.words()) <= MAX_WORDS:
        return True
    fault = InputError.at(sentence.source, sentence.line, f"{sentence.describe()} {_TOO_LONG}")
    skip_or_raise(fault, len(sentence.to_text()), on_fault)
    return False


def _sentences(batch: DocBatch, words: Words) -> Iterator[tuple[list[str], list[int], list[str]]]:
    """The forms, heads and labels of each."""
    all_forms = word_forms(batch, words)
    for first, stop in pairwise(words.sentence_bounds().tolist()):
        forms = all_forms[first:stop]
        heads = [head - first * (head >= 0) for head in words.heads[first:stop].tolist()]
        if len(forms) > MAX_WORDS:
            raise InputError(f"{opening_words(forms)} {_TOO_LONG}")
        if NONE in heads or heads.count(ROOT) != 1:
            raise InputError(f"{opening_words(forms)} has no whole tree: parse it first")
        names = map(batch.string, words.labels[first:stop, DEP].tolist())
        labels = ["root" if h == ROOT else x for h, x in zip(heads, names, strict=True)]
        yield forms, heads, ["" if label == EMPTY else label for label in labels]
