"""Tags and lemmas that a Doc has before it is parsed. The parser fills the gaps between them."""

from collections.abc import Container

import numpy as np

from ..trees import contract
from .batch import TAG_NAMES, DocBatch, Labels
from .words import Words, match_words, read_words


def given_tags(batch: DocBatch, words: Words) -> Labels:
    """Return the tags and the lemma that each word has on its Doc, with 0 for a gap.

    The words of a token that is only now expanded have none.
    """
    old = read_words(batch)
    is_same = (np.diff(old.token_bounds) == np.diff(words.token_bounds))[words.token_of]
    match = match_words(words, old)
    return {name: np.where(is_same, old.labels[name][match], 0) for name in TAG_NAMES}


def keep_given(batch: DocBatch, words: Words, overwrite: Container[str]) -> Words:
    """Put back each tag and lemma that a word already has, apart from the kinds to `overwrite`."""
    if not (batch.has_tags or words.fused_forms):
        return words
    given = given_tags(batch, words)
    if words.fused_forms:
        # Where a token's words have no tags of their own, its top word takes those of the Token.
        tops, _ = contract(words.heads, words.token_of)
        is_tagged = np.any(list(given.values()), axis=0)
        is_bare = np.bincount(words.token_of, is_tagged) == 0
        for name, ids in given.items():
            ids[tops[is_bare]] = batch.labels_at[name][batch.positions[is_bare]]
    labels = dict(words.labels)
    for name, ids in given.items():
        if name not in overwrite:
            labels[name] = np.where(ids != 0, ids, labels[name])
    return words._replace(labels=labels)
