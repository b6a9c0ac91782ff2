"""Between the entity tags of CoNLL-U's words and the entities of spaCy's Tokens."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np

from ..arrays import Ints
from ..doc import entities as iob
from ..doc.batch import START, DocBatch
from ..doc.entities import Entities
from ..doc.words import Words
from ..treebank.entities import BEGIN, INSIDE, OUTSIDE, UNKNOWN, read_tags, spell_out, write_tags
from ..treebank.sentence import Sentence
from ..treebank.table import Table

# spaCy's values for ENT_IOB, by how a tag begins.
_IOB_OF = {UNKNOWN: iob.MISSING, INSIDE: iob.INSIDE, OUTSIDE: iob.OUTSIDE, BEGIN: iob.BEGIN}


def set_entities(batch: DocBatch, tags: list[str], word_bounds: Ints) -> None:
    """Give the Docs the entities that their words have. `word_bounds` places the tokens."""
    if len(tags) > len(batch):
        tags = _tags_of_tokens(tags, word_bounds)
    tags_at = np.full(batch.bounds[-1], OUTSIDE, object)
    tags_at[batch.positions] = tags
    # Whitespace is in an entity that goes on after it, and is unknown beside an unknown token.
    following = batch.positions.searchsorted(batch.spaces).tolist()
    for position, token in zip(batch.spaces.tolist(), following, strict=True):
        stop = batch.token_bounds[batch.doc_at[position] + 1]
        tag = tags[min(token, stop - 1)]
        if tag == UNKNOWN or (tag.startswith(INSIDE) and token < stop):
            tags_at[position] = tag
    add_string = batch.docs[0].vocab.strings.add
    values_of = {tag: (_IOB_OF[tag[:2]], add_string(tag[2:])) for tag in {OUTSIDE, *tags}}
    values: Any = np.array([values_of[tag] for tag in tags_at.tolist()], np.uint64)
    for doc, (first, stop) in zip(batch.docs, pairwise(batch.bounds.tolist()), strict=True):
        doc.from_array(iob.ATTRIBUTES, values[first:stop])


def tags_by_sentence(
    sentences: Sequence[Sentence], batch: DocBatch, words: Words, entities: Entities
) -> list[list[str]]:
    """List the tags of the sentences that were made of these words.

    An entity that runs across the end of a sentence becomes one on each side.
    """
    positions = batch.positions[words.token_of]
    types = entities.types[positions]
    tags = np.full(len(positions), OUTSIDE, object)
    tags[entities.iob[positions] == iob.MISSING] = UNKNOWN
    # Counting the beginnings numbers the entities, even one that begins with whitespace.
    numbers = np.cumsum(entities.iob == iob.BEGIN)[positions]
    opens = (np.diff(numbers, prepend=-1) > 0) | (words.starts == START)
    opens[1:] |= types[1:] != types[:-1]
    inside = np.flatnonzero(types)
    names, name_of = batch.strings(types[inside])
    choices = np.array([(INSIDE + name, BEGIN + name) for name in names], object).reshape(-1, 2)
    tags[inside] = choices[name_of, opens[inside].astype(np.int64)]
    stream = iter(tags.tolist())
    return [list(islice(stream, len(sentence.words()))) for sentence in sentences]


def mark_entities(sentence: Sentence, tags: list[str]) -> None:
    """Write a Doc's tags in MISC, unless the sentence was read with just those entities."""
    if set(tags) == {UNKNOWN} and not sentence.has_entities:
        spell_out(sentence)
    elif not (sentence.has_entities and _has_same_entities(sentence, tags)):
        write_tags(sentence, tags)


def _has_same_entities(sentence: Sentence, tags: list[str]) -> bool:
    """Compare by tokens, since a Doc cannot tell the words of a fused token apart."""
    own = read_tags(sentence)
    if sentence.has_only_words():
        return own == tags
    word_bounds = Table([sentence]).units.word_bounds
    return _tags_of_tokens(own, word_bounds) == _tags_of_tokens(tags, word_bounds)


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
