"""Taking stock of training examples: their distinct words, and what initializing needs to know."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, repeat

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch

from ..doc.batch import LABEL_ATTRS, DocBatch
from ..doc.words import PLACEHOLDER_TEXT, Words, word_forms
from ..text.hashing import distinct
from ..transitions.projectivity import is_tree, lift
from ..transitions.rollout import local_heads
from ..transitions.state import MAX_WORDS
from ..trees import NONE
from .decode import cut_long_sentences
from .inventory import Inventory
from .labels import GoldWord
from .targets import Targets, read_targets


class WordTally:
    """Counts annotated words by a hash, so that only a new one is ever turned into strings."""

    # A word's hash is its token's string id, plus a multiple of each of its labels' ids.
    _MULTIPLIERS = np.random.default_rng(0).integers(2**64, size=5, dtype=np.uint64) | np.uint64(1)

    def __init__(self) -> None:
        self._index_of: dict[int, int] = {}  # by hash
        self._words: list[GoldWord] = []
        self._pending = np.zeros(0, np.int64)
        self._taken = np.zeros(0, np.int64)

    def add(self, targets: Targets) -> None:
        """Count the first treebank's words: the labels and the lemmas come from those alone."""
        words = targets.words
        counted = np.flatnonzero(targets.batch.treebank_of[words.token_of] == 0)
        labels = np.array([words.labels[name] for name in LABEL_ATTRS])
        keys = (self._MULTIPLIERS @ labels + targets.batch.orths[words.token_of])[counted]
        sample, kind_of = distinct(keys)
        indices = np.array(list(map(self._index_of.get, keys[sample].tolist(), repeat(NONE))), int)
        new = np.flatnonzero(indices == NONE)
        if len(new):
            indices[new] = range(len(self._words), len(self._words) + len(new))
            new_words = counted[sample[new]]
            self._index_of.update(
                zip(keys[sample[new]].tolist(), indices[new].tolist(), strict=True)
            )
            forms = word_forms(targets.batch, words)
            for word, ids in zip(new_words.tolist(), labels.T[new_words].tolist(), strict=True):
                strings = dict(zip(LABEL_ATTRS, map(targets.reference.string, ids), strict=True))
                self._words.append(GoldWord(forms[word], **strings))
            self._pending = np.pad(self._pending, (0, len(new)))
            self._taken = np.pad(self._taken, (0, len(new)))
        self._pending[indices] += np.bincount(kind_of)

    def take(self) -> dict[GoldWord, int]:
        """Return the counts not yet taken, of the words that are new or have grown by half."""
        due = np.flatnonzero(2 * self._pending >= self._taken)
        counts = self._pending[due]
        self._taken[due] += counts
        self._pending[due] = 0
        return dict(zip(map(self._words.__getitem__, due.tolist()), counts.tolist(), strict=True))


@dataclass
class Survey:
    words: WordTally = field(default_factory=WordTally)
    # The labels that the heads have found, by output layer.
    labels: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    forms: Counter[str] = field(default_factory=Counter)  # of tokens
    sample: list[Doc] = field(default_factory=list)
    n_arcs: int = 0
    n_lifted: int = 0

    @property
    def is_placeholder(self) -> bool:
        return [doc.text for doc in self.sample] == [PLACEHOLDER_TEXT]


def survey_examples(examples: Iterable[Example], *, count_lifted: bool) -> Survey:
    """Read the examples once. `count_lifted` asks how many arcs cross, and must be lifted."""
    survey = Survey()
    blank = Inventory()
    for group in minibatch(examples, 256):
        validate_examples(group, "ArcParser.initialize")
        predicted = DocBatch([example.predicted for example in group])
        reference = DocBatch([example.reference for example in group])
        targets = read_targets(predicted, reference)
        survey.words.add(targets)
        for output, gold in blank.read_gold(targets).items():
            survey.labels[output].update(gold.labels)
        counts = np.bincount(predicted.type_of, minlength=len(predicted.forms)).tolist()
        survey.forms.update(dict(zip(predicted.forms, counts, strict=True)))
        survey.sample += [doc for doc in predicted.docs if len(doc)][: 10 - len(survey.sample)]
        survey.n_arcs += int((targets.words.heads != NONE).sum())
        if count_lifted:
            survey.n_lifted += _count_lifted(targets.words)
    return survey


def _count_lifted(words: Words) -> int:
    """Count the arcs that must be lifted to make the whole trees projective."""
    bounds = words.sentence_bounds()
    heads = local_heads(cut_long_sentences(bounds), words.heads)
    trees = (heads[first:stop] for first, stop in pairwise(bounds))
    return sum(lift(tree) for tree in trees if len(tree) <= MAX_WORDS and is_tree(tree))
