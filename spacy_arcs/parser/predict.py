"""From a batch of Docs to its predicted words, sentences, tags and trees."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..doc import fused
from ..doc.batch import DocBatch
from ..doc.entities import Entities
from ..doc.given_tags import keep_given
from ..doc.words import Words, spread_starts
from ..layers.calibration import Arcs, describe_arcs
from ..layers.common import Layer
from ..layers.word_vectors import count_words
from ..text.expansions import find_rule, rule_parts
from ..transitions.forest import Forest
from ..transitions.systems import System
from .constraints import read_constraints
from .decode import Decoder
from .heads.base import Head, TokenDraft, TokenHead, WordDraft, WordHead
from .heads.entities import EntityTagger
from .inventory import Inventory
from .rivals import share_among_rivals


class Prediction(NamedTuple):
    """One parse of a batch, which has not been written to its Docs."""

    batch: DocBatch
    words: Words  # as the Docs will show them, with any tags of their own that they keep
    confidences: Floats  # NaN where the parser is not calibrated
    label_names: list[str]  # the kinds of label that were predicted
    outputs: dict[str, Any]  # what each head's `predict` returned, by its name
    arcs: Arcs  # what the confidences were made from
    forest: Forest | None  # see `Trees`

    @property
    def entities(self) -> Entities | None:
        """The Docs' own entities and the predicted ones, or None if none were looked for."""
        return self.outputs.get(EntityTagger.name)


def predict_words(
    model: Layer,
    system: System,
    inventory: Inventory,
    heads: Sequence[Head],
    batch: DocBatch,
    *,
    width: int = 1,
    k: int | None = None,
    keep_tags: bool = True,
) -> list[Prediction]:
    """Run the heads and the search, and return a prediction for each rank.

    `width` and `k` are as for `Decoder.decode`. With `keep_tags`, a word keeps the tags and the
    lemma that it has on its Doc, and the others fit its UPOS. The lemmas' strings are added to the
    Docs' vocabulary, but the Docs are left as they are.
    """
    names = ["deprel"]
    for head in heads:
        names += head.word_labels()
    if not len(batch):
        return [_no_words(batch, names)]
    draft = _run_heads(model, inventory, heads, batch, keep_tags)
    words = draft.words
    constraints = draft.constraints
    tag_margins = draft.tag_margins
    if tag_margins is None:
        tag_margins = np.full(len(draft.X), np.inf, np.float32)

    decoder = Decoder(model.attrs["arc_model"](model, system, draft.X, batch, words), constraints)
    predictions = []
    for trees in decoder.decode(words.sentence_bounds(), width, k):
        classes, margins = decoder.choose_relations(trees)
        relations = inventory.relation_ids[classes]
        if constraints:
            relations = np.where(constraints.labels, constraints.labels, relations)
        labels = words.labels | draft.labels | {"deprel": relations}
        parsed = Words(words.token_of, words.starts, trees.heads, labels, words.fused_forms)
        parsed = keep_given(batch, parsed, overwrite=() if keep_tags else names)
        arcs = describe_arcs(trees.heads, classes, trees.evidence, margins, tag_margins)
        if inventory.calibrator is None:
            confidences = np.full(len(classes), np.nan, np.float32)
        else:
            confidences = inventory.calibrator(arcs)
            if constraints:
                confidences[constraints.certain] = 1
        predictions.append(
            Prediction(batch, parsed, confidences, names, draft.outputs, arcs, trees.forest)
        )
    return _share_confidences(predictions) if len(predictions) > 1 else predictions


def word_parts(batch: DocBatch, fused_forms: fused.FusedForms) -> dict[int, Sequence[str]]:
    """Return the names under which the network knows the words of each fused token."""
    return {
        token: rule_parts(find_rule(batch.form(token), forms))
        for token, forms in fused_forms.items()
    }


def _run_heads(
    model: Layer, inventory: Inventory, heads: Sequence[Head], batch: DocBatch, keep_tags: bool
) -> WordDraft:
    """Run the token heads, make words of the tokens as those say, and run the word heads."""
    X = model.predict(batch)
    given_forms = fused.forms_of(fused.read_entries(batch))
    tokens = TokenDraft(model, batch, X, read_constraints(batch), batch.starts, given_forms)
    outputs = {head.name: head.predict(tokens) for head in heads if isinstance(head, TokenHead)}

    token_of = np.arange(len(batch))
    starts = tokens.starts
    if tokens.fused_forms:
        token_of = token_of.repeat(count_words(len(batch), tokens.fused_forms))
        starts = spread_starts(starts, token_of)
        X = model.get_ref("words").predict((X, word_parts(batch, tokens.fused_forms)))
    words = Words.unannotated(token_of, starts, tokens.fused_forms)

    constraints = None
    if tokens.constraints:
        constraints = tokens.constraints.on_words(words, inventory.relations)
    draft = WordDraft(model, batch, X, words, constraints, keep_tags, outputs)
    for head in heads:
        if isinstance(head, WordHead):
            outputs[head.name] = head.predict(draft)
    return draft


def _no_words(batch: DocBatch, names: list[str]) -> Prediction:
    no_indices = np.zeros(0, np.int64)
    no_values = np.zeros(0, np.float32)
    words = Words.unannotated(no_indices, no_indices, {})
    return Prediction(batch, words, no_values, names, {}, Arcs(no_values, no_indices), None)


def _share_confidences(predictions: list[Prediction]) -> list[Prediction]:
    shared = share_among_rivals(
        np.array([prediction.words.heads for prediction in predictions]),
        np.array([prediction.words.labels["deprel"] for prediction in predictions]),
        np.array([prediction.confidences for prediction in predictions]),
    )
    return [
        prediction._replace(confidences=confidences)
        for prediction, confidences in zip(predictions, shared, strict=True)
    ]
