"""The words that the tokenizer met in training, kept as counts under their hashes.

Each uint16 of `counts` holds how often a word was seen, up to `_SURE`, in its lowest two bits. The
other bits are a *check*: more of the word's hash, which tells apart the words that share a slot.

Saved tokenizers depend on every detail here: a change needs a new format.
"""

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from .characters import LINE_BREAK, SPACE
from .glyphs import PADDING, Glyph, Glyphs, is_gap
from .hashing import bucket, mix

_LONGEST_WORD = 7  # in atoms, spaces included
# An atom that was a word this often, and was never split, is surely one word.
_SURE = 3


@kernel
def count_words(glyphs: Glyphs, counts: Ints) -> None:
    """Add the gold words to `counts`. The first word to reach a slot keeps it."""
    for start in range(PADDING, len(glyphs) - PADDING):
        if not _starts_atom(glyphs[start], start):
            continue
        word = np.uint64(0)
        stop = np.int64(start)
        for _ in range(_LONGEST_WORD):
            if glyphs[stop].kind == LINE_BREAK:
                break
            word = mix(word, glyphs[stop].atom_tail)
            stop = np.int64(glyphs[stop].atom_stop)
            if stop == glyphs[start].gold_stop:
                slot = bucket(word, len(counts))
                seen = _times_seen(word, counts[slot])
                if seen > 0 or counts[slot] == 0:
                    counts[slot] = _check(word) + min(seen + 1, _SURE)


@kernel
def doubt_split_words(glyphs: Glyphs, counts: Ints) -> None:
    """Lower the count of each sure word that the gold words split, so that it is sure no longer."""
    for start in range(PADDING, len(glyphs) - PADDING):
        if not _starts_atom(glyphs[start], start):
            continue
        word = mix(np.uint64(0), glyphs[start].atom_tail)
        slot = bucket(word, len(counts))
        if _times_seen(word, counts[slot]) == _SURE:
            for inner in range(start + 1, glyphs[start].atom_stop):
                if glyphs[inner].gold_stop != 0:
                    counts[slot] = _check(word) + _SURE - 1


@kernel
def mark_known_words(glyphs: Glyphs, counts: Ints) -> None:
    """Look up each run of a few atoms, and note the known words on the glyphs around them.

    If "e-mail" is known, then in "e-mail me" the "e" gets a `known_after` of 3 atoms, the glyphs
    of "-mail" a `known_across` of 3, and the "m" of "me" a `known_before` of 3.
    """
    for start in range(PADDING, len(glyphs) - PADDING):
        if not _starts_atom(glyphs[start], start):
            continue
        word = np.uint64(0)
        stop = np.int64(start)
        for length in range(1, _LONGEST_WORD + 1):
            if glyphs[stop].kind == LINE_BREAK:
                break
            word = mix(word, glyphs[stop].atom_tail)
            stop = np.int64(glyphs[stop].atom_stop)
            seen = _times_seen(word, counts[bucket(word, len(counts))])
            # A word's own occurrence does not count, or training would never meet an unknown one.
            if seen == 0 or (seen == 1 and stop == glyphs[start].gold_stop):
                continue
            glyphs[start].known_after = length
            following = glyphs[stop + 1 if glyphs[stop].kind == SPACE else stop]
            following.known_before = max(following.known_before, length)
            if length > 1:
                for inner in range(start + 1, stop):
                    glyphs[inner].known_across = max(glyphs[inner].known_across, length)
            elif seen == _SURE:
                for inner in range(start + 1, stop):
                    glyphs[inner].is_settled = True


@kernel
def _starts_atom(glyph: Glyph, index: int) -> bool:
    """Say whether the glyph at `index` begins an atom other than a gap."""
    return glyph.atom_start == index and not is_gap(glyph)


@kernel
def _check(word: np.uint64) -> np.int64:
    return np.int64((word >> np.uint64(24)) & np.uint64(0x3FFF)) << 2


@kernel
def _times_seen(word: np.uint64, entry: int) -> int:
    """Read a word's count from the entry in its slot, which may be another word's."""
    seen = entry - _check(word)
    return int(seen) if 0 < seen <= _SURE else 0
