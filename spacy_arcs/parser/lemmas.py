"""Lemmas for a batch, worked out once for each distinct form with its tags."""

from itertools import compress, count
from operator import ne

import numpy as np

from ..arrays import Ints
from ..doc.batch import DocBatch
from ..doc.words import Words, word_types
from ..text.hashing import distinct
from .inventory import Inventory


def predict_lemmas(inventory: Inventory, batch: DocBatch, words: Words, tags: Ints) -> Ints:
    """The string id of each word's lemma, given its row of `inventory.tags`."""
    forms, type_of = word_types(batch, words)
    sample, key_of = distinct((type_of * len(inventory.tags.names) + tags).view(np.uint64))
    some = list(map(forms.__getitem__, type_of[sample].tolist()))
    lemmas = inventory.lemmatizer.lemmatize(some, inventory.lemma_groups.take(tags[sample], axis=0))
    # Most lemmas are their token's text, which has an id already.
    ids = batch.orths[words.token_of[sample]]
    changed = list(
        compress(count(), map(ne, lemmas, some)) if not words.fused_forms else range(len(ids))
    )
    for vocab in batch.vocabs:
        ids[changed] = list(map(vocab.strings.add, map(lemmas.__getitem__, changed)))
    return ids[key_of]
