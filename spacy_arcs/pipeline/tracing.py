"""Traces of Docs: the oracle's path to a given tree, or the model's own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..arrays import bounds_from_sizes
from ..doc.batch import DocBatch
from ..doc.words import Words, read_words, word_forms
from ..errors import InputError
from ..transitions.state import MAX_WORDS
from ..transitions.systems import System
from ..transitions.trace import Trace, trace_moves, trace_oracle
from ..treebank.sentence import EMPTY, opening_words
from ..trees import NONE, ROOT, shift
from .k_best import own_copy
from .loading import SplitPipeline, load_parser

DEFAULT_SYSTEM = System.named("arc-hybrid")
TOO_LONG = f"is over the limit of {MAX_WORDS:,} words for a trace"


def trace(
    text: str | Doc | Span, nlp: Language | None = None, *, system: str | None = None
) -> list[Trace]:
    """List the steps that parse each sentence, each with its stack, buffer and move.

    A parsed Doc gives the oracle's path to its tree, unless `nlp` is given. Otherwise it is the
    path of `nlp`, or of the bundled pipeline. A Doc is left as it is.
    """
    text = own_copy(text)
    if nlp is None and isinstance(text, Doc) and text.has_annotation("DEP"):
        return trace_trees([text], system)
    return trace_model(nlp or load_parser("spacy_arcs"), [text], system)


def trace_trees(docs: Sequence[Doc], system: str | None) -> list[Trace]:
    """Trace the oracle's path to each tree that the Docs have."""
    batch = DocBatch(docs)
    chosen = System.parse(system) if system else DEFAULT_SYSTEM
    return [trace_oracle(chosen, *sentence) for sentence in _sentences(batch, read_words(batch))]


def trace_model(nlp: Language, inputs: Iterable[str | Doc], system: str | None) -> list[Trace]:
    """Trace the model's moves, or for another system, the oracle's path to the model's tree."""
    pipeline = SplitPipeline.of(nlp)
    own = pipeline.parser.system
    chosen = own if system is None or system == own.name else System.parse(system)
    docs = pipeline.run(pipeline.before, inputs)
    has_moves = pipeline.parser.model.attrs["arc_model"].scores_moves and chosen == own
    (prediction,) = pipeline.parser.predict_ranks(docs, 1 if has_moves else None)
    batch, words, forest = prediction.batch, prediction.words, prediction.forest
    if not (has_moves and forest):
        return [trace_oracle(chosen, *sentence) for sentence in _sentences(batch, words)]
    traces = []
    steps = pairwise(bounds_from_sizes(forest.n_moves))
    for (forms, _, labels), (first, stop) in zip(_sentences(batch, words), steps, strict=True):
        moves = forest.moves[first:stop].tolist()
        traces.append(trace_moves(own, forms, labels, moves, forest.move_log_probs[first:stop]))
    return traces


def _sentences(batch: DocBatch, words: Words) -> Iterator[tuple[list[str], list[int], list[str]]]:
    """Yield the forms, the local heads and the labels of each sentence."""
    all_forms = word_forms(batch, words)
    for first, stop in pairwise(words.sentence_bounds().tolist()):
        forms = all_forms[first:stop]
        heads = shift(words.heads[first:stop], -first).tolist()
        if len(forms) > MAX_WORDS:
            raise InputError(f"{opening_words(forms)} {TOO_LONG}")
        if NONE in heads or heads.count(ROOT) != 1:
            raise InputError(f"{opening_words(forms)} has no whole tree: parse it first")
        names = map(batch.string, words.labels["deprel"][first:stop].tolist())
        labels = ["" if name == EMPTY else name for name in names]
        labels[heads.index(ROOT)] = "root"
        yield forms, heads, labels
