"""Judging predicted arcs against held-out gold, to fit the confidences."""

from collections.abc import Callable, Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..arrays import Bools
from ..doc.batch import DocBatch
from ..doc.words import match_words
from ..errors import InputError
from ..layers.calibration import Arcs, Calibrator, fit_calibrator
from ..trees import ROOT, renumber
from .predict import Prediction
from .targets import read_targets


def calibrate_on(
    examples: Sequence[Example], predict: Callable[[list[Doc]], Prediction], n_relations: int
) -> Calibrator:
    """Fit a calibrator to the arcs that `predict` gives for the examples."""
    return fit_calibrator(*judge_examples(examples, predict), n_relations)


def judge_examples(
    examples: Sequence[Example], predict: Callable[[list[Doc]], Prediction]
) -> tuple[Arcs, Bools]:
    """Do as `judge_arcs` does, for any number of examples."""
    features, classes, verdicts = [], [], []
    for group in minibatch(examples, 256):
        arcs, is_right = judge_arcs(predict([example.predicted for example in group]), group)
        if len(is_right):
            features.append(arcs.features)
            classes.append(arcs.classes)
            verdicts.append(is_right)
    if not verdicts:
        raise InputError("there are no gold arcs to calibrate on")
    return Arcs(np.concatenate(features), np.concatenate(classes)), np.concatenate(verdicts)


def judge_arcs(prediction: Prediction, examples: Sequence[Example]) -> tuple[Arcs, Bools]:
    """Return the predicted arcs that have gold, and whether each has the right head and label."""
    words = prediction.words
    reference = DocBatch([example.reference for example in examples])
    gold = read_targets(prediction.batch, reference).words
    match = match_words(words, gold)
    gold_heads = gold.heads[match]
    gold_labels = gold.labels["deprel"][match]
    has_right_head = renumber(words.heads, match) == gold_heads
    has_right_label = (words.labels["deprel"] == gold_labels) | (gold_heads == ROOT)
    is_known = (gold_labels != 0) | (gold_heads == ROOT)
    arcs = Arcs(prediction.arcs.features[is_known], prediction.arcs.classes[is_known])
    return arcs, (has_right_head & has_right_label)[is_known]
