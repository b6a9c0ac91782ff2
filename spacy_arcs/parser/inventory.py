"""All that the parser knows apart from its weights: its labels, lemmas and calibration."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.vocab import Vocab

from ..arrays import Bools, Ints
from ..doc.words import ROOT_ID, ROOT_LABEL
from ..errors import InputError
from ..layers.calibration import Arcs, Calibrator, fit_calibrator
from ..layers.losses import UNKNOWN_CLASS
from ..layers.tagging import Combinations, fill_gaps
from ..text.lemmatizer import Lemmatizer
from ..text.private import is_private, is_private_label

# Each task has an output layer under its name. Tags and relations fill a column of labels.
TAG_TASKS = ("upos", "xpos", "feats")
LABEL_TASKS = ("deprel", *TAG_TASKS)
TASKS = (*LABEL_TASKS, "expansion")


class GoldWord(NamedTuple):
    """A word of the training data; "" for what is not annotated."""

    form: str
    deprel: str
    upos: str
    xpos: str
    feats: str
    lemma: str

    @property
    def tags(self) -> tuple[str, str, str]:
        return self.upos, self.xpos, self.feats


class LabelSet:
    """Names in the order of their output layer's units, with spaCy's string id for each."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = list(dict.fromkeys(names))
        self.ids: Ints = np.array([get_string_id(name) for name in self.names], np.uint64)
        self._by_id = self.ids.argsort()

    def __len__(self) -> int:
        return len(self.names)

    def classes(self, ids: Ints) -> Ints:
        """The unit for each string id, or `UNKNOWN_CLASS`."""
        if not self.names:
            return np.full(ids.shape, UNKNOWN_CLASS)
        nearest = self._by_id[self.ids.searchsorted(ids, "right", self._by_id) - 1]
        return np.where(self.ids[nearest] == ids, nearest, UNKNOWN_CLASS)


class TagTable:
    """The combinations of tags that can be predicted, in the order of `Combinations`."""

    def __init__(self, combinations: Iterable[tuple[str, ...]], sets: dict[str, LabelSet]) -> None:
        names = sorted(fill_gaps(combinations))
        string_id = cache(get_string_id)
        ids = np.array([[string_id(name) for name in row] for row in names], np.uint64)
        classes = np.stack([sets[task].classes(ids[:, i]) for i, task in enumerate(TAG_TASKS)], 1)
        order = np.lexsort(classes.T[::-1])
        self.names = [names[row] for row in order]
        self.ids: Ints = np.where(classes == UNKNOWN_CLASS, 0, ids)[order]
        self.combinations = Combinations.of(classes[order])


class Inventory:
    def __init__(self) -> None:
        self.sets = {task: LabelSet() for task in TASKS}
        self.lemmatizer = Lemmatizer()
        self.calibrator: Calibrator | None = None
        self._combinations: set[tuple[str, ...]] = set()
        self._interned_in: Vocab | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_interned_in": None}

    @cached_property
    def columns(self) -> list[str]:
        """The names of a word's labels that can be predicted."""
        tags = [task for task in TAG_TASKS if self.sets[task]]
        return ["deprel", *tags, "lemma"] if self.lemmatizer else ["deprel", *tags]

    @cached_property
    def tags(self) -> TagTable:
        return TagTable(self._combinations, self.sets)

    @cached_property
    def relation_ids(self) -> Ints:
        """The string id of each class. The root's comes last, so `UNKNOWN_CLASS` finds it."""
        return np.append(self.sets["deprel"].ids, np.uint64(ROOT_ID))

    @cached_property
    def lemma_groups(self) -> Ints:
        """For each row of `tags`."""
        return self.lemmatizer.groups(self.tags.names)

    def add_labels(self, task: str, names: Iterable[str]) -> None:
        # The root's label is given by rule, and has no unit.
        reserved = ("", ROOT_LABEL, "root") if task == "deprel" else ("",)
        known = self.sets[task].names
        if new := sorted(set(names).difference(known, reserved)):
            self.sets[task] = LabelSet([*known, *new])
            self._forget_derived()

    def add_words(
        self, words: Mapping[GoldWord, int], *, tasks: Iterable[str] = LABEL_TASKS
    ) -> None:
        """Take in the words' lemmas and combinations of tags, and their labels for `tasks`."""
        words = _without_private_labels(words)
        for task in tasks:
            self.add_labels(task, (getattr(word, task) for word in words))
        self._combinations.update(word.tags for word in words)
        self.lemmatizer.learn((w.form, w.tags, w.lemma, n) for w, n in words.items() if w.lemma)
        self._forget_derived()

    def keep_combinations(self, words: Iterable[GoldWord]) -> None:
        """Predict only the combinations of tags that these words have."""
        self._combinations &= {word.tags for word in words}
        self._forget_derived()

    def clean(self) -> None:
        """Drop what format 1 learned from typos and private strings."""
        self.lemmatizer.clean()
        # A rule must keep its unit. With no words, it fits no token.
        rules = self.sets["expansion"].names
        self.sets["expansion"] = LabelSet(
            f"unused {unit}" if is_private(rule) else rule for unit, rule in enumerate(rules)
        )

    def calibrate(self, judged: Iterable[tuple[Arcs, Bools]]) -> None:
        """Given arcs and whether they are right."""
        columns = zip(
            *((*arcs, is_right) for arcs, is_right in judged if len(is_right)), strict=True
        )
        if not (arrays := [*map(np.concatenate, columns)]):
            raise InputError("there are no gold arcs to calibrate on")
        self.calibrator = fit_calibrator(Arcs(*arrays[:2]), arrays[2], len(self.sets["deprel"]))

    def intern(self, vocab: Vocab) -> None:
        """A sourced parser meets Docs of another vocabulary, perhaps inside a memory zone."""
        if vocab is not self._interned_in:
            for name in [ROOT_LABEL, *(x for task in LABEL_TASKS for x in self.sets[task].names)]:
                vocab.strings.add(name, allow_transient=False)  # type: ignore[call-arg]
            self._interned_in = vocab

    def to_data(self) -> dict[str, Any]:
        return {
            "labels": {task: self.sets[task].names for task in TASKS},
            "combinations": sorted(self._combinations),
            "lemmas": self.lemmatizer.to_data(),
            "calibrator": self.calibrator and [weights.tolist() for weights in self.calibrator],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Inventory":
        inventory = cls()
        inventory.sets = {task: LabelSet(names) for task, names in data["labels"].items()}
        inventory._combinations = set(map(tuple, data["combinations"]))
        inventory.lemmatizer = Lemmatizer.from_data(data["lemmas"])
        if data["calibrator"]:
            calibrator = Calibrator(*(np.array(x, np.float32) for x in data["calibrator"]))
            # Format 1 has a blank one where the parser was never calibrated.
            inventory.calibrator = calibrator if calibrator.output.any() else None
        return inventory

    def _forget_derived(self) -> None:
        for name in "columns", "tags", "relation_ids", "lemma_groups":
            self.__dict__.pop(name, None)
        self._interned_in = None


def _without_private_labels(words: Mapping[GoldWord, int]) -> Mapping[GoldWord, int]:
    """Treat a label that holds an address as not annotated."""
    labels = {getattr(word, task) for word in words for task in LABEL_TASKS}
    private = set(filter(is_private_label, labels))
    if not private:
        return words
    cleaned: Counter[GoldWord] = Counter()
    for word, count in words.items():
        blanks = {task: "" for task in LABEL_TASKS if getattr(word, task) in private}
        cleaned[word._replace(**blanks)] += count
    return cleaned
