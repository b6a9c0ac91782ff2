"""The entry, in `user_data`, for the words inside a fused token.

A Doc's own attributes are the truth about each token's top word, so a user's edits show. The
entry adds the other words, and says which word of a fused token is meant when it is a head.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arrays import Ints, bounds_from_sizes
from ..trees import NONE, ROOT, CycleError, check_acyclic, contract, renumber
from . import user_data
from .batch import LABEL_ATTRS, START, DocBatch, Labels

# The forms of the words in each fused token, by the token's index in its batch.
FusedForms = dict[int, Sequence[str]]


class StoredWord(NamedTuple):
    form: str
    labels: Sequence[str]  # in the order of `LABEL_ATTRS`
    head_offset: int | None  # in characters, from this token to the head's; None if no head
    head_position: int  # which word of that token


class Entry(NamedTuple):
    top: int  # which of the words the Token shows
    words: list[StoredWord]


def read_entries(batch: DocBatch) -> dict[int, Entry]:
    """Return each token's entry, if it has one and retokenizing has left the token as it was."""
    entries = {}
    for index, doc in enumerate(batch.docs):
        if not doc.user_data:
            continue
        for offset, (text, top, words) in user_data.items(doc, user_data.WORDS):
            token = batch.token_at_offset(index, offset)
            if token is not None and batch.form(token) == text:
                entries[token] = Entry(top, [StoredWord(*word) for word in words])
    return entries


def forms_of(entries: dict[int, Entry]) -> FusedForms:
    """Return the forms of the words in each token that holds several."""
    return {
        token: [word.form for word in entry.words]
        for token, entry in entries.items()
        if len(entry.words) > 1
    }


def store_forms(doc: Doc, offset: int, text: str, forms: Sequence[str]) -> None:
    """Store the words, with no annotation, of the token that spells `text` at `offset`."""
    no_labels = ("",) * len(LABEL_ATTRS)
    _store(doc, offset, text, Entry(0, [StoredWord(form, no_labels, None, 0) for form in forms]))


def write_entries(
    batch: DocBatch, token_bounds: Ints, heads: Ints, labels: Labels, forms: FusedForms
) -> tuple[Ints, Ints]:
    """Store what Tokens cannot show. Return each token's top word, and each token's head token."""
    token_of = np.arange(len(batch)).repeat(np.diff(token_bounds))
    tops, token_heads = contract(heads, token_of)
    under_lesser_word = np.flatnonzero(renumber(token_heads, tops) != heads[tops])
    for token in {*forms, *under_lesser_word.tolist()}:
        doc = batch.docs[batch.doc_of[token]]
        offset = int(batch.offsets[token])
        text = batch.form(token)
        stored = []
        for word, form in enumerate(forms.get(token, [text]), token_bounds[token]):
            names = tuple(doc.vocab.strings[int(labels[name][word])] for name in LABEL_ATTRS)
            head = heads[word]
            if head >= 0:
                head_offset = int(batch.offsets[token_of[head]]) - offset
                head_position = int(head - token_bounds[token_of[head]])
                stored.append(StoredWord(form, names, head_offset, head_position))
            else:
                stored.append(StoredWord(form, names, None, 0))
        _store(doc, offset, text, Entry(int(tops[token] - token_bounds[token]), stored))
    return tops, token_heads


def expand(
    batch: DocBatch,
    entries: dict[int, Entry],
    starts: Ints,
    token_heads: Ints,
    token_labels: Labels,
) -> tuple[Ints, Ints, Labels]:
    """Turn the tokens' heads and labels into the words'. Return `token_of`, heads and labels.

    In "parle du chat", the entry of "du" holds "de" and "le", which both hang from "chat":

        tokens  parle du chat       heads  ROOT 2 0
        words   parle de le chat    heads  ROOT 3 3 0     token_of  0 1 1 2

    The top word, "de", takes its head and labels from the Token, and "le" from the entry. If a
    user hangs "du" from "parle", then "le" goes along with "de", since they shared a head.
    """
    sizes = np.ones(len(batch), np.int64)
    top_positions = np.zeros(len(batch), np.int64)
    for token, entry in entries.items():
        sizes[token] = len(entry.words)
        top_positions[token] = entry.top
    token_of = np.arange(len(batch)).repeat(sizes)
    firsts = bounds_from_sizes(sizes)[:-1]
    tops = firsts + top_positions
    sentence_of = np.cumsum(starts == START)
    # To begin with, every word is like its token, and hangs from the top word of the head token.
    heads = renumber(token_heads, tops)[token_of]
    labels = {name: ids[token_of] for name, ids in token_labels.items()}

    def stored_head(token: int, word: StoredWord) -> int:
        """Find the word's stored head, or its own top word if that has left the sentence."""
        if word.head_offset is None:
            return NONE
        head = batch.token_at_offset(batch.doc_of[token], batch.offsets[token] + word.head_offset)
        if head is None or sentence_of[head] != sentence_of[token]:
            return tops[token]
        return firsts[head] + min(word.head_position, sizes[head] - 1)

    for token, entry in entries.items():
        strings = batch.docs[batch.doc_of[token]].vocab.strings
        top = tops[token]
        former_head = stored_head(token, entry.words[entry.top])
        if former_head >= 0 and token_of[former_head] == token_heads[token]:
            heads[top] = former_head  # the same token as before, so the same word of it
        for index, word in enumerate(entry.words, firsts[token]):
            if index == top:
                continue
            for name, label in zip(LABEL_ATTRS, word.labels, strict=True):
                labels[name][index] = strings.add(label)
            heads[index] = stored_head(token, word)
            if heads[index] == former_head and token_heads[token] != NONE:
                heads[index] = top if token_heads[token] == ROOT else heads[top]
    try:
        check_acyclic(heads.tolist())
    except CycleError:
        # An edit has closed a cycle through a lesser word. As leaves, those can close none.
        heads = renumber(heads, tops[token_of])
    return token_of, heads, labels


def _store(doc: Doc, offset: int, text: str, entry: Entry) -> None:
    user_data.put(doc, user_data.WORDS, offset, text, entry.top, tuple(map(tuple, entry.words)))
