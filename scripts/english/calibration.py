"""Calibrating on the dev set and on other kinds of text, which only the teacher has labelled.

A student shares many of its teacher's mistakes, so to count each agreement as right would make it
too sure. On the dev set both parses can be judged, which shows what an agreement is worth.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from spacy_arcs import InputError
from spacy_arcs.arrays import Bools, Floats
from spacy_arcs.files import writing
from spacy_arcs.layers.calibration import Arcs, fit_calibrator
from spacy_arcs.parser.judging import judge_examples
from spacy_arcs.training.saving import read_calibration
from spacy_arcs.treebank.reader import read_sentences

_HELD_OUT_SENTENCES = 1600
_LEAST_STRIDE = 20
# An agreement is worth less where the student is unsure. These quantiles divide its confidences.
_BANDS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75)


class TeacherLabels(NamedTuple):
    held_out: Path  # text that the student was not trained on
    dev: Path  # the dev set, parsed from its gold words and sentences


def hold_out(source: Path, held_out: Path, rest: Path) -> None:
    """Set aside evenly spaced sentences, so that each kind of text has its share."""
    n_sentences = sum(1 for _ in read_sentences(source))
    stride = max(_LEAST_STRIDE, n_sentences // _HELD_OUT_SENTENCES)
    with writing(held_out) as held_out_file, writing(rest) as rest_file:
        for index, sentence in enumerate(read_sentences(source)):
            file = rest_file if index % stride else held_out_file
            file.write(sentence.to_text())


def calibrate(nlp: Language, dev: Path, teacher: TeacherLabels | None) -> None:
    """Calibrate the parser on the dev set, and on the teacher's labels if there are any."""
    parser = nlp.get_pipe("arc_parser")
    n_relations = len(parser.inventory.relations)

    def judge(path: Path) -> tuple[Arcs, Bools]:
        examples = read_calibration(nlp, path)
        return judge_examples(examples, lambda docs: parser.predict_ranks(docs)[0])

    dev_arcs, is_right = judge(dev)
    calibrator = fit_calibrator(dev_arcs, is_right, n_relations)
    if teacher:
        _, dev_agrees = judge(teacher.dev)
        if len(dev_agrees) != len(is_right):
            raise InputError(f"{teacher.dev} does not have the words of the dev set")
        arcs, agrees = judge(teacher.held_out)
        chances = estimate_chances(
            calibrator(arcs), agrees, calibrator(dev_arcs), dev_agrees, is_right
        )
        all_arcs = Arcs(*map(np.concatenate, zip(dev_arcs, arcs, strict=True)))
        calibrator = fit_calibrator(all_arcs, np.concatenate([is_right, chances]), n_relations)
    parser.inventory.calibrator = calibrator


def estimate_chances(
    confidences: Floats, agrees: Bools, dev_confidences: Floats, dev_agrees: Bools, is_right: Bools
) -> Floats:
    """Give each arc the share that is right of the dev arcs with its band and its agreement.

    Where there are no such arcs, the teacher is believed.
    """
    edges = np.quantile(dev_confidences, _BANDS)
    bands, dev_bands = np.digitize(confidences, edges), np.digitize(dev_confidences, edges)
    chances = agrees.astype(np.float32)
    for band in np.unique(dev_bands):
        for agreement in False, True:
            alike = is_right[(dev_bands == band) & (dev_agrees == agreement)]
            if len(alike):
                chances[(bands == band) & (agrees == agreement)] = alike.mean()
    return chances
