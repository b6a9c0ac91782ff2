"""UPOS, XPOS and FEATS, which are chosen together among the combinations that training saw."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.strings import get_string_id
from spacy.vocab import Vocab

from ...arrays import Ints
from ...doc.given_tags import given_tags
from ...errors import InputError
from ...layers.choices.tagging import Combinations, best_combinations, fill_gaps
from ...layers.losses import UNKNOWN_CLASS
from ..labels import GoldWord, LabelSet
from ..targets import Targets
from .base import GoldLabels, WordDraft, WordHead


class TagChoices:
    """The combinations of tags that can be predicted, in the order of `Combinations`."""

    def __init__(self, seen: Iterable[tuple[str, ...]], label_sets: Iterable[LabelSet]) -> None:
        names = sorted(fill_gaps(seen))
        string_id = cache(get_string_id)
        ids = np.array([list(map(string_id, row)) for row in names], np.uint64)
        classes = np.stack([labels.classes(ids[:, i]) for i, labels in enumerate(label_sets)], 1)
        order = np.lexsort(classes.T[::-1])
        self.names = [names[row] for row in order]
        # There is a row of string ids for each kind of tag.
        self.ids: Ints = np.where(classes == UNKNOWN_CLASS, 0, ids)[order].T.copy()
        self.combinations = Combinations.of(classes[order])


class ChosenTags(NamedTuple):
    choices: TagChoices
    choice_of: Ints  # for each word


class Tags(WordHead):
    name = "tags"
    outputs = ("upos", "xpos", "feats")
    loss_weight = 0.5

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[tuple[str, ...]] = set()
        self._choices: TagChoices | None = None  # made when it is first needed

    def read_gold(self, targets: Targets) -> dict[str, GoldLabels]:
        return {output: GoldLabels(targets.words.labels[output]) for output in self.outputs}

    def add_labels(self, output: str, names: Iterable[str]) -> None:
        super().add_labels(output, names)
        self._choices = None

    def add_words(self, words: Mapping[GoldWord, int]) -> None:
        self._seen.update(word.tags for word in words)
        for output in self.outputs:
            self.add_labels(output, (getattr(word, output) for word in words))

    def keep_combinations(self, words: Iterable[GoldWord]) -> None:
        """From now on, predict only the combinations of tags that these words have."""
        self._seen &= {word.tags for word in words}
        self._choices = None

    def check_labels(self, output: str, names: list[str], vocab: Vocab) -> list[str]:
        if output == "upos" and (unknown := sorted(set(names) - set(UPOS_IDS))):
            raise InputError(f"spaCy allows only the universal UPOS tags, not {unknown}")
        if output == "feats":
            return list(map(vocab.morphology.normalize_features, names))
        return names

    def predict(self, draft: WordDraft) -> ChosenTags:
        if self._choices is None:
            self._choices = TagChoices(self._seen, self.labels.values())
        choices = self._choices
        layers = list(map(draft.model.get_ref, self.outputs))
        choice_of, draft.tag_margins = best_combinations(
            layers, choices.combinations, draft.X, self._given_upos(draft)
        )
        ids = choices.ids.take(choice_of, axis=1)
        draft.labels.update(upos=ids[0], xpos=ids[1], feats=ids[2])
        return ChosenTags(choices, choice_of)

    def word_labels(self) -> list[str]:
        return [output for output, labels in self.labels.items() if labels.names]

    def to_data(self) -> dict[str, Any]:
        return {**super().to_data(), "combinations": sorted(self._seen)}

    def load_data(self, data: dict[str, Any]) -> None:
        super().load_data(data)
        self._seen = set(map(tuple, data["combinations"]))

    def _given_upos(self, draft: WordDraft) -> Ints | None:
        """Return the class of any UPOS that a word's other tags must fit.

        That is the one in its constraints, or else the one that it has on its Doc.
        """
        upos = self.labels["upos"]
        fixed = upos.classes(draft.constraints.upos) if draft.constraints else None
        if not (draft.keep_tags and draft.batch.has_tags and draft.batch.labels_at["upos"].any()):
            return fixed
        on_docs = upos.classes(given_tags(draft.batch, draft.words)["upos"])
        return on_docs if fixed is None else np.where(fixed == UNKNOWN_CLASS, on_docs, fixed)
