"""The k best trees of each sentence."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..parser.predict import Prediction
from ..transitions.beam import check_width
from .loading import SplitPipeline


class Parse(NamedTuple):
    sentence: Span  # in a Doc of its own rank, whose tokens are numbered as in the original
    probability: float
    log_probability: float  # for a long sentence, whose probability rounds to zero


class Ranking(NamedTuple):
    """A Doc's parses."""

    docs: list[Doc]  # the first has each sentence's best tree, the next its second best, and so on
    log_probs: Any  # (ranks, sentences); -inf where a sentence has no more trees


def k_best(nlp: Language, text: str | Doc | Span, k: int = 8) -> list[list[Parse]]:
    """List each sentence's `k` most probable labelled trees, or as many as it has.

    A Doc is left as it is. Its preset sentence starts and its constraints are honoured.
    """
    (ranking,) = rank_parses(nlp, [own_copy(text)], k)
    parses: list[list[Parse]] = [[] for _ in ranking.log_probs.T]
    for doc, log_probs in zip(ranking.docs, ranking.log_probs.tolist(), strict=True):
        for its_parses, sentence, log_prob in zip(parses, doc.sents, log_probs, strict=False):
            if log_prob > -np.inf:
                its_parses.append(Parse(sentence, float(np.exp(log_prob)), log_prob))
    return parses


def own_copy(text: str | Doc | Span) -> str | Doc:
    """Return something that can be parsed without changing the caller's Doc."""
    if isinstance(text, Span):
        return text.as_doc(copy_user_data=True)
    return text.copy() if isinstance(text, Doc) else text


def rank_parses(nlp: Language, inputs: Iterable[str | Doc], k: int) -> list[Ranking]:
    """Run the pipeline, with the components after the parser run once for each rank."""
    check_width("k", k)
    pipeline = SplitPipeline.of(nlp)
    if not (docs := pipeline.run(pipeline.before, inputs)):
        return []
    predictions = pipeline.parser.predict_ranks(docs, k)
    best = predictions[0]
    if best.forest is None:  # the Docs hold no words
        return [Ranking([doc], np.zeros((1, 0))) for doc in nlp.pipe(docs, disable=pipeline.before)]
    docs_by_rank = []
    for prediction in predictions:
        copies = [doc.copy() for doc in docs]
        pipeline.parser.set_annotations(copies, [prediction])
        docs_by_rank.append(pipeline.run(pipeline.after, copies))
    first_tokens = best.words.token_of[best.words.sentence_bounds()[:-1]]
    cuts = best.batch.doc_of[first_tokens].searchsorted(np.arange(1, len(docs)))
    log_probs_by_doc = np.split(rank_log_probs(predictions), cuts, axis=1)
    return [
        Ranking([ranked[index] for ranked in docs_by_rank], log_probs)
        for index, log_probs in enumerate(log_probs_by_doc)
    ]


def rank_log_probs(predictions: Sequence[Prediction]) -> Any:
    """Return the log probability of each rank's tree for each sentence, as (ranks, sentences).

    It is minus infinity where a sentence has no more trees. The predictions are those that
    `predict_ranks` gives for a number `k`.
    """
    best = predictions[0].forest
    if best is None:  # the Docs hold no words
        return np.zeros((len(predictions), 0))
    # A long sentence is parsed in sections, each of which has a tree in the forest.
    first_sections = best.first_words.searchsorted(predictions[0].words.sentence_bounds()[:-1])
    rows = []
    for prediction in predictions:
        assert prediction.forest is not None
        # A section that has run out of trees repeats its best.
        is_new = prediction.forest.log_probs > -np.inf
        log_probs = np.where(is_new, prediction.forest.log_probs, best.log_probs)
        totals = np.add.reduceat(log_probs, first_sections)
        rows.append(np.where(np.logical_or.reduceat(is_new, first_sections), totals, -np.inf))
    return np.array(rows)
