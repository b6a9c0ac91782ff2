"""Traces of Docs: the oracle's path to a given tree, or the model's own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..doc.batch import DocBatch
from ..doc.words import Words, read_words, word_forms
from ..errors import InputError
from ..transitions.state import MAX_WORDS
from ..transitions.systems import System
from ..transitions.trace import Trace, trace_moves, trace_oracle
from ..treebank.sentence import EMPTY, opening_words
from ..trees import NONE, ROOT
from .k_best import own_copy
from .loading import SplitPipeline, load_parser

DEFAULT_SYSTEM = System.named("arc-hybrid")
TOO_LONG = f"is over the limit of {MAX_WORDS:,} words for a trace"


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
    (prediction,) = pipeline.parser.predict_ranks(docs, 1 if has_moves else None)
    batch, words, forest = prediction.batch, prediction.words, prediction.forest
    if not (has_moves and forest):
        return [trace_oracle(chosen, *sentence) for sentence in _sentences(batch, words)]
    steps = pairwise(np.cumsum([0, *forest.n_moves]))
    return [
        trace_moves(own, forms, labels, forest.moves[a:b].tolist(), forest.move_log_probs[a:b])
        for (forms, _, labels), (a, b) in zip(_sentences(batch, words), steps, strict=True)
    ]


def _sentences(batch: DocBatch, words: Words) -> Iterator[tuple[list[str], list[int], list[str]]]:
    """The forms, heads and labels of each."""
    all_forms = word_forms(batch, words)
    for first, stop in pairwise(words.sentence_bounds().tolist()):
        forms = all_forms[first:stop]
        heads = [head - first * (head >= 0) for head in words.heads[first:stop].tolist()]
        if len(forms) > MAX_WORDS:
            raise InputError(f"{opening_words(forms)} {TOO_LONG}")
        if NONE in heads or heads.count(ROOT) != 1:
            raise InputError(f"{opening_words(forms)} has no whole tree: parse it first")
        names = map(batch.string, words.labels["deprel"][first:stop].tolist())
        labels = ["root" if h == ROOT else x for h, x in zip(heads, names, strict=True)]
        yield forms, heads, ["" if label == EMPTY else label for label in labels]
