"""The classes of each thing that the parser predicts."""

from collections.abc import Iterable

import numpy as np
from spacy.strings import get_string_id

from ..model.losses import UNKNOWN_CLASS
from ..trees import Ints
from .batch import DEP, MORPH, POS, TAG

# Each task has an output layer under its name. Tags and relations fill a column of labels.
TAG_TASKS = {"upos": POS, "xpos": TAG, "feats": MORPH}
LABEL_TASKS = {"deprel": DEP, **TAG_TASKS}
TASKS = (*LABEL_TASKS, "expansion")


class LabelSet:
    """Names in the order of their output layer's units, with spaCy's string id for each."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self.ids: Ints = np.array([get_string_id(name) for name in self.names], np.uint64)
        self._by_id = self.ids.argsort()

    def __len__(self) -> int:
        return len(self.names)

    def classes(self, ids: Ints) -> Ints:
        """The unit for each string id, or `UNKNOWN_CLASS`."""
        if not self.names:
            return np.full(len(ids), UNKNOWN_CLASS)
        nearest = self._by_id[self.ids.searchsorted(ids, "right", self._by_id) - 1]
        return np.where(self.ids[nearest] == ids, nearest, UNKNOWN_CLASS)
