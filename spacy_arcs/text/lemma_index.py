"""Compiled look-up for the lemmatizer: of known words, and of edits by a word's ending.

Both map a hash to its candidates, the best first. A *group* is a number that stands for a word's
tags. There are two *levels* of group: by all of the tags, and then by the UPOS alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, bounds_from_sizes
from ..jit import kernel
from ..trees import NONE
from .characters import lower, lower_word
from .hashing import mix

_N_LEVELS = 2
_LONGEST_ENDING = 12
# A word's hashes lie in this order: as written, in lower case, and then by its endings, from the
# empty one up. The endings of a word that has a capital are hashed apart from the others.
_EXACT, _ANY_CASE, _ENDING = range(3)
_CAPITAL_ENDING = 3
_N_HASHES = _ENDING + _LONGEST_ENDING + 1

_VALUE_BITS, _DIRECTORY_SHIFT = np.uint64(24), np.uint64(48)
_VALUE_MASK = np.uint64(2**24 - 1)
_WRITTEN, _LOWERED = range(2)
# An edit's traits are the row of `Spellings.codes` that it reads, and how many characters it adds.
_CASE, _ADDED = range(2)


class Spellings(NamedTuple):
    """Strings laid end to end, as code points."""

    codes: Ints  # (2, characters): as written, and in lower case
    bounds: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        text = "".join(words)
        bounds = np.zeros(len(words) + 1, np.int64)
        np.fromiter(map(len, words), np.int64, len(words)).cumsum(out=bounds[1:])
        lowered = "".join(map(lower_word, words)) if "Σ" in text else lower(text)
        codes = np.frombuffer((text + lowered).encode("utf-32-le"), "<u4")
        return cls(codes.reshape(2, -1), bounds)


class Candidates(NamedTuple):
    """A map from keys to values, in which a key may have several."""

    entries: Ints  # each has a key's high bits, with a value in place of the low ones
    directory: Ints  # the bounds of the entries that share their highest 16 bits

    @classmethod
    def of(cls, entries: Ints, ranks: Ints) -> "Candidates":
        """Sort the entries by key, and under each key put the lowest rank first."""
        order = (entries & ~_VALUE_MASK | ranks.astype(np.uint64)).argsort(kind="stable")
        counts = np.bincount((entries >> _DIRECTORY_SHIFT).astype(np.int64), minlength=2**16)
        return cls(entries[order], bounds_from_sizes(counts).astype(np.int32))


class LemmaIndex:
    def __init__(
        self,
        forms: Sequence[str],
        groups: Ints,
        edit_of: Ints,
        affixes: Sequence[str],
        traits: Ints,
    ) -> None:
        """Index the known `forms`, which come in order of preference, with their groups and edits.

        An edit has two `affixes`, the start and the end that it needs, and two `traits`: whether it
        lowers the case, and how many characters it adds.
        """
        self._affixes = Spellings.of(affixes)
        self._traits = traits
        spellings = Spellings.of(forms)
        keys = np.zeros((len(forms), _N_LEVELS, _N_HASHES), np.uint64)
        _find_keys(spellings.codes, spellings.bounds, groups, keys)
        keys &= ~_VALUE_MASK
        self._known = _index_forms(forms, keys[..., :_ENDING])
        removed = np.diff(self._affixes.bounds)[1::2]  # from the end of a word, by each edit
        self._endings = _index_endings(keys[..., _ENDING:], edit_of, removed[edit_of])

    def look_up(self, words: Sequence[str], groups: Ints) -> tuple[Ints, Ints]:
        """Return the known form that each word is, and an edit for each word that is none.

        Both are NONE where there is none. `groups` is (words, levels, n), as a word may fit
        several groups of a level.
        """
        spellings = Spellings.of(words)
        forms = np.empty(len(words), np.int64)
        edits = np.empty(len(words), np.int64)
        _look_up(
            spellings.codes,
            spellings.bounds,
            groups,
            self._known.entries,
            self._known.directory,
            self._endings.entries,
            self._endings.directory,
            self._affixes.codes,
            self._affixes.bounds,
            self._traits,
            forms,
            edits,
        )
        return forms, edits


def _index_forms(forms: Sequence[str], keys: Ints) -> Candidates:
    """File each form under its spelling, and also under its lower case if it has a usual case."""
    ranks = np.zeros(keys.shape, np.int64)
    ranks[:, :, _ANY_CASE] = np.array([_rank_case(form) for form in forms])[:, None]
    entries = keys | np.arange(len(forms), dtype=np.uint64)[:, None, None]
    is_filed = ranks != NONE
    return Candidates.of(entries[is_filed], ranks[is_filed])


def _rank_case(form: str) -> int:
    """Rank a form as a match for words in other cases: "polish", then "Polish", never "POLISH"."""
    if form == lower(form):
        return 0
    return 1 if form == lower_word(form).capitalize() else NONE


def _index_endings(keys: Ints, edit_of: Ints, removed: Ints) -> Candidates:
    """Let each form vote for its edit, under each ending that holds what the edit removes.

    The edit of "tries" removes "ies", so it gets a vote under "ies", "ries" and "tries".
    """
    sizes = np.arange(_LONGEST_ENDING + 1)
    has_vote = (keys != 0) & (sizes >= removed[:, None, None])
    ballots = (keys | edit_of.astype(np.uint64)[:, None, None])[has_vote]
    entries, votes = np.unique(ballots, return_counts=True)
    return Candidates.of(entries, votes.max(initial=0) - votes)


@kernel
def _hash_word(codes: Ints, start: int, stop: int, hashes: Ints) -> int:
    """Fill in a word's hashes, and return the size of the longest ending among them."""
    exact = folded = np.uint64(0)
    ending_kind = _ENDING
    for i in range(start, stop):
        if codes[_WRITTEN, i] != codes[_LOWERED, i]:
            ending_kind = _CAPITAL_ENDING
        exact = mix(exact, np.uint64(codes[_WRITTEN, i]))
        folded = mix(folded, np.uint64(codes[_LOWERED, i]))
    hashes[_EXACT] = mix(exact, np.uint64(_EXACT))
    hashes[_ANY_CASE] = mix(folded, np.uint64(_ANY_CASE))
    hashes[_ENDING] = mix(np.uint64(1), np.uint64(ending_kind))
    longest = min(stop - start, _LONGEST_ENDING)
    for size in range(1, longest + 1):
        shorter = hashes[_ENDING + size - 1]
        hashes[_ENDING + size] = mix(shorter, np.uint64(codes[_LOWERED, stop - size]))
    return longest


