"""Lemmas for a batch, worked out once for each distinct form with its tags."""

import numpy as np

from ..trees import Ints
from .batch import DocBatch
from .inventory import Inventory
from .words import Words, word_forms

_MOST_CACHED = 200_000
_SAME_AS_FORM = ""


def predict_lemmas(inventory: Inventory, batch: DocBatch, words: Words, tags: Ints) -> Ints:
    """The string id of each word's lemma, given its row of `inventory.tags`."""
    forms, type_of, form_ids = batch.forms, batch.type_of, batch.orths
    if words.forms:
        forms = word_forms(batch, words)
        type_of, form_ids = np.arange(len(forms)), _intern(batch, forms)
    # String ids are hashes, apart from a few hundred small ones: hence the shift.
    keys, key_of = np.unique(
        form_ids + (tags.astype(np.uint64) << np.uint64(32)), return_inverse=True
    )
    sample = np.empty(len(keys), np.int64)
    sample[key_of] = np.arange(len(key_of))

    cache, names = inventory.tags.lemma_cache, inventory.tags.names
    if len(cache) > _MOST_CACHED:
        cache.clear()
    lemmas = np.array(list(map(cache.get, keys.tolist())), object)
    missing = (lemmas == None).nonzero()[0]  # noqa: E711
    columns = missing, keys[missing], type_of[sample[missing]], tags[sample[missing]]
    for index, key, form_index, row in zip(*(column.tolist() for column in columns), strict=True):
        lemma = inventory.lemmatizer.lemmatize(forms[form_index], names[row])
        lemmas[index] = cache[key] = _SAME_AS_FORM if lemma == forms[form_index] else lemma

    ids, changed = form_ids[sample], lemmas.nonzero()[0]
    ids[changed] = _intern(batch, lemmas[changed].tolist())
    return ids[key_of]


def _intern(batch: DocBatch, strings: list[str]) -> Ints:
    for vocab in batch.vocabs:
        ids = np.fromiter(map(vocab.strings.add, strings), np.uint64, len(strings))
    return ids
