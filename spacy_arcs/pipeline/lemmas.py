"""Lemmas for a batch, worked out once for each distinct form with its tags."""

import numpy as np

from ..text.hashing import distinct
from ..trees import Ints
from .batch import DocBatch
from .inventory import Inventory
from .words import Words, word_types


def predict_lemmas(inventory: Inventory, batch: DocBatch, words: Words, tags: Ints) -> Ints:
    """The string id of each word's lemma, given its row of `inventory.tags`."""
    forms, type_of = word_types(batch, words)
    sample, key_of = distinct((type_of * len(inventory.tags.names) + tags).view(np.uint64))
    some = list(map(forms.__getitem__, type_of[sample].tolist()))
    lemmas = inventory.lemmatizer.lemmatize(some, inventory.lemma_groups[tags[sample]])
    for vocab in batch.vocabs:
        ids = np.fromiter(map(vocab.strings.add, lemmas), np.uint64, len(lemmas))
    return ids[key_of]