@kernel
def _find_keys(codes: Ints, bounds: Ints, groups: Ints, keys: Ints) -> None:
    """Mix each of a word's hashes with its group at each level."""
    hashes = np.empty(_N_HASHES, np.uint64)
    for word in range(len(groups)):
        longest = _hash_word(codes, bounds[word], bounds[word + 1], hashes)
        for k in range(_ENDING + longest + 1):
            for level in range(_N_LEVELS):
                keys[word, level, k] = mix(hashes[k], np.uint64(groups[word, level]))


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
    forms: Ints,
    edits: Ints,
) -> None:
    hashes = np.empty(_N_HASHES, np.uint64)
    for word in range(len(groups)):
        start, stop = bounds[word], bounds[word + 1]
        longest = _hash_word(codes, start, stop, hashes)
        forms[word] = _find_form(hashes, groups, word, known, known_directory)
        edits[word] = NONE
        if forms[word] == NONE:
            edits[word] = _find_edit(
                codes[:, start:stop],
                hashes[_ENDING : _ENDING + longest + 1],
                groups[word],
                endings,
                ending_directory,
                affixes,
                affix_bounds,
                traits,
            )


@kernel
def _find_form(hashes: Ints, groups: Ints, word: int, entries: Ints, directory: Ints) -> np.int64:
    """Find the best known form. Agreeing in all tags counts for more than agreeing in case."""
    best = np.int64(NONE)
    for level in range(_N_LEVELS):
        for case in range(_EXACT, _ANY_CASE + 1):
            for k in range(groups.shape[2]):
                key = mix(hashes[case], np.uint64(groups[word, level, k]))
                slot = np.int64(key >> _DIRECTORY_SHIFT)
                for i in range(directory[slot], directory[slot + 1]):
                    if _has_key(entries[i], key):
                        form = np.int64(entries[i] & _VALUE_MASK)
                        best = form if best == NONE else min(best, form)
                        break
            if best != NONE:
                return best
    return best


@kernel
def _find_edit(
    word: Ints,
    ending_hashes: Ints,
    groups: Ints,
    entries: Ints,
    directory: Ints,
    affixes: Ints,
    affix_bounds: Ints,
    traits: Ints,
) -> np.int64:
    """Find the commonest edit that fits the word, under the longest of its endings that has one."""
    for level in range(_N_LEVELS):
        for size in range(len(ending_hashes) - 1, -1, -1):
            for k in range(groups.shape[1]):
                key = mix(ending_hashes[size], np.uint64(groups[level, k]))
                slot = np.int64(key >> _DIRECTORY_SHIFT)
                for i in range(directory[slot], directory[slot + 1]):
                    edit = np.int64(entries[i] & _VALUE_MASK)
                    if _has_key(entries[i], key) and _fits(
                        word, edit, affixes, affix_bounds, traits
                    ):
                        return edit
    return np.int64(NONE)


@kernel
def _has_key(entry: np.uint64, key: np.uint64) -> bool:
    return entry >> _VALUE_BITS == key >> _VALUE_BITS


@kernel
def _fits(word: Ints, edit: np.int64, affixes: Ints, bounds: Ints, traits: Ints) -> bool:
    """Say whether the word has both of the edit's affixes, and would be left with something."""
    first, middle, last = bounds[2 * edit], bounds[2 * edit + 1], bounds[2 * edit + 2]
    stem_size = word.shape[1] - (last - first)
    if stem_size < 0 or stem_size + traits[edit, _ADDED] == 0:
        return False
    for i in range(first, last):
        # The stem lies between the two affixes.
        in_word = i - first if i < middle else i - first + stem_size
        if word[traits[edit, _CASE], in_word] != affixes[_WRITTEN, i]:
            return False
    return True
