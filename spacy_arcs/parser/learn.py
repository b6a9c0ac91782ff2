"""The parser's training step: every loss, and one backward pass through the encoder."""

from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..doc.batch import DocBatch
from ..layers.affine import imprint, widened
from ..layers.common import Layer
from ..layers.losses import UNKNOWN_CLASS, cross_entropy
from ..transitions.systems import System
from ..trees import NONE
from .arc_model import Lesson
from .curriculum import Method
from .decode import cut_long_sentences
from .inventory import TAG_TASKS, LabelSet
from .predict import gap_inputs, word_parts
from .targets import Targets

# Relative to moves and relations.
_LOSS_WEIGHTS = {"starts": 4.0, "expansion": 1.0, "deprel": 1.0, **dict.fromkeys(TAG_TASKS, 0.5)}


def accumulate_gradients(
    model: Layer,
    system: System,
    label_sets: dict[str, LabelSet],
    batch: DocBatch,
    targets: Targets,
    method: Method,
) -> float:
    """Add the batch's gradient to the model's, and return its loss.

    An output layer that has fewer units than its task has labels is widened first.
    """
    classes = {task: label_sets[task].classes(ids) for task, ids in targets.ids.items()}
    losses = []
    # A model that needs much dropout is learning its treebank by heart, and needs this too.
    smoothing = model.attrs["dropout_rate"] / 4

    def classify(task: str, X: Floats, gold: Ints) -> Floats:
        n_old = model.get_ref(task).get_dim("nO")
        if task in label_sets and len(label_sets[task]) > n_old:
            fit_layer(model, task, label_sets[task])
            if n_old:
                imprint(model.get_ref(task), X, gold, n_old)
        layer = model.get_ref(task)
        if layer.get_dim("nO") < 2 or (gold == UNKNOWN_CLASS).all():
            return np.zeros_like(X)
        scores, backprop = layer.begin_update(X)
        loss, d_scores = cross_entropy(scores, gold, smoothing)
        losses.append(_LOSS_WEIGHTS[task] * loss)
        d_scores *= _LOSS_WEIGHTS[task]
        return backprop(d_scores)

    # A listener's backward pass must run exactly once, even if there is nothing to learn.
    tokens, backprop_tokens = model.begin_update(batch)
    parts = word_parts(batch, targets.words.fused_forms)
    words, backprop_words = model.get_ref("words").begin_update((tokens, parts))
    d_words = np.zeros_like(words)
    for task in TAG_TASKS:
        d_words += classify(task, words, classes[task])

    heads = targets.words.heads
    if (heads != NONE).any():
        bounds = cut_long_sentences(targets.words.sentence_bounds())
        lesson = Lesson(
            bounds, heads, classes["deprel"], method, smoothing, partial(classify, "deprel")
        )
        loss, gradient = model.attrs["arc_model"](model, system, words, batch, targets.words).learn(
            lesson
        )
        losses.append(loss)
        d_words += gradient

    d_tokens = backprop_words(d_words)
    d_tokens += classify("expansion", tokens, classes["expansion"])
    free = np.flatnonzero(targets.start_classes != UNKNOWN_CLASS)
    features, backprop_gaps = model.get_ref("gaps").begin_update(gap_inputs(batch, tokens, free))
    d_tokens += backprop_gaps(classify("starts", features, targets.start_classes[free]))
    backprop_tokens(d_tokens)
    return sum(losses)


def fit_layer(model: Layer, task: str, labels: LabelSet) -> None:
    """Give a task's output layer a unit for each label."""
    layer = model.get_ref(task)
    if len(labels) > layer.get_dim("nO"):
        model.replace_node(layer, widened(layer, len(labels)))
