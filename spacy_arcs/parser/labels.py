"""Sets of labels, and the output layers that have a class for each label."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..arrays import Ints
from ..layers.affine import Affine, widened
from ..layers.common import Layer
from ..layers.losses import UNKNOWN_CLASS


class GoldWord(NamedTuple):
    """A word of the training data, with "" for whatever is not annotated."""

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
    """Names in the order of their output layer's classes, with spaCy's string id for each."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = list(dict.fromkeys(names))
        self.ids: Ints = np.array([get_string_id(name) for name in self.names], np.uint64)
        self._by_id = self.ids.argsort()

    def __len__(self) -> int:
        return len(self.names)

    def with_names(self, names: Iterable[str]) -> "LabelSet":
        """Return a set in which any new names follow the old ones, which keep their classes."""
        new = sorted(set(names).difference(self.names, [""]))
        return LabelSet([*self.names, *new]) if new else self

    def classes(self, ids: Ints) -> Ints:
        """Return the class of each string id, or `UNKNOWN_CLASS`."""
        if not self.names:
            return np.full(ids.shape, UNKNOWN_CLASS)
        nearest = self._by_id[self.ids.searchsorted(ids, "right", self._by_id) - 1]
        return np.where(self.ids[nearest] == ids, nearest, UNKNOWN_CLASS)


def vector_width(model: Layer) -> int:
    """Return the width of the vector that an initialized parser makes for a token or a word."""
    return model.get_ref("words").get_dim("nI")


def fit_output_layer(model: Layer, name: str, labels: LabelSet) -> None:
    """Give the output layer `name` a class for each label, keeping the classes that it has."""
    layer = model.get_ref(name)
    if not layer.has_param("W"):
        n_inputs = layer.maybe_get_dim("nI") or vector_width(model)
        model.replace_node(layer, Affine(len(labels), n_inputs).initialize())
    elif len(labels) > layer.get_dim("nO"):
        model.replace_node(layer, widened(layer, len(labels)))
