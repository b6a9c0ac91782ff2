"""The CoNLL 2018 metrics and those of entities, under spaCy's usual keys."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example

from ..doc import user_data
from ..formats.to_conllu import to_sentences
from ..treebank.metrics import Comparison, Score
from ..treebank.sentence import FEATS, LEMMA, UPOS, XPOS


def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_parses


def score_parses(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score the examples. Each score is an F1 over syntactic words, or None if it has no gold."""
    examples = list(examples)

    @cache
    def compare(chosen: tuple[int, ...]) -> Comparison:
        gold = to_sentences((examples[i].reference for i in chosen), as_gold=True)
        return Comparison(gold, to_sentences(_comparable(examples[i]) for i in chosen))

    def on_gold(attr: str) -> Comparison:
        """Compare the examples whose reference has this attribute."""
        references = (example.reference for example in examples)
        return compare(tuple(i for i, doc in enumerate(references) if doc.has_annotation(attr)))

    arcs = on_gold("DEP")
    sentences = on_gold("SENT_START").sentence_score()
    scores: dict[str, Any] = {
        "dep_uas": _f1(arcs.score(arcs.right_head, arcs.has_head)),
        "dep_las": _f1(arcs.score(arcs.right_arc, arcs.has_arc)),
        "dep_las_per_type": {name: _prf(s) for name, s in arcs.by_relation().items()} or None,
    }
    for key, value in _prf(sentences).items():
        scores[f"sents_{key}"] = value if sentences.gold else None
    # These keys are shared with taggers, so they are left alone where this scorer has no gold.
    for attr, column in {"POS": UPOS, "TAG": XPOS, "MORPH": FEATS, "LEMMA": LEMMA}.items():
        tags = on_gold(attr)
        annotated = tags.has_value(column)
        if not annotated.any():
            continue
        if column == FEATS:  # beside a UPOS, an empty value means that there are no features
            annotated = annotated | tags.has_value(UPOS)
        scores[f"{attr.lower()}_acc"] = tags.score(tags.agree(column, _as_set), annotated).f1
    return scores | _score_entities(examples)


def _score_entities(examples: list[Example]) -> dict[str, Any]:
    """Score as spaCy's recognizer does, so that it makes no difference whose scores stand."""
    has_gold = any(example.reference.ents for example in examples)
    has_predictions = any(example.predicted.has_annotation("ENT_IOB") for example in examples)
    return get_ner_prf(examples) if has_gold and has_predictions else {}


def _comparable(example: Example) -> Doc:
    """Return the prediction, with each fused token as one word if the gold knows of no words.

    `spacy evaluate --gold-preproc` drops the `user_data` in which the gold words are kept.
    """
    doc, gold = example.predicted, example.reference
    knows_words = user_data.has(gold, user_data.WORDS_GIVEN) or user_data.has_any(
        gold, user_data.WORDS
    )
    if not knows_words and user_data.has_any(doc, user_data.WORDS):
        doc = doc.copy()
        user_data.clear(doc, user_data.WORDS)
    return doc


def _f1(score: Score) -> float | None:
    return score.f1 if score.gold else None


def _prf(score: Score) -> dict[str, float]:
    return {"p": score.precision, "r": score.recall, "f": score.f1}


def _as_set(value: str) -> frozenset[str]:
    return frozenset(value.split("|"))
