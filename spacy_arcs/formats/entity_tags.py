"""Between the entity tags of CoNLL-U's words and the entities of spaCy's Tokens."""

from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE

from ..arrays import Ints
from ..doc.batch import DocBatch
from ..treebank.entities import BEGIN, INSIDE, OUTSIDE, UNKNOWN

# spaCy's values for ENT_IOB, by how a tag begins.
_IOB_OF = {UNKNOWN: 0, INSIDE: 1, OUTSIDE: 2, BEGIN: 3}


def set_entities(batch: DocBatch, tags: list[str], word_bounds: Ints) -> None:
    """Give the Docs the entities that their words have. `word_bounds` places the tokens."""
    if len(tags) > len(batch):
        tags = _tags_of_tokens(tags, word_bounds)
    tags_at = np.full(batch.bounds[-1], OUTSIDE, object)
    tags_at[batch.positions] = tags
    # Whitespace is in an entity that goes on after it, and is unknown beside an unknown token.
    following = batch.positions.searchsorted(batch.spaces).tolist()
    for position, token in zip(batch.spaces.tolist(), following, strict=True):
        first, stop = batch.token_bounds[batch.doc_at[position] :][:2]
        tag = tags[min(max(token, first), stop - 1)]
        if tag == UNKNOWN or (tag.startswith(INSIDE) and token < stop):
            tags_at[position] = tag
    add_string = batch.docs[0].vocab.strings.add
    values_of = {tag: (_IOB_OF[tag[:2]], add_string(tag[2:])) for tag in {OUTSIDE, *tags}}
    values: Any = np.array([values_of[tag] for tag in tags_at.tolist()], np.uint64)
    for doc, (first, stop) in zip(batch.docs, pairwise(batch.bounds.tolist()), strict=True):
        doc.from_array([ENT_IOB, ENT_TYPE], values[first:stop])


def _tags_of_tokens(tags: list[str], word_bounds: Ints) -> list[str]:
    """Put a fused token in the first entity that any of its words is in."""
    chosen = []
    continues_choice = False  # whether the last token's entity is the one of its last word
    for first, stop in pairwise(word_bounds.tolist()):
        inside = [word for word in range(first, stop) if tags[word] not in (OUTSIDE, UNKNOWN)]
        word = inside[0] if inside else first
        tag = tags[word]
        if tag.startswith(INSIDE) and not continues_choice:
            tag = BEGIN + tag.removeprefix(INSIDE)
        chosen.append(tag)
        continues_choice = all(later.startswith(INSIDE) for later in tags[word + 1 : stop])
    return chosen
