"""The parser's training step: every loss, and one backward pass through the encoder."""

import numpy as np

from ..model import move_scorer
from ..model.affine import imprint
from ..model.common import Layer
from ..model.losses import UNKNOWN_CLASS, cheapest_move_loss, cross_entropy
from ..transitions.rollout import roll_out
from ..transitions.systems import System
from ..trees import NONE, Floats, Ints
from .batch import DocBatch
from .labels import TAG_TASKS, LabelSet
from .predict import cut_long_sentences, word_parts
from .targets import Targets

# Relative to moves and relations.
_LOSS_WEIGHTS = {"starts": 2.0, "expansion": 1.0, "deprel": 1.0, **dict.fromkeys(TAG_TASKS, 0.5)}


def accumulate_gradients(
    model: Layer,
    system: System,
    label_sets: dict[str, LabelSet],
    batch: DocBatch,
    targets: Targets,
    *,
    first_new: dict[str, int],
    static: bool,
    exploration: float,
) -> float:
    """Add the batch's gradient to the model's, and return its loss.

    `first_new` gives, for each task that has just gained labels, how many it had before.
    """
    classes = {task: label_sets[task].classes(ids) for task, ids in targets.ids.items()}
    classes["starts"] = targets.start_classes
    losses = []

    def classify(task: str, X: Floats, gold: Ints) -> Floats | float:
        layer = model.get_ref(task)
        if layer.get_dim("nO") < 2 or (gold == UNKNOWN_CLASS).all():
            return 0.0
        if first_new.get(task):
            imprint(layer, X, gold, first_new[task])
        scores, backprop = layer.begin_update(X)
        loss, d_scores = cross_entropy(scores, gold)
        losses.append(_LOSS_WEIGHTS[task] * loss)
        d_scores *= _LOSS_WEIGHTS[task]
        return backprop(d_scores)

    # A listener's backward pass must run exactly once, even if there is nothing to learn.
    tokens, backprop_tokens = model.begin_update(batch)
    parts = word_parts(batch, targets.words.forms)
    words, backprop_words = model.get_ref("words").begin_update((tokens, parts))
    d_words = np.zeros_like(words)
    for task in TAG_TASKS:
        d_words += classify(task, words, classes[task])

    heads = targets.words.heads
    if (heads != NONE).any():
        scorer = model.get_ref("moves")
        weights, backprop_table = scorer.begin_update(words)
        bounds = cut_long_sentences(targets.words.sentence_bounds())
        steps = roll_out(system, weights, bounds, heads, static=static, exploration=exploration)
        scores, backprop_scores = move_scorer.score(scorer, weights, steps.rows)
        loss, d_scores = cheapest_move_loss(scores, steps.valid, steps.cheapest)
        losses.append(loss)
        d_words += backprop_table(backprop_scores(d_scores))

        labelled = np.flatnonzero(classes["deprel"] != UNKNOWN_CLASS)
        arcs = np.stack([labelled, heads[labelled]], axis=1)
        features, backprop_arcs = model.get_ref("arcs").begin_update((words, arcs))
        d_words += backprop_arcs(classify("deprel", features, classes["deprel"][labelled]))

    d_tokens = backprop_words(d_words)
    for task in "starts", "expansion":
        d_tokens += classify(task, tokens, classes[task])
    backprop_tokens(d_tokens)
    return sum(losses)
