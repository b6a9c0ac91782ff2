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

_RUN_LENGTH = 64  # in tokens
# An arc as it is stored: where its word's token begins and where its head's does, both counted in
# characters from the entry; the low bits of its label's string id; and the confidence.
_STORED_ARC = np.dtype([("offset", "<i4"), ("head", "<i4"), ("label", "<u4"), ("value", "<f4")])
_LOW_BITS = 2**32 - 1
# A run's Doc, the offset of its first token, and the first byte of its arcs.
_RUN = np.dtype([("doc", np.int64), ("offset", np.int64), ("first_byte", np.int64)])

# The offset of an arc's word, that of its head, and the low bits of its label.
Key = tuple[int, int, int]


def write_confidences(batch: DocBatch, words: Words, values: Floats) -> None:
    """Store a confidence for each word's arc, in place of any that the Docs have."""
    docs = batch.docs
    for doc in docs:
        if doc.user_data:
            user_data.clear(doc, user_data.CONFIDENCES)
    arcs = np.empty(len(values), _STORED_ARC)
    runs = np.empty(len(values), _RUN)
    n_runs = _pack(
        offsets=batch.offsets,
        doc_of=batch.doc_of,
        token_of=words.token_of,
        starts=words.starts,
        heads=words.heads,
        labels=words.labels["deprel"],
        values=values,
        arcs=arcs,
        runs=runs,
    )
    data = arcs.tobytes()
    found = runs[:n_runs].tolist()
    stops = [first for _, _, first in found[1:]] + [len(data)]
    for (doc, offset, first), stop in zip(found, stops, strict=False):
        user_data.put(docs[doc], user_data.CONFIDENCES, offset, data[first:stop])


def read_confidences(batch: DocBatch, words: Words) -> list[float | None]:
    """Return the confidence of each word's arc, or None if it has none or has been edited."""
    stored = [_unpack(user_data.items(doc, user_data.CONFIDENCES)) for doc in batch.docs]
    offsets = batch.offsets[words.token_of]
    heads = np.where(words.heads >= 0, offsets.take(words.heads, mode="clip"), offsets)
    labels = words.labels["deprel"] & np.uint64(_LOW_BITS)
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
    """Return the confidences in the nearest entry at or before the token."""
    doc: Doc = token.doc
    earlier = (doc[i] for i in range(token.i, -1, -1))
    # Twice a run, in case tokens have been split since.
    for offset in islice((other.idx for other in earlier if not other.is_space), 2 * _RUN_LENGTH):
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
    arcs: Any,
    runs: Any,
) -> int:
    """Fill in `arcs` and the first of `runs`, and return the number of runs."""
    n_runs = 0
    opener = 0  # the first token of the run
    for word in range(len(heads)):
        token = token_of[word]
        # Each sentence opens a run, so that it can be cut from the Doc with its own entries.
        if starts[word] == START or token - opener == _RUN_LENGTH:
            opener = token
            run = runs[n_runs]
            run["doc"] = doc_of[token]
            run["offset"] = offsets[token]
            run["first_byte"] = word * arcs.itemsize
            n_runs += 1
        head = token_of[heads[word]] if heads[word] >= 0 else token
        arc = arcs[word]
        arc["offset"] = offsets[token] - offsets[opener]
        arc["head"] = offsets[head] - offsets[opener]
        arc["label"] = labels[word] & np.uint64(_LOW_BITS)
        arc["value"] = values[word]
    return n_runs


def _unpack(entries: Iterable[tuple[int, list[bytes]]]) -> dict[Key, float]:
    return {
        (anchor + offset, anchor + head, label): value
        for anchor, (data,) in entries
        for offset, head, label, value in struct.iter_unpack("<iiIf", data)
    }
