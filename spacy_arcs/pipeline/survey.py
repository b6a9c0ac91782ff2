"""One pass over the training examples, for all that initializing the parser needs to know."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch

from ..transitions.projectivity import is_tree, lift
from ..transitions.state import MAX_WORDS
from ..trees import NONE
from .batch import DocBatch
from .labels import TASKS
from .targets import label_names, read_targets
from .words import Words


@dataclass
class Survey:
    labels: dict[str, set[str]] = field(default_factory=lambda: {task: set() for task in TASKS})
    forms: Counter[str] = field(default_factory=Counter)
    sample: list[Doc] = field(default_factory=list)
    n_arcs: int = 0
    n_lifted: int = 0

    @property
    def is_placeholder(self) -> bool:
        """Whether the examples were the one that `nlp.initialize()` makes up when given none."""
        return [doc.text for doc in self.sample] == ["x y z "]


def survey_examples(examples: Iterable[Example], *, count_lifted: bool) -> Survey:
    survey = Survey()
    for group in minibatch(examples, 256):
        validate_examples(group, "ArcParser.initialize")
        predicted = DocBatch([example.predicted for example in group])
        reference = DocBatch([example.reference for example in group])
        targets = read_targets(predicted, reference)
        for task, ids in targets.ids.items():
            survey.labels[task].update(label_names(targets, reference, ids))
        counts = np.bincount(predicted.type_of, minlength=len(predicted.forms)).tolist()
        survey.forms.update(dict(zip(predicted.forms, counts, strict=True)))
        survey.sample += [doc for doc in predicted.docs if len(doc)][: 10 - len(survey.sample)]
        survey.n_arcs += int((targets.words.heads != NONE).sum())
        if count_lifted:
            survey.n_lifted += _count_lifted(targets.words)
    return survey


def _count_lifted(words: Words) -> int:
    total = 0
    for first, stop in pairwise(words.sentence_bounds()):
        heads = words.heads[first:stop]
        inside = (first <= heads) & (heads < stop)
        gold = np.where(inside, heads - first, np.where(heads < 0, heads, NONE))
        if len(gold) <= MAX_WORDS and is_tree(gold):
            total += lift(gold)
    return total
