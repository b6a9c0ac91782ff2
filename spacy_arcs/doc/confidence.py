"""Each arc's confidence, in a Doc's `user_data`.

A confidence is stored with the arc that it is about, so once that has been edited it no longer
shows. Runs of words share an entry, which is cheap to write and to find. An uncalibrated parser
stores NaN, which shows as None.
"""

import math
import struct
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from spacy.tokens import Doc, Token

from ..arrays import Floats, Ints
from ..errors import InputError
from ..jit import kernel
from . import user_data
from .batch import START, DocBatch
from .words import Words

_RUN = 64
# Where the word's token begins and where its head's does, from the entry; its label; the value.
_RECORD = np.dtype([("offset", "<i4"), ("head", "<i4"), ("label", "<u4"), ("value", "<f4")])
_LOW_BITS = 2**32 - 1

Key = tuple[int, int, int]


def write_confidences(batch: DocBatch, words: Words, values: Floats) -> None:
    for doc in batch.docs:
        if doc.user_data:
            user_data.clear(doc, user_data.CONFIDENCES)
    records, runs = np.empty(len(values), _RECORD), np.empty((3, len(values)), np.int64)
    n_runs = _pack(
        batch.offsets,
        batch.doc_of,
        words.token_of,
        words.starts,
        words.heads,
        words.labels["deprel"],
        values,
        records,
        runs,
    )
    data, docs, (owners, offsets, firsts) = records.tobytes(), batch.docs, runs[:, :n_runs].tolist()
    for doc, offset, first, stop in zip(owners, offsets, firsts, [*firsts[1:], None], strict=False):
        user_data.put(docs[doc], user_data.CONFIDENCES, offset, data[first:stop])


def read_confidences(batch: DocBatch, words: Words) -> list[float | None]:
    """For each word."""
    stored = [_unpack(user_data.items(doc, user_data.CONFIDENCES)) for doc in batch.docs]
    offsets, labels = batch.offsets[words.token_of], words.labels["deprel"] & np.uint64(_LOW_BITS)
    heads = np.where(words.heads >= 0, offsets.take(words.heads, mode="clip"), offsets)
    keys = zip(offsets.tolist(), heads.tolist(), labels.tolist(), strict=True)
    owners = batch.doc_of[words.token_of].tolist()
    return [_shown(stored[doc].get(key)) for doc, key in zip(owners, keys, strict=True)]


def token_confidence(token: Token) -> float | None:
    return _shown(_run_around(token).get((token.idx, token.head.idx, token.dep & _LOW_BITS)))


def require_calibrated(token: Token) -> None:
    """Refuse a request for confidences if an uncalibrated parser made the token's tree."""
    if any(map(math.isnan, _run_around(token).values())):
        raise InputError(
            "this needs a calibrated parser, and this one has not been calibrated "
            'since it was last trained: call nlp.get_pipe("arc_parser").calibrate(examples) with '
            "held-out examples"
        )


def _shown(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else value


def _run_around(token: Token) -> dict[Key, float]:
    doc: Doc = token.doc
    earlier = (doc[i] for i in range(token.i, -1, -1))
    # Twice a run, in case tokens have been split since.
    for offset in islice((other.idx for other in earlier if not other.is_space), 2 * _RUN):
        if user_data.has(doc, user_data.CONFIDENCES, offset):
            return _unpack([(offset, user_data.get(doc, user_data.CONFIDENCES, offset))])
    return {}


@kernel
def _pack(
    offsets: Ints,
    doc_of: Ints,
    token_of: Ints,
    starts: Ints,
    heads: Ints,
    labels: Ints,
    values: Floats,
    records: Any,
    runs: Ints,
) -> int:
    """Fill in `records`, and for each run its Doc, its offset and its first byte."""
    n_runs = opener = 0
    for word in range(len(heads)):
        token, record = token_of[word], records[word]
        # Each sentence opens a run, so that it can be cut from the Doc with its own entries.
        if starts[word] == START or token - opener == _RUN:
            opener = token
            runs[0, n_runs], runs[1, n_runs] = doc_of[token], offsets[token]
            runs[2, n_runs] = word * records.itemsize
            n_runs += 1
        head = token_of[heads[word]] if heads[word] >= 0 else token
        record["offset"] = offsets[token] - offsets[opener]
        record["head"] = offsets[head] - offsets[opener]
        record["label"], record["value"] = labels[word] & np.uint64(_LOW_BITS), values[word]
    return n_runs


def _unpack(entries: Iterable[tuple[int, list[bytes]]]) -> dict[Key, float]:
    return {
        (anchor + offset, anchor + head, label): value
        for anchor, (data,) in entries
        for offset, head, label, value in struct.iter_unpack("<iiIf", data)
    }
