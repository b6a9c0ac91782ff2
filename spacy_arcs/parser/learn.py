"""The parser's training step: every loss, and one backward pass through the encoder."""

from functools import partial

import numpy as np

from ..arrays import Floats
from ..layers.common import Layer
from ..transitions.systems import System
from ..trees import NONE
from .arc_model import ArcModel, Lesson
from .curriculum import Method
from .decode import cut_long_sentences
from .heads.base import GoldLabels, TokenHead, Training, WordHead
from .inventory import Inventory
from .predict import word_parts
from .targets import Targets


def accumulate_gradients(
    model: Layer,
    system: System,
    inventory: Inventory,
    targets: Targets,
    gold: dict[str, GoldLabels],
    method: Method,
) -> float:
    """Add the batch's gradient to the model's, and return its loss.

    `gold` is what `inventory.read_gold` gives for the targets.
    """
    # A model that needs much dropout is learning its treebank by heart, and needs this too.
    smoothing = model.attrs["dropout_rate"] / 4
    training = Training(model, targets, inventory.label_sets, gold, smoothing)
    heads = inventory.active_heads()
    for head in heads:  # this batch may have given a head its first labels
        head.initialize_layers(model)

    # A listener's backward pass must run exactly once, even if there is nothing to learn.
    tokens, backprop_tokens = model.begin_update(targets.batch)
    parts = word_parts(targets.batch, targets.words.fused_forms)
    words, backprop_words = model.get_ref("words").begin_update((tokens, parts))
    d_words = np.zeros_like(words)
    for head in heads:
        if isinstance(head, WordHead):
            head.learn(training, words, d_words)
    if (targets.words.heads != NONE).any():
        d_words += _learn_arcs(training, system, method, words)
    d_tokens = backprop_words(d_words)
    for head in heads:
        if isinstance(head, TokenHead):
            head.learn(training, tokens, d_tokens)
    backprop_tokens(d_tokens)
    return training.loss


def _learn_arcs(training: Training, system: System, method: Method, X: Floats) -> Floats:
    """Learn the trees and their relations, and return the gradient of the words' vectors."""
    model = training.model
    words = training.targets.words
    lesson = Lesson(
        bounds=cut_long_sentences(words.sentence_bounds()),
        heads=words.heads,
        classes=training.label_sets["deprel"].classes(words.labels["deprel"]),
        method=method,
        smoothing=training.smoothing,
        classify=partial(training.classify, "deprel"),
    )
    arc_model: ArcModel = model.attrs["arc_model"](model, system, X, training.targets.batch, words)
    loss, dX = arc_model.learn(lesson)
    training.loss += loss
    return dX
