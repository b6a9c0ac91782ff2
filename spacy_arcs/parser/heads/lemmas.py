"""Lemmas, which follow from a word's form and tags. They are learned by counting, with no layer."""

from collections.abc import Iterable, Mapping
from itertools import compress, count
from operator import ne
from typing import Any

import numpy as np

from ...arrays import Ints
from ...doc.words import word_types
from ...errors import InputError
from ...text.hashing import distinct
from ...text.lemmatizer import Lemmatizer
from ...text.lexicon import LexiconEntry
from ..labels import GoldWord
from .base import WordDraft, WordHead
from .tags import ChosenTags, TagChoices, Tags


class Lemmas(WordHead):
    name = "lemmas"

    def __init__(self) -> None:
        super().__init__()
        self.lemmatizer = Lemmatizer()
        # The lemmatizer's groups for each of the tags' choices, kept until either changes.
        self._groups: tuple[TagChoices, Ints] | None = None

    @property
    def is_idle(self) -> bool:
        return not self.lemmatizer

    def add_words(self, words: Mapping[GoldWord, int]) -> None:
        self.lemmatizer.learn((w.form, w.tags, w.lemma, n) for w, n in words.items() if w.lemma)
        self._groups = None

    def add_lexicon(self, entries: Iterable[LexiconEntry]) -> None:
        if self.is_idle:
            raise InputError("a lexicon adds to the training data's lemmas, but that data has none")
        self.lemmatizer.add_lexicon(entries)
        self._groups = None

    def predict(self, draft: WordDraft) -> None:
        """Work out each distinct pair of a form and its tags once, and add the lemmas' strings."""
        groups, choice_of = self._find_groups(draft.outputs.get(Tags.name), len(draft.X))
        all_forms, type_of = word_types(draft.batch, draft.words)
        sample, pair_of = distinct((type_of * len(groups) + choice_of).view(np.uint64))
        forms = list(map(all_forms.__getitem__, type_of[sample].tolist()))
        lemmas = self.lemmatizer.lemmatize(forms, groups.take(choice_of[sample], axis=0))
        # Most lemmas are their token's text, which has an id already.
        ids = draft.batch.orths[draft.words.token_of[sample]]
        if draft.words.fused_forms:
            changed = list(range(len(lemmas)))
        else:
            changed = list(compress(count(), map(ne, lemmas, forms)))
        for vocab in draft.batch.vocabs:
            ids[changed] = list(map(vocab.strings.add, map(lemmas.__getitem__, changed)))
        draft.labels["lemma"] = ids[pair_of]

    def word_labels(self) -> list[str]:
        return ["lemma"]

    def to_data(self) -> dict[str, Any]:
        return self.lemmatizer.to_data()

    def load_data(self, data: dict[str, Any]) -> None:
        self.lemmatizer = Lemmatizer.from_data(data)
        self._groups = None

    def _find_groups(self, tags: ChosenTags | None, n_words: int) -> tuple[Ints, Ints]:
        """Return the lemmatizer's groups for each choice of tags, and each word's choice."""
        if tags is None:
            return self.lemmatizer.groups([("", "", "")]), np.zeros(n_words, np.int64)
        if self._groups is None or self._groups[0] is not tags.choices:
            self._groups = tags.choices, self.lemmatizer.groups(tags.choices.names)
        return self._groups[1], tags.choice_of
