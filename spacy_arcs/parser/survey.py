"""Taking stock of training examples: their distinct words, and what initializing needs to know."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, repeat

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch

from ..doc.batch import DocBatch
from ..doc.words import PLACEHOLDER_TEXT, Words, word_forms
from ..text.hashing import distinct
from ..transitions.projectivity import is_tree, lift
from ..transitions.state import MAX_WORDS
from ..trees import NONE
from .inventory import GoldWord
from .targets import read_targets


class WordTally:
    """Counts annotated words by a hash, so that only a new one is ever turned into strings."""

    _MULTIPLIERS = np.random.default_rng(0).integers(2**64, size=5, dtype=np.uint64) | np.uint64(1)

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._words: list[GoldWord] = []
        self._pending, self._taken = np.zeros((2, 0), np.int64)

    def add(self, batch: DocBatch, reference: DocBatch, words: Words) -> None:
        keys = self._MULTIPLIERS @ list(words.labels.values()) + batch.orths[words.token_of]
        sample, index_of = distinct(keys)
        numbers = np.array(list(map(self._numbers.get, keys[sample].tolist(), repeat(NONE))), int)
        if len(new := np.flatnonzero(numbers == NONE)):
            forms = word_forms(batch, words)
            numbers[new] = range(len(self._words), len(self._words) + len(new))
            self._numbers.update(
                zip(keys[sample[new]].tolist(), numbers[new].tolist(), strict=True)
            )
            for word in sample[new].tolist():
                labels = (reference.string(int(ids[word])) for ids in words.labels.values())
                self._words.append(GoldWord(forms[word], *labels))
            self._pending, self._taken = np.pad(
                [self._pending, self._taken], ((0, 0), (0, len(new)))
            )
        self._pending[numbers] += np.bincount(index_of)

    def take(self) -> dict[GoldWord, int]:
        """The counts not yet taken, of the words that are new or have grown by half since."""
        due = np.flatnonzero(2 * self._pending >= self._taken)
        counts = self._pending[due]
        self._taken[due] += counts
        self._pending[due] = 0
        return dict(zip(map(self._words.__getitem__, due.tolist()), counts.tolist(), strict=True))


@dataclass
class Survey:
    words: WordTally = field(default_factory=WordTally)
    rules: set[str] = field(default_factory=set)
    forms: Counter[str] = field(default_factory=Counter)  # of tokens
    sample: list[Doc] = field(default_factory=list)
    n_arcs: int = 0
    n_lifted: int = 0

    @property
    def is_placeholder(self) -> bool:
        return [doc.text for doc in self.sample] == [PLACEHOLDER_TEXT]


def survey_examples(examples: Iterable[Example], *, count_lifted: bool) -> Survey:
    survey = Survey()
    for group in minibatch(examples, 256):
        validate_examples(group, "ArcParser.initialize")
        predicted = DocBatch([example.predicted for example in group])
        reference = DocBatch([example.reference for example in group])
        targets = read_targets(predicted, reference)
        survey.words.add(predicted, reference, targets.words)
        survey.rules.update(targets.rules)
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
