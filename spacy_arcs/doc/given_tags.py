"""Tags and lemmas that a Doc has before it is parsed. The parser fills the gaps between them."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Ints
from ..trees import contract
from .batch import DEP, DocBatch
from .words import Words, match_words, read_words


def given_labels(batch: DocBatch, words: Words) -> Ints:
    """Return the labels that each word has on its Doc, with 0 for a gap.

    The words of a token that is only now expanded have none.
    """
    old = read_words(batch)
    is_same = np.bincount(old.token_of) == np.bincount(words.token_of)
    labels = old.labels[match_words(words, old)]
    labels[~is_same[words.token_of]] = 0
    return labels


def keep_given(batch: DocBatch, words: Words, overwrite: Sequence[int]) -> Words:
    """Put back each label that a word already has, apart from the columns to `overwrite`."""
    given = given_labels(batch, words)
    if words.forms:  # a Token's own labels are those of its top word
        tops, _ = contract(words.heads, words.token_of)
        is_bare = np.bincount(words.token_of, given[:, DEP + 1 :].any(axis=1)) == 0
        given[tops[is_bare]] = batch.labels_at[batch.positions[is_bare]]
    given[:, overwrite] = 0
    return words._replace(labels=np.where(given != 0, given, words.labels))
