"""The record, in `user_data`, of the words inside a fused token.

A Doc's own attributes are the truth about each token's top word, so a user's edits show. The
record adds the other words, and says which word of a fused token is meant when it is a head.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..trees import NONE, ROOT, CycleError, contract, depths, renumber
from . import user_data
from .batch import START, DocBatch


class StoredWord(NamedTuple):
    form: str
    labels: Sequence[str]
    head_offset: int | None  # in characters, from this token to the head's; None if no head
    head_position: int  # which word of that token


class Record(NamedTuple):
    top: int
    words: list[StoredWord]


def read_records(batch: DocBatch) -> dict[int, Record]:
    """The record of each token that has one, unless retokenizing has done away with the token."""
    records = {}
    for index, doc in enumerate(batch.docs):
        if not doc.user_data:
            continue
        for offset, (text, top, words) in user_data.items(doc, user_data.WORDS):
            token = batch.token_at_offset(index, offset)
            if token is not None and batch.form(token) == text:
                records[token] = Record(top, [StoredWord(*word) for word in words])
    return records


def fused_forms(records: dict[int, Record]) -> dict[int, Sequence[str]]:
    return {t: [w.form for w in words] for t, (_, words) in records.items() if len(words) > 1}


def write_records(
    batch: DocBatch, token_of: Ints, heads: Ints, labels: Ints, forms: dict[int, Sequence[str]]
) -> tuple[Ints, Ints]:
    """Store what tokens cannot show. Returns each token's top word, and the token heads."""
    tops, token_heads = contract(heads, token_of)
    firsts = token_of.searchsorted(np.arange(len(batch) + 1))
    under_lesser_word = np.flatnonzero(renumber(token_heads, tops) != heads[tops])
    for token in {*forms, *under_lesser_word.tolist()}:
        doc, offset = batch.docs[batch.doc_of[token]], int(batch.offsets[token])
        stored = []
        for word, form in enumerate(forms.get(token, [batch.form(token)]), firsts[token]):
            names = tuple(doc.vocab.strings[label] for label in labels[word].tolist())
            place: tuple[int | None, int] = None, 0
            if (head := heads[word]) >= 0:
                place = (
                    int(batch.offsets[token_of[head]]) - offset,
                    int(head - firsts[token_of[head]]),
                )
            stored.append((form, names, *place))
        top = int(tops[token] - firsts[token])
        user_data.put(doc, user_data.WORDS, offset, batch.form(token), top, tuple(stored))
    return tops, token_heads


def expand(
    batch: DocBatch, records: dict[int, Record], starts: Ints, token_heads: Ints, token_labels: Ints
) -> tuple[Ints, Ints, Ints, dict[int, Sequence[str]]]:
    """From the tokens' arrays to the `token_of`, `heads`, `labels` and `forms` of `Words`."""
    counts, top_positions = np.ones(len(batch), np.int64), np.zeros(len(batch), np.int64)
    for token, record in records.items():
        counts[token], top_positions[token] = len(record.words), record.top
    token_of = np.arange(len(batch)).repeat(counts)
    firsts = counts.cumsum() - counts
    tops = firsts + top_positions
    sentence_of = np.cumsum(starts == START)
    heads, labels = renumber(token_heads, tops)[token_of], token_labels[token_of]

    def stored_head(token: int, word: StoredWord) -> int:
        if word.head_offset is None:
            return NONE
        head = batch.token_at_offset(batch.doc_of[token], batch.offsets[token] + word.head_offset)
        if head is None or sentence_of[head] != sentence_of[token]:
            return tops[token]
        return firsts[head] + min(word.head_position, counts[head] - 1)

    for token, (top, words) in records.items():
        strings = batch.docs[batch.doc_of[token]].vocab.strings
        former = stored_head(token, words[top])
        if former >= 0 and token_of[former] == token_heads[token]:
            heads[tops[token]] = former
        for index, word in enumerate(words, firsts[token]):
            if index == tops[token]:
                continue
            labels[index] = [strings.add(name) for name in word.labels]
            heads[index] = stored_head(token, word)
            # Words that shared the top word's head follow it when the user moves it.
            if heads[index] == former and token_heads[token] != NONE:
                heads[index] = tops[token] if token_heads[token] == ROOT else heads[tops[token]]
    with suppress(CycleError):
        depths(heads.tolist())
        return token_of, heads, labels, fused_forms(records)
    # An edit has closed a cycle through a lesser word. As leaves, those can close none.
    return token_of, renumber(heads, tops[token_of]), labels, fused_forms(records)
