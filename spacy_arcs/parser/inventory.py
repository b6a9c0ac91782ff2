"""All that the parser knows apart from its weights: its relations, heads and calibration."""

from collections import Counter
from collections.abc import Collection, Container, Mapping
from typing import Any, TypeVar

import numpy as np
from spacy.vocab import Vocab

from ..doc.words import ROOT_ID, ROOT_LABEL
from ..errors import InputError
from ..layers.calibration import Calibrator
from ..text.private import is_private_label
from .heads import HEADS
from .heads.base import GoldLabels, Head
from .labels import GoldWord, LabelSet
from .targets import Targets

_Kind = TypeVar("_Kind", bound=Head)

_CLASS_LABELS = ("deprel", "upos", "xpos", "feats")


class Inventory:
    def __init__(self) -> None:
        self.heads: dict[str, Head] = {kind.name: kind() for kind in HEADS}
        self.calibrator: Calibrator | None = None
        self._set_relations(LabelSet())
        self._interned_in: Vocab | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_interned_in": None}

    def head(self, kind: type[_Kind]) -> _Kind:
        head = self.heads[kind.name]
        assert isinstance(head, kind)
        return head

    def active_heads(self, disabled: Container[str] = ()) -> list[Head]:
        """List the heads that are not idle, apart from optional ones named in `disabled`."""
        return [
            head
            for name, head in self.heads.items()
            if not (head.is_idle or (name in disabled and head.is_optional))
        ]

    def predicting_heads(self, disabled: Container[str] = ()) -> list[Head]:
        """List the active heads whose weights still fit the encoder."""
        return [head for head in self.active_heads(disabled) if not head.is_stale]

    @property
    def label_sets(self) -> dict[str, LabelSet]:
        """The labels of each output layer, by its name. That of the relations is "deprel"."""
        label_sets = {"deprel": self.relations}
        for head in self.heads.values():
            label_sets.update(head.labels)
        return label_sets

    def read_gold(self, targets: Targets) -> dict[str, GoldLabels]:
        """Return the right answers for each of the heads' output layers."""
        gold = {}
        for head in self.heads.values():
            gold.update(head.read_gold(targets))
        return gold

    def add_labels(self, output: str, names: Collection[str]) -> None:
        """Add any new labels to those of an output layer."""
        if output == "deprel":
            # The root's label is given by rule, and has no class.
            self._set_relations(self.relations.with_names(set(names) - {ROOT_LABEL, "root"}))
        else:
            self._owner(output).add_labels(output, names)
        self._interned_in = None

    def replace_labels(self, given: Mapping[str, list[str]], vocab: Vocab) -> None:
        """Use just the labels that a user has given, for each output layer that they name."""
        if unknown := sorted(set(given) - set(self.label_sets)):
            known = ", ".join(self.label_sets)
            raise InputError(f"labels has the keys {unknown}; it may have {known}")
        for output, names in given.items():
            if output == "deprel":
                self._set_relations(LabelSet())
                self.add_labels(output, names)
            else:
                head = self._owner(output)
                head.labels[output] = LabelSet()
                self.add_labels(output, head.check_labels(output, names, vocab))

    def add_words(self, words: Mapping[GoldWord, int]) -> None:
        """Take in the distinct annotated words of the training data, with their counts."""
        words = _without_private_labels(words)
        self.add_labels("deprel", {word.deprel for word in words})
        for head in self.heads.values():
            head.add_words(words)

    def intern(self, vocab: Vocab) -> None:
        """Add the labels' strings to a vocabulary for good.

        A sourced parser meets Docs of another vocabulary, perhaps inside a memory zone.
        """
        if vocab is self._interned_in:
            return
        strings = [ROOT_LABEL, *self.relations.names]
        for head in self.heads.values():
            strings += head.doc_strings()
        for string in strings:
            vocab.strings.add(string, allow_transient=False)  # type: ignore[call-arg]
        self._interned_in = vocab

    def to_data(self) -> dict[str, Any]:
        return {
            "relations": self.relations.names,
            "heads": {head.name: head.to_data() for head in self.active_heads()},
            "calibrator": self.calibrator and [weights.tolist() for weights in self.calibrator],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Inventory":
        inventory = cls()
        inventory._set_relations(LabelSet(data["relations"]))
        for name, head_data in data["heads"].items():
            if name not in inventory.heads:
                raise InputError(
                    f"this model has a head, {name!r}, that this spacy-arcs lacks: upgrade"
                )
            inventory.heads[name].load_data(head_data)
        if data["calibrator"]:
            arrays = [np.array(weights, np.float32) for weights in data["calibrator"]]
            inventory.calibrator = Calibrator(*arrays)
        return inventory

    def _set_relations(self, relations: LabelSet) -> None:
        self.relations = relations
        # The string id of each class. The root's comes last, so `UNKNOWN_CLASS` finds it.
        self.relation_ids = np.append(relations.ids, np.uint64(ROOT_ID))

    def _owner(self, output: str) -> Head:
        return next(head for head in self.heads.values() if output in head.outputs)


def _without_private_labels(words: Mapping[GoldWord, int]) -> Mapping[GoldWord, int]:
    """Treat a label that holds an address as not annotated."""
    labels = {getattr(word, name) for word in words for name in _CLASS_LABELS}
    private = set(filter(is_private_label, labels))
    if not private:
        return words
    cleaned: Counter[GoldWord] = Counter()
    for word, count in words.items():
        blanks = {name: "" for name in _CLASS_LABELS if getattr(word, name) in private}
        cleaned[word._replace(**blanks)] += count
    return cleaned
