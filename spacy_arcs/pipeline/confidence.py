"""Each arc's confidence, in a Doc's `user_data`.

A confidence is stored with the arc that it is about, so once that has been edited it no longer
shows. Short runs of words share an entry, which is cheap to write and to find.
"""

import struct
from collections.abc import Iterable
from itertools import islice

import numpy as np
from spacy.tokens import Doc, Token

from ..trees import Floats
from . import user_data
from .batch import DEP, START, DocBatch
from .words import Words

_RUN = 32
# Where the word's token begins and where its head's does, from the entry; its label; the value.
_RECORD = np.dtype([("offset", "<i4"), ("head", "<i4"), ("label", "<u4"), ("value", "<f4")])
_LOW_BITS = 2**32 - 1

Key = tuple[int, int, int]


def write_confidences(batch: DocBatch, words: Words, values: Floats) -> None:
    for doc in batch.docs:
        if doc.user_data:
            user_data.clear(doc, user_data.CONFIDENCES)
    offsets = batch.offsets[words.token_of]
    # Each sentence opens a run, so that it can be cut from the Doc with its own entries.
    opens = words.starts == START
    opens[words.token_of.searchsorted(np.arange(0, len(batch), _RUN))] = True
    firsts = opens.nonzero()[0]
    anchors = offsets[firsts][opens.cumsum() - 1]
    records = np.empty(len(values), _RECORD)
    records["offset"], records["head"] = offsets - anchors, _head_offsets(offsets, words) - anchors
    records["label"], records["value"] = words.labels[:, DEP], values
    data, bounds = records.tobytes(), [*(firsts * _RECORD.itemsize).tolist(), None]
    owners = batch.doc_of[words.token_of[firsts]].tolist()
    for doc, offset, first, stop in zip(owners, offsets[firsts].tolist(), bounds, bounds[1:]):  # noqa: B905
        user_data.put(batch.docs[doc], user_data.CONFIDENCES, offset, data[first:stop])


def read_confidences(batch: DocBatch, words: Words) -> list[float | None]:
    """For each word."""
    stored = [_unpack(user_data.items(doc, user_data.CONFIDENCES)) for doc in batch.docs]
    offsets, labels = batch.offsets[words.token_of], words.labels[:, DEP] & np.uint64(_LOW_BITS)
    keys = zip(
        offsets.tolist(), _head_offsets(offsets, words).tolist(), labels.tolist(), strict=True
    )
    owners = batch.doc_of[words.token_of].tolist()
    return [stored[doc].get(key) for doc, key in zip(owners, keys, strict=True)]


def token_confidence(token: Token) -> float | None:
    doc: Doc = token.doc
    earlier = (doc[i] for i in range(token.i, -1, -1))
    for offset in islice((other.idx for other in earlier if not other.is_space), _RUN):
        if user_data.has(doc, user_data.CONFIDENCES, offset):
            stored = _unpack([(offset, user_data.get(doc, user_data.CONFIDENCES, offset))])
            return stored.get((token.idx, token.head.idx, token.dep & _LOW_BITS))
    return None


def _head_offsets(offsets: np.ndarray, words: Words) -> np.ndarray:
    return np.where(words.heads >= 0, offsets[np.maximum(words.heads, 0)], offsets)


def _unpack(entries: Iterable[tuple[int, list[bytes]]]) -> dict[Key, float]:
    return {
        (anchor + offset, anchor + head, label): value
        for anchor, (data,) in entries
        for offset, head, label, value in struct.iter_unpack("<iiIf", data)
    }
