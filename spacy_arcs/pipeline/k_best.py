"""The k best trees of each sentence."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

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
    """For each sentence, its `k` most probable labelled trees, or as many as it has.

    A Doc is left as it is. Its preset sentence starts and its constraints are honoured.
    """
    ((docs, log_probs),) = rank_parses(nlp, [own_copy(text)], k)
    by_rank = [list(doc.sents) for doc in docs]
    return [
        [
            Parse(sentences[i], float(np.exp(log_prob)), log_prob)
            for sentences, log_prob in zip(by_rank, column, strict=True)
            if log_prob > -np.inf
        ]
        for i, column in enumerate(log_probs.T.tolist())
    ]


def own_copy(text: str | Doc | Span) -> str | Doc:
    if isinstance(text, Span):
        return text.as_doc(copy_user_data=True)
    return text.copy() if isinstance(text, Doc) else text


def rank_parses(nlp: Language, inputs: Iterable[str | Doc], k: int) -> list[Ranking]:
    check_width("k", k)
    pipeline = SplitPipeline.of(nlp)
    if not (docs := pipeline.run(pipeline.before, inputs)):
        return []
    predictions = pipeline.parser.predict_ranks(docs, k)
    batch, words, *_, best = predictions[0]
    if best is None:
        return [Ranking([doc], np.zeros((1, 0))) for doc in nlp.pipe(docs, disable=pipeline.before)]
    copies, log_probs = [], []
    bounds = words.sentence_bounds()[:-1]
    for prediction in predictions:
        copies.append([doc.copy() for doc in docs])
        pipeline.parser.set_annotations(copies[-1], [prediction])
        copies[-1] = pipeline.run(pipeline.after, copies[-1])
        forest = prediction.forest
        assert forest is not None
        pieces = (forest.n_words.cumsum() - forest.n_words).searchsorted(bounds)
        # A piece of a long sentence that has run out of trees repeats its best.
        is_new = forest.log_probs > -np.inf
        totals = np.add.reduceat(np.where(is_new, forest.log_probs, best.log_probs), pieces)
        log_probs.append(np.where(np.logical_or.reduceat(is_new, pieces), totals, -np.inf))
    cuts = batch.doc_of[words.token_of[bounds]].searchsorted(np.arange(1, len(docs)))
    by_doc = zip(
        zip(*copies, strict=True), np.split(np.array(log_probs), cuts, axis=1), strict=True
    )
    return [Ranking(list(its_docs), its_log_probs) for its_docs, its_log_probs in by_doc]
