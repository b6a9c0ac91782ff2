"""Hashes of a word's spelling: the whole, its shape, its affixes and its inner trigrams.

Saved models depend on every detail here: a change needs a new model format.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..unicode import normalize
from .characters import MARK, PUNCTUATION, read_characters
from .hashing import bucket, mix

MAX_PIECES = 24
NO_PIECE = -1

_LONGEST_PREFIX, _LONGEST_SUFFIX = 4, 5
_LONGEST_SHAPE = 32
_WHOLE, _SHAPE, _PREFIX, _SUFFIX, _INNER = range(1, 6)


class Pieces(NamedTuple):
    keys: Ints  # (types,) uint64: a hash of the whole word, whatever its case
    rows: Ints  # (types, MAX_PIECES) int32: rows of the piece table, padded with NO_PIECE


def hash_pieces(forms: Sequence[str], n_rows: int) -> Pieces:
    """Hash each word as a whole, and choose one of `n_rows` rows for each of its pieces.

    The pieces of "parsing" are its shape; the prefixes "p" to "pars"; the suffixes "rsing" to
    "g"; and the trigrams "ars", "rsi" and "sin". Letters are decomposed first, so that accents and
    the parts of Korean syllables count.
    """
    spellings = [form if form.isascii() else normalize("NFKD", form) for form in forms]
    lengths = np.fromiter(map(len, spellings), np.int64, len(forms))
    keys = np.empty(len(forms), np.uint64)
    rows = np.full((len(forms), MAX_PIECES), NO_PIECE, np.int32)
    characters = read_characters("".join(spellings))
    _hash_all(characters.kinds, characters.keys, lengths, n_rows, keys, rows)
    return Pieces(keys, rows)


@kernel
def _hash(characters: Ints, role: np.uint64, start: int, stop: int) -> np.uint64:
    value = role << np.uint64(56)
    for i in range(start, stop):
        value = mix(value, np.uint64(characters[i]))
    return value


@kernel
def _hash_shape(kinds: Ints, characters: Ints, start: int, stop: int) -> np.uint64:
    """Hash letters and digits by kind and punctuation as it is, with runs cut to two."""
    value = np.uint64(_SHAPE) << np.uint64(56)
    last = before_last = np.uint64(0)
    for i in range(start, min(stop, start + _LONGEST_SHAPE)):
        sign = np.uint64(characters[i] if kinds[i] == PUNCTUATION else kinds[i])
        if kinds[i] != MARK and not sign == last == before_last:
            value = mix(value, sign)
            last, before_last = sign, last
    return value


@kernel
def _hash_all(
    kinds: Ints, characters: Ints, lengths: Ints, n_rows: int, keys: Ints, rows: Ints
) -> None:
    stop = 0
    for word in range(len(lengths)):
        start = stop
        stop += lengths[word]
        keys[word] = _hash(characters, np.uint64(_WHOLE), start, stop)
        rows[word, 0] = bucket(_hash_shape(kinds, characters, start, stop), n_rows)
        n_affixes = _LONGEST_PREFIX + _LONGEST_SUFFIX
        n_trigrams = max(lengths[word] - 4, 0)  # none holds the first or the last letter
        for piece in range(min(MAX_PIECES - 1, n_affixes + n_trigrams)):
            if piece < _LONGEST_PREFIX:
                role = _PREFIX
                first, last = start, min(stop, start + piece + 1)
            elif piece < n_affixes:
                role = _SUFFIX
                first, last = max(start, stop - n_affixes + piece), stop
            else:
                role = _INNER
                first = start + 1 + piece - n_affixes
                last = first + 3
            rows[word, piece + 1] = bucket(_hash(characters, np.uint64(role), first, last), n_rows)
