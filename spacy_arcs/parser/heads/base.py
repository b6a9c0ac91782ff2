"""What a head is, and what it is given to work with.

A head reads the encoder's vectors, and predicts one kind of annotation. It states

- its labels: `outputs` names its output layers, and `read_gold` finds their labels in the data;
- its loss: `learn`, which is cross-entropy on each output layer unless it says otherwise;
- its decoding: `predict`;
- what it writes to a Doc: `columns`, or `word_labels` for labels that CoNLL-U has a column for.

A head is *idle* until it has a label. An idle head has no weights, draws no random numbers, is
never run and is not saved. So a model that was saved before a head existed loads with it idle.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
from spacy.vocab import Vocab

from ...arrays import Floats, Ints
from ...doc.batch import DocBatch, Labels
from ...doc.fused import FusedForms
from ...doc.words import Words
from ...layers.affine import Affine, imprint
from ...layers.common import Layer
from ...layers.losses import UNKNOWN_CLASS, cross_entropy
from ..constraints import TokenConstraints, WordConstraints
from ..labels import GoldWord, LabelSet, fit_output_layer, vector_width
from ..targets import Targets


class GoldLabels(NamedTuple):
    """The right answers for one output layer, in one batch."""

    ids: Ints  # the string id of each token's or word's label; 0 where it is not annotated
    labels: Collection[str] = ()  # labels that the layer is to have a class for


@dataclass
class Training:
    """One training step, whose losses add up as the heads and the arcs are learned."""

    model: Layer
    targets: Targets
    label_sets: Mapping[str, LabelSet]  # by output layer
    gold: Mapping[str, GoldLabels]  # by output layer
    smoothing: float
    loss: float = 0.0

    def classify(self, name: str, X: Floats, classes: Ints, weight: float = 1.0) -> Floats:
        """Teach the output layer `name` each row's class, and return the gradient of `X`.

        A layer that has fewer classes than there are labels is widened first.
        """
        n_old = self.model.get_ref(name).get_dim("nO")
        if name in self.label_sets and len(self.label_sets[name]) > n_old:
            fit_output_layer(self.model, name, self.label_sets[name])
            if n_old:
                imprint(self.model.get_ref(name), X, classes, n_old)
        layer = self.model.get_ref(name)
        if layer.get_dim("nO") < 2 or (classes == UNKNOWN_CLASS).all():
            return np.zeros_like(X)
        scores, backprop = layer.begin_update(X)
        loss, d_scores = cross_entropy(scores, classes, self.smoothing)
        self.loss += weight * loss
        d_scores *= weight
        return backprop(d_scores)


@dataclass
class TokenDraft:
    """A batch that is being parsed, before its words and sentences are settled."""

    model: Layer
    batch: DocBatch
    X: Floats  # a vector for each token
    constraints: TokenConstraints | None
    # These begin as the Docs have them, and a head may change them.
    starts: Ints
    fused_forms: FusedForms


@dataclass
class WordDraft:
    """A batch whose words and sentences are settled, and whose arcs are still to come."""

    model: Layer
    batch: DocBatch
    X: Floats  # a vector for each word
    words: Words
    constraints: WordConstraints | None
    keep_tags: bool  # whether the tags that the Docs already have will stay
    outputs: dict[str, Any]  # what each earlier head's `predict` has returned, by its name
    # A head may fill these in.
    labels: Labels = field(default_factory=dict)
    tag_margins: Floats | None = None  # by how much each UPOS won, which the confidences use


class Head:
    """What token heads and word heads share. An instance holds what one model has learned."""

    name: ClassVar[str]
    outputs: ClassVar[tuple[str, ...]] = ()  # the names of its output layers, which have labels
    loss_weight: ClassVar[float] = 1.0  # relative to the moves and the relations
    is_optional: ClassVar[bool] = True  # whether a parser can run without it

    def __init__(self) -> None:
        self.labels = {output: LabelSet() for output in self.outputs}
        self.layer_names = list(self.build_layers())

    @property
    def is_idle(self) -> bool:
        return not any(self.labels.values())

    @property
    def is_stale(self) -> bool:
        """Whether the encoder has been trained on without it, so that it must not predict."""
        return False

    # Labels

    def read_gold(self, targets: Targets) -> dict[str, GoldLabels]:
        """Return the right answers for each output layer. It is asked even while it is idle."""
        return {}

    def add_labels(self, output: str, names: Iterable[str]) -> None:
        self.labels[output] = self.labels[output].with_names(names)

    def add_words(self, words: Mapping[GoldWord, int]) -> None:
        """Take in the distinct annotated words of the training data, with their counts."""

    def check_labels(self, output: str, names: list[str], vocab: Vocab) -> list[str]:
        """Return labels that a user has given in the form to keep, or raise `InputError`."""
        return names

    # Layers and loss

    @classmethod
    def build_layers(cls) -> dict[str, Layer]:
        """Return its layers, with no weights yet, under the names by which they are saved.

        A layer whose `nI` is not set will read the encoder's vectors.
        """
        return {output: Affine() for output in cls.outputs}

    def initialize_layers(self, model: Layer) -> None:
        """Give weights to those of its layers that have none."""
        for name in self.layer_names:
            layer = model.get_ref(name)
            if has_weights(layer):
                continue
            if name in self.labels:
                fit_output_layer(model, name, self.labels[name])
                continue
            if "nI" in layer.dim_names and not layer.has_dim("nI"):
                layer.set_dim("nI", vector_width(model))
            layer.initialize()

    def learn(self, training: Training, X: Floats, dX: Floats) -> None:
        """Learn from the vectors of the tokens or the words, and add their gradient to `dX`."""
        for output, labels in self.labels.items():
            classes = labels.classes(training.gold[output].ids)
            dX += training.classify(output, X, classes, self.loss_weight)

    # Writing to Docs

    def word_labels(self) -> list[str]:
        """Name the `WordDraft.labels` that it fills in. Those are written along with the tree."""
        return []

    def columns(self, output: Any) -> dict[int, Ints]:
        """Turn what `predict` has returned into attributes of Tokens, with a value a position."""
        return {}

    def doc_strings(self) -> list[str]:
        """List the strings that a Doc's vocabulary must have before anything is written."""
        return [name for labels in self.labels.values() for name in labels.names]

    # Saving

    def to_data(self) -> dict[str, Any]:
        """Return all that it knows apart from its weights, as plain data."""
        return {"labels": {output: labels.names for output, labels in self.labels.items()}}

    def load_data(self, data: dict[str, Any]) -> None:
        self.labels = {output: LabelSet(data["labels"][output]) for output in self.outputs}


class TokenHead(Head):
    """A head that has a row for each token that is not whitespace."""

    def predict(self, draft: TokenDraft) -> Any:
        """Decode the batch. The result goes to `columns`, and to the word heads."""
        raise NotImplementedError


class WordHead(Head):
    """A head that has a row for each word, and so several for a fused token."""

    def predict(self, draft: WordDraft) -> Any:
        """Decode the batch. The result goes to `columns`, and to the later heads."""
        raise NotImplementedError


def has_weights(layer: Layer) -> bool:
    return any(node.has_param(name) for node in layer.walk() for name in node.param_names)
