"""The CoNLL 2018 metrics, under spaCy's usual keys."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..doc import user_data
from ..formats.to_conllu import to_sentences
from ..treebank.metrics import Comparison, Score
from ..treebank.sentence import FEATS, LEMMA, UPOS, XPOS


def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_parses


def score_parses(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Each score is an F1 over syntactic words, or None if there is no gold for it."""
    examples = list(examples)

    @cache
    def compare(chosen: tuple[int, ...]) -> Comparison:
        gold = to_sentences((examples[i].reference for i in chosen), as_gold=True)
        return Comparison(gold, to_sentences(_comparable(examples[i]) for i in chosen))

    def on_gold(attr: str) -> Comparison:
        references = (example.reference for example in examples)
        return compare(tuple(i for i, doc in enumerate(references) if doc.has_annotation(attr)))

    arcs = on_gold("DEP")
    sentences = on_gold("SENT_START").sentence_score()
    scores = {
        "dep_uas": _f1(arcs.score(arcs.right_head, arcs.has_head)),
        "dep_las": _f1(arcs.score(arcs.right_arc, arcs.has_arc)),
        "dep_las_per_type": {name: _prf(s) for name, s in arcs.by_relation().items()} or None,
        **{f"sents_{key}": x if sentences.gold else None for key, x in _prf(sentences).items()},
    }
    # These keys are shared with taggers, so they are left alone where this scorer has no gold.
    for attr, column in {"POS": UPOS, "TAG": XPOS, "MORPH": FEATS, "LEMMA": LEMMA}.items():
        tags = on_gold(attr)
        annotated = tags.has_value(column) | (tags.has_value(UPOS) & (column == FEATS))
        if tags.has_value(column).any():
            scores[f"{attr.lower()}_acc"] = tags.score(tags.agree(column, _as_set), annotated).f1
    return scores


def _comparable(example: Example) -> Doc:
    """The prediction, with its fused tokens as single words if the gold knows nothing of words.

    `spacy evaluate --gold-preproc` drops the `user_data` in which the gold words are kept.
    """
    doc, gold = example.predicted, example.reference
    knows_words = user_data.has(gold, user_data.WORDS_GIVEN) or any(
        user_data.items(gold, user_data.WORDS)
    )
    if not knows_words and any(user_data.items(doc, user_data.WORDS)):
        doc = doc.copy()
        user_data.clear(doc, user_data.WORDS)
    return doc


def _f1(score: Score) -> float | None:
    return score.f1 if score.gold else None


def _prf(score: Score) -> dict[str, float]:
    return {"p": score.precision, "r": score.recall, "f": score.f1}


def _as_set(value: str) -> frozenset[str]:
    return frozenset(value.split("|"))
