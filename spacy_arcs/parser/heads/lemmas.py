"""Lemmas, which follow from a word's form and tags. They are learned by counting, with no layer."""

from collections.abc import Iterable, Mapping
from itertools import compress, count
from operator import ne
from typing import Any, NamedTuple

import numpy as np
from spacy.vocab import Vocab

from ...arrays import Ints
from ...doc.words import word_types
from ...errors import InputError
from ...text.hashing import Memo, distinct
from ...text.lemmatizer import Lemmatizer
from ...text.lexicon import LexiconEntry
from ..labels import GoldWord
from .base import WordDraft, WordHead
from .tags import TagChoices, Tags

# An odd number that sets choices far apart, since the ids of spaCy's own symbols are small.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class _Memory(NamedTuple):
    """What holds until the lemmatizer, the tags' choices or the Docs' vocabularies change."""

    choices: TagChoices | None
    vocabs: list[Vocab]
    groups: Ints  # the lemmatizer's, for each choice
    lemmas: Memo  # the id of a lemma that the vocabularies have, by its form's id and choice


class Lemmas(WordHead):
    name = "lemmas"

    def __init__(self) -> None:
        super().__init__()
        self.lemmatizer = Lemmatizer()
        self._memory: _Memory | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_memory": None}

    @property
    def is_idle(self) -> bool:
        return not self.lemmatizer

    def add_words(self, words: Mapping[GoldWord, int]) -> None:
        self.lemmatizer.learn((w.form, w.tags, w.lemma, n) for w, n in words.items() if w.lemma)
        self._memory = None

    def add_lexicon(self, entries: Iterable[LexiconEntry]) -> None:
        if self.is_idle:
            raise InputError("a lexicon adds to the training data's lemmas, but that data has none")
        self.lemmatizer.add_lexicon(entries)
        self._memory = None

    def predict(self, draft: WordDraft) -> None:
        """Work out each new pair of a form and its tags once, and add the lemmas' strings."""
        if Tags.name in draft.outputs:
            choices, choice_of = draft.outputs[Tags.name]
        else:
            choices, choice_of = None, np.zeros(len(draft.X), np.int64)
        batch = draft.batch
        memory = self._memory_for(choices, batch.vocabs)
        forms, type_of = word_types(batch, draft.words)
        form_ids = batch.orths
        if draft.words.fused_forms:
            form_ids = form_ids[draft.words.token_of]
            fused = np.flatnonzero(type_of >= len(batch.forms))
            form_ids[fused] = _add_strings(batch.vocabs, [forms[i] for i in type_of[fused]])
        keys = form_ids + choice_of.view(np.uint64) * _SPREAD
        ids, missed = memory.lemmas.recall(keys)
        if len(missed):
            sample, pair_of = distinct(keys[missed])
            new = missed[sample]
            new_forms = list(map(forms.__getitem__, type_of[new].tolist()))
            lemmas = self.lemmatizer.lemmatize(new_forms, memory.groups.take(choice_of[new], 0))
            # Most lemmas are their word's form, which has an id already.
            new_ids = form_ids[new]
            changed = list(compress(count(), map(ne, lemmas, new_forms)))
            new_ids[changed] = _add_strings(batch.vocabs, list(map(lemmas.__getitem__, changed)))
            ids[missed] = new_ids[pair_of]
            # A string that is added in a memory zone will be gone after it.
            if not any(vocab.in_memory_zone for vocab in batch.vocabs):  # type: ignore[attr-defined]
                memory.lemmas.remember(keys[new], new_ids)
        draft.labels["lemma"] = ids

    def word_labels(self) -> list[str]:
        return ["lemma"]

    def to_data(self) -> dict[str, Any]:
        return self.lemmatizer.to_data()

    def load_data(self, data: dict[str, Any]) -> None:
        self.lemmatizer = Lemmatizer.from_data(data)
        self._memory = None

    def _memory_for(self, choices: TagChoices | None, vocabs: list[Vocab]) -> _Memory:
        memory = self._memory
        if memory is None or memory.choices is not choices:
            groups = self.lemmatizer.groups(choices.names if choices else [("", "", "")])
            memory = _Memory(choices, vocabs, groups, Memo.empty())
        elif memory.vocabs != vocabs:
            memory = _Memory(choices, vocabs, memory.groups, Memo.empty())
        self._memory = memory
        return memory


def _add_strings(vocabs: list[Vocab], strings: list[str]) -> list[int]:
    """Add the strings to each vocabulary, and return their ids, which are the same in all."""
    for vocab in vocabs:
        ids = list(map(vocab.strings.add, strings))
    return ids
