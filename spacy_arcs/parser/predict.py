"""From a batch of Docs to its predicted words, sentences, tags and trees."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, bounds_of
from ..doc import fused, user_data
from ..doc.batch import FREE, NO_START, START, DocBatch
from ..doc.given_tags import given_tags, keep_given
from ..doc.words import Words, no_labels, spread_starts
from ..layers.calibration import Arcs, describe_arcs
from ..layers.common import Layer, param
from ..layers.encoder import WINDOW
from ..layers.losses import UNKNOWN_CLASS
from ..layers.margins import choose
from ..layers.tagging import best_combinations
from ..layers.word_vectors import count_words
from ..text.expansions import NO_EXPANSION, apply_rule, find_rule, rule_parts
from ..transitions.forest import Forest
from ..transitions.systems import System
from ..trees import ROOT
from .constraints import TokenConstraints, read_constraints
from .decode import Decoder, Trees
from .inventory import TAG_TASKS, Inventory, LabelSet
from .lemmas import predict_lemmas
from .rivals import share_among_rivals


class Prediction(NamedTuple):
    batch: DocBatch
    words: Words
    arcs: Arcs
    confidences: Floats  # NaN where the parser is not calibrated
    forest: Forest | None  # see `Trees`


def predict_words(
    model: Layer,
    system: System,
    inventory: Inventory,
    batch: DocBatch,
    *,
    width: int = 1,
    k: int | None = None,
    keep_tags: bool = True,
) -> list[Prediction]:
    """One for each rank, with `width` and `k` as for `Decoder.decode`.

    With `keep_tags`, a word's tags and lemma fit any UPOS that it has on its Doc.
    The lemmas' strings are added to the Docs' vocabulary; the Docs are left as they are.
    """
    if not len(batch):
        nothing = np.zeros(0, np.int64)
        no_values, words = (
            np.zeros(0, np.float32),
            Words(nothing, nothing, nothing, no_labels(0), {}),
        )
        return [Prediction(batch, words, Arcs(no_values, nothing), no_values, None)]
    X = model.predict(batch)
    constraints = read_constraints(batch)
    starts = _find_starts(model, batch, X, constraints)
    forms = _expand_tokens(model.get_ref("expansion"), inventory.sets["expansion"], batch, X)
    token_of = np.arange(len(batch))
    if forms:
        token_of = token_of.repeat(count_words(len(batch), forms))
        starts = spread_starts(starts, token_of)
        X = model.get_ref("words").predict((X, word_parts(batch, forms)))

    labels = no_labels(len(X))
    words = Words(token_of, starts, token_of, labels, forms)
    fixed = constraints.on_words(words, inventory) if constraints else None
    tag_layers, upos = [*map(model.get_ref, TAG_TASKS)], fixed.upos if fixed else None
    if keep_tags and batch.has_tags and batch.labels_at["upos"].any():
        on_docs = inventory.sets["upos"].classes(given_tags(batch, words)["upos"])
        upos = on_docs if upos is None else np.where(upos == UNKNOWN_CLASS, on_docs, upos)
    tags, tag_margins = best_combinations(tag_layers, inventory.tags.combinations, X, upos)
    labels.update(zip(TAG_TASKS, inventory.tags.ids.T.take(tags, axis=1), strict=True))
    if inventory.lemmatizer:
        labels["lemma"] = predict_lemmas(inventory, batch, words, tags)

    arc_model = model.attrs["arc_model"](model, system, X, batch, words)
    decoder = Decoder(arc_model, fixed)
    predictions: list[Prediction] = []
    for trees in decoder.decode(bounds_of(starts == START), width, k):
        classes, margins = _choose_relations(decoder, trees)
        labels = dict(labels)
        labels["deprel"] = inventory.relation_ids[classes]
        arcs = describe_arcs(trees.heads, classes, trees.evidence, margins, tag_margins)
        confidences = np.full(len(classes), np.nan, np.float32)
        if inventory.calibrator:
            confidences = inventory.calibrator(arcs)
            if fixed:
                confidences[fixed.certain] = 1
        if fixed:
            fixed.impose(labels["deprel"])
        its_words = words._replace(heads=trees.heads, labels=labels)
        its_words = keep_given(batch, its_words, () if keep_tags else inventory.columns)
        predictions.append(Prediction(batch, its_words, arcs, confidences, trees.forest))
    if len(predictions) > 1:
        shared = share_among_rivals(
            np.array([x.words.heads for x in predictions]),
            np.array([x.words.labels["deprel"] for x in predictions]),
            np.array([x.confidences for x in predictions]),
        )
        return [x._replace(confidences=row) for x, row in zip(predictions, shared, strict=True)]
    return predictions


def gap_inputs(batch: DocBatch, X: Floats, tokens: Ints) -> tuple[Floats, Ints, Ints]:
    """What decides whether a sentence starts at each of `tokens`, none of which opens a Doc."""
    return X, tokens[:, None] - np.arange(2), batch.spacing[tokens]


def word_parts(batch: DocBatch, forms: dict[int, Sequence[str]]) -> dict[int, Sequence[str]]:
    """The names under which the network knows the words of each fused token."""
    return {token: rule_parts(find_rule(batch.form(token), forms[token])) for token in forms}


def _in_runs(indices: Ints) -> Iterator[Ints]:
    """A few at a time, which bounds the memory for a long Doc."""
    return (indices[first : first + WINDOW] for first in range(0, len(indices), WINDOW))


def _find_starts(
    model: Layer, batch: DocBatch, X: Floats, constraints: TokenConstraints | None
) -> Ints:
    free = (batch.starts == FREE).nonzero()[0]
    if not (len(free) or constraints):
        return batch.starts
    odds = np.where(batch.starts == START, np.inf, -np.inf)
    for tokens in _in_runs(free):
        features = model.get_ref("gaps").predict(gap_inputs(batch, X, tokens))
        scores = model.get_ref("starts").predict(features)
        odds[tokens] = scores[:, 1] - scores[:, 0]
    if constraints:
        constraints.settle_starts(odds)
    return np.where(odds > 0, START, NO_START).astype(np.int8)


def _choose_relations(decoder: Decoder, trees: Trees) -> tuple[Ints, Floats]:
    """Each word's class and its margin. A root has `UNKNOWN_CLASS`, beyond doubt."""
    layer = decoder.arcs.model.get_ref("deprel")
    classes = np.full(len(trees.heads), UNKNOWN_CLASS)
    margins = np.full(len(trees.heads), np.inf, np.float32)
    for words in _in_runs((trees.heads != ROOT).nonzero()[0]):
        features = decoder.arcs.arc_features(words, trees.heads[words])
        given = None if trees.classes is None else trees.classes[words]
        classes[words], margins[words] = choose(
            param(layer, "W"), param(layer, "b"), features, given
        )
    return classes, margins


def _expand_tokens(
    layer: Layer, rules: LabelSet, batch: DocBatch, X: Floats
) -> dict[int, Sequence[str]]:
    """The words of each fused token: those that its Doc already records, or else predicted."""
    forms = fused.forms_of(fused.read_entries(batch))
    if len(rules) < 2:
        return forms
    is_given = np.array([user_data.has(doc, user_data.WORDS_GIVEN) for doc in batch.docs])
    candidates = np.flatnonzero(~is_given[batch.doc_of])
    none = rules.names.index(NO_EXPANSION)
    for tokens in _in_runs(candidates):
        scores = layer.predict(X[tokens])
        for row in np.flatnonzero(scores.argmax(1) != none):
            token = int(tokens[row])
            better = np.flatnonzero(scores[row] > scores[row, none])
            for rule in better[np.argsort(-scores[row, better])]:
                if words := apply_rule(rules.names[rule], batch.form(token)):
                    forms.setdefault(token, words)
                    break
    return forms
