"""Hashes of a word's spelling: the whole, its shape, its affixes and its inner trigrams.

Saved models depend on every detail here. A change needs a new model format.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..jit import kernel
from ..trees import Ints

MAX_PIECES = 24
NO_PIECE = -1

_LONGEST_PREFIX, _LONGEST_SUFFIX = 4, 5
_WHOLE, _PREFIX, _SUFFIX, _INNER = range(4)
_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_STRAIGHT_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}


class Pieces(NamedTuple):
    keys: Ints  # (types,) uint64: a hash of the whole lower-cased word
    rows: Ints  # (types, MAX_PIECES) int32: rows of the piece table, padded with NO_PIECE


def hash_pieces(forms: Sequence[str], shapes: Ints, n_rows: int) -> Pieces:
    """`shapes` holds a uint64 hash of each form's shape, such as that of "Xxxx"."""
    spellings = list(map(partial(normalize, "NFKD"), map(str.lower, forms)))
    text = "".join(spellings)
    for curly, straight in _STRAIGHT_QUOTES.items():
        text = text.replace(curly, straight)
    characters = np.frombuffer(text.encode("utf-32-le"), "<u4")
    lengths = np.fromiter(map(len, spellings), np.int64, len(forms))
    keys = np.empty(len(forms), np.uint64)
    rows = np.full((len(forms), MAX_PIECES), NO_PIECE, np.int32)
    _hash_all(characters, lengths, shapes, n_rows, keys, rows)
    return Pieces(keys, rows)


@kernel
def _hash(characters: Ints, kind: int, start: int, stop: int) -> np.uint64:
    """FNV-1a over code points, then a shift-and-multiply round to spread it to the high bits."""
    value = (_FNV_BASIS ^ np.uint64(kind)) * _FNV_PRIME
    for i in range(start, stop):
        value = (value ^ np.uint64(characters[i])) * _FNV_PRIME
    return (value ^ (value >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)


@kernel
def _row(value: np.uint64, n_rows: int) -> np.uint64:
    return ((value >> np.uint64(32)) * np.uint64(n_rows)) >> np.uint64(32)


@kernel
def _hash_all(
    characters: Ints, lengths: Ints, shapes: Ints, n_rows: int, keys: Ints, rows: Ints
) -> None:
    stop = 0
    for word in range(len(lengths)):
        start, length = stop, lengths[word]
        stop += length
        keys[word] = _hash(characters, _WHOLE, start, stop)
        rows[word, 0] = _row(shapes[word], n_rows)
        n_affixes = _LONGEST_PREFIX + _LONGEST_SUFFIX
        for piece in range(min(MAX_PIECES - 1, n_affixes + max(length - 4, 0))):
            if piece < _LONGEST_PREFIX:
                kind, first, last = _PREFIX, start, min(stop, start + piece + 1)
            elif piece < n_affixes:
                kind, first, last = _SUFFIX, max(start, stop - n_affixes + piece), stop
            else:
                first = start + 1 + piece - n_affixes
                kind, last = _INNER, first + 3
            rows[word, piece + 1] = _row(_hash(characters, kind, first, last), n_rows)
