"""Compiled look-up for the lemmatizer: of known words, and of edits by a word's ending.

Both are tables from a hash to its candidates, the best first. A *group* is a word's tags, or its
UPOS alone, as a number.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..trees import NONE
from .characters import lower, lower_word
from .hashing import mix

_LONGEST_ENDING = 12
# An entry is a key's high bits over a value. The highest also index a directory.
_VALUE_BITS, _DIRECTORY_SHIFT = np.uint64(24), np.uint64(48)
_VALUE_MASK = np.uint64(2**24 - 1)
_EXACT, _ANY_CASE, _ENDING, _CAPITAL_ENDING = range(4)


class Spellings(NamedTuple):
    codes: Ints  # (2, characters): as written, and in lower case
    bounds: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        text, bounds = "".join(words), np.zeros(len(words) + 1, np.int64)
        np.fromiter(map(len, words), np.int64, len(words)).cumsum(out=bounds[1:])
        lowered = "".join(map(lower_word, words)) if "Σ" in text else lower(text)
        codes = np.frombuffer((text + lowered).encode("utf-32-le"), "<u4")
        return cls(codes.reshape(2, -1), bounds)


class Table(NamedTuple):
    entries: Ints
    directory: Ints

    @classmethod
    def of(cls, entries: Ints, ranks: Ints) -> "Table":
        """Under each key, the lowest rank comes first."""
        order = (entries & ~_VALUE_MASK | ranks.astype(np.uint64)).argsort(kind="stable")
        counts = np.bincount((entries >> _DIRECTORY_SHIFT).astype(np.int64), minlength=2**16)
        return cls(entries[order], np.append(0, counts.cumsum()).astype(np.int32))


class LemmaIndex:
    def __init__(
        self,
        forms: Sequence[str],
        groups: Ints,
        edit_of: Ints,
        affixes: Sequence[str],
        traits: Ints,
    ) -> None:
        """The known `forms` come in order of preference, with (forms, 2) groups and an edit each.

        An edit has two `affixes`, the start and the end that it needs, and two `traits`: whether it
        lowers the case, and how many characters it adds.
        """
        self._edits = *Spellings.of(affixes), traits
        spellings, numbers = Spellings.of(forms), np.arange(len(forms), dtype=np.uint64)
        keys = np.zeros((len(forms), 2, _LONGEST_ENDING + 3), np.uint64)
        _find_keys(*spellings, groups, keys)
        keys &= ~_VALUE_MASK
        # A word in another case is taken for its lower-case form, or else its capitalised one.
        cases = [0 if x == lower(x) else 1 if x == lower_word(x).capitalize() else 2 for x in forms]
        ranks = np.stack([np.zeros(len(forms), np.int64), cases], 1)[:, None].repeat(2, axis=1)
        self._known = Table.of(
            (keys[..., :2] | numbers[:, None, None])[ranks < 2], ranks[ranks < 2]
        )
        # Each word votes for its edit, under each of its endings that holds what the edit removes.
        shortest, sizes = np.diff(self._edits[1])[1::2][edit_of], np.arange(_LONGEST_ENDING + 1)
        votes = (keys[..., 2:] != 0) & (sizes >= shortest[:, None, None])
        ballots = (keys[..., 2:] | edit_of.astype(np.uint64)[:, None, None])[votes]
        entries, counts = np.unique(ballots, return_counts=True)
        self._endings = Table.of(entries, counts.max(initial=0) - counts)

    def look_up(self, words: Sequence[str], groups: Ints) -> tuple[Ints, Ints]:
        """For each word, the known form that it is, or else an edit that fits it; or NONE.

        `groups` is (words, 2, n): several by all of a word's tags, then several by its UPOS.
        """
        found = np.empty((2, len(words)), np.int64)
        _look_up(*Spellings.of(words), groups, *self._known, *self._endings, *self._edits, found)
        return found[0], found[1]


@kernel
def _hash_word(codes: Ints, start: int, stop: int, hashes: Ints) -> int:
    """Hash it as written, in lower case, and by each of its endings, which it counts."""
    exact = folded = np.uint64(0)
    kind = _ENDING
    for i in range(start, stop):
        kind = _CAPITAL_ENDING if codes[0, i] != codes[1, i] else kind
        exact, folded = mix(exact, np.uint64(codes[0, i])), mix(folded, np.uint64(codes[1, i]))
    hashes[0], hashes[1] = mix(exact, np.uint64(_EXACT)), mix(folded, np.uint64(_ANY_CASE))
    hashes[2] = mix(np.uint64(1), np.uint64(kind))
    longest = min(stop - start, _LONGEST_ENDING)
    for size in range(1, longest + 1):
        hashes[2 + size] = mix(hashes[1 + size], np.uint64(codes[1, stop - size]))
    return longest + 1


@kernel
def _find_keys(codes: Ints, bounds: Ints, groups: Ints, keys: Ints) -> None:
    hashes = np.empty(keys.shape[2], np.uint64)
    for word in range(len(groups)):
        for k in range(2 + _hash_word(codes, bounds[word], bounds[word + 1], hashes)):
            for side in range(2):
                keys[word, side, k] = mix(hashes[k], np.uint64(groups[word, side]))


@kernel
def _look_up(
    codes: Ints,
    bounds: Ints,
    groups: Ints,
    known: Ints,
    known_directory: Ints,
    endings: Ints,
    ending_directory: Ints,
    affixes: Ints,
    affix_bounds: Ints,
    traits: Ints,
    found: Ints,
) -> None:
    hashes = np.empty(_LONGEST_ENDING + 3, np.uint64)
    for word in range(len(groups)):
        start, stop = bounds[word], bounds[word + 1]
        n_endings, form, edit = (
            _hash_word(codes, start, stop, hashes),
            np.int64(NONE),
            np.int64(NONE),
        )
        for attempt in range(4):
            for group in range(groups.shape[2]):
                key = mix(hashes[attempt % 2], np.uint64(groups[word, attempt // 2, group]))
                slot = np.int64(key >> _DIRECTORY_SHIFT)
                for i in range(known_directory[slot], known_directory[slot + 1]):
                    if (known[i] ^ key) >> _VALUE_BITS == 0:
                        best = np.int64(known[i] & _VALUE_MASK)
                        form = best if form == NONE else min(form, best)
                        break
            if form != NONE:
                break
        for attempt in range(2 * n_endings if form == NONE else 0):
            side, size = attempt // n_endings, n_endings - 1 - attempt % n_endings
            for group in range(groups.shape[2]):
                key = mix(hashes[2 + size], np.uint64(groups[word, side, group]))
                slot = np.int64(key >> _DIRECTORY_SHIFT)
                for i in range(ending_directory[slot], ending_directory[slot + 1]):
                    if edit == NONE and (endings[i] ^ key) >> _VALUE_BITS == 0:
                        candidate = np.int64(endings[i] & _VALUE_MASK)
                        if _fits(codes, start, stop, affixes, affix_bounds, traits, candidate):
                            edit = candidate
            if edit != NONE:
                break
        found[0, word], found[1, word] = form, edit


@kernel
def _fits(
    codes: Ints, start: int, stop: int, affixes: Ints, bounds: Ints, traits: Ints, edit: np.int64
) -> bool:
    """Whether the word has both of the edit's affixes, and would be left with something."""
    first, middle, last = bounds[2 * edit], bounds[2 * edit + 1], bounds[2 * edit + 2]
    stem = stop - start - (last - first)
    if stem < 0 or stem + traits[edit, 1] == 0:
        return False
    for i in range(first, last):
        if codes[traits[edit, 0], start + i - first + stem * (i >= middle)] != affixes[0, i]:
            return False
    return True
