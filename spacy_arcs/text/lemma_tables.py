"""The lemmatizer's knowledge, as hash tables that compiled code can read.

A *form* is a spelling whose lemma is known, and a *word* is a spelling that is known to be a lemma.
A *group* is a number that stands for a set of tags. There are two *levels* of group: by all of the
tags, and by the UPOS alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, bounds_from_sizes
from ..jit import borrowing_kernel, kernel
from ..treebank.table import text_bounds
from .characters import lower
from .hashing import distinct, mix

NO_GROUP, ANY_UPOS = 0, 1  # the groups of tags that are unknown, and of a blank UPOS
BY_TAGS, BY_UPOS = range(2)
WRITTEN, LOWERED = range(2)
LOWER_CASE, CAPITALISED, MORE_CAPITALS = range(3)  # "polish", "Polish", and "POLISH" or "mRNA"
LONGEST_ENDING = 7
SHAPE_SIZE = 3  # this many last letters are the shape of a word

_DIRECTORY_SHIFT = np.uint64(48)
_VALUE_MASK = np.uint64(2**24 - 1)


class CodePoints(NamedTuple):
    """Strings laid end to end, as code points."""

    codes: Ints  # (2, characters): as written, and in lower case
    bounds: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "CodePoints":
        text = "".join(strings).replace("ς", "σ")  # both lower the same capital
        codes = np.frombuffer((text + lower(text)).encode("utf-32-le"), "<u4")
        return cls(codes.reshape(2, -1), text_bounds(strings))


class HashTable(NamedTuple):
    """A map from hashes to numbers, in which a hash may have several, the lowest first."""

    entries: Ints  # each has a hash's high bits, with a number in place of the low ones
    directory: Ints  # the bounds of the entries that share their highest 16 bits

    @classmethod
    def of(cls, hashes: Ints) -> "HashTable":
        """Map each hash to its place among `hashes`."""
        entries = np.sort(hashes & ~_VALUE_MASK | np.arange(len(hashes), dtype=np.uint64))
        counts = np.bincount((entries >> _DIRECTORY_SHIFT).astype(np.int64), minlength=2**16)
        return cls(entries, bounds_from_sizes(counts).astype(np.int32))


class KnownForms(NamedTuple):
    table: HashTable  # by spelling in lower case
    exact_hashes: Ints
    cases: Ints
    groups: Ints  # (forms, levels)
    edits: Ints

    @classmethod
    def of(cls, forms: CodePoints, groups: Ints, edits: Ints) -> "KnownForms":
        """Index forms that come in order of preference."""
        hashes, exact_hashes, cases = _describe_forms(forms.codes, forms.bounds)
        return cls(HashTable.of(hashes), exact_hashes, cases, groups, edits)


class KnownWords(NamedTuple):
    table: HashTable  # by spelling in lower case
    upos: Ints
    n_from_treebank: int  # these come first
    shapes: HashTable  # by shape and UPOS

    @classmethod
    def of(cls, words: CodePoints, upos: Ints, n_from_treebank: int) -> "KnownWords":
        """Index words that come in order of preference."""
        hashes, shapes = _describe_words(words.codes, words.bounds, upos)
        return cls(
            HashTable.of(hashes), upos, n_from_treebank, HashTable.of(shapes[distinct(shapes)[0]])
        )


class Votes(NamedTuple):
    """How many forms have each edit, under each group and ending."""

    table: HashTable  # the commonest edit first
    edits: Ints
    counts: Ints

    @classmethod
    def of(cls, forms: CodePoints, groups: Ints, edits: Ints, removed: Ints) -> "Votes":
        """Let each form vote under each ending that holds the letters `removed` by its edit.

        The edit of "tries" removes "ies", so it gets a vote under "ies", "ries" and "tries".
        Forms that share a longer ending have one vote between them, as in Kneser-Ney smoothing.
        So "stopped", "dropped" and "tapped" say little about "wiped".
        """
        keys, voted, is_longest = _list_ballots(forms.codes, forms.bounds, groups, edits, removed)
        firsts, numbers = distinct(keys ^ voted.astype(np.uint64))
        # A form's ballots lie in a row, from the longest ending down.
        is_counted = np.append(is_longest, 1).astype(bool)
        is_counted[firsts + 1] = True
        counts = np.bincount(numbers[is_counted[:-1]], minlength=len(firsts))
        order = (~counts.clip(max=2**16 - 1).astype(np.uint16)).argsort(kind="stable")
        return cls(HashTable.of(keys[firsts[order]]), voted[firsts[order]], counts[order])


@borrowing_kernel
def find(table: HashTable, key: np.uint64) -> tuple[int, int]:
    """Return the bounds of a hash's entries."""
    slot = np.int64(key >> _DIRECTORY_SHIFT)
    start, end = np.int64(table.directory[slot]), np.int64(table.directory[slot + 1])
    while start < end and table.entries[start] < key & ~_VALUE_MASK:
        start += 1
    stop = start
    while stop < end and table.entries[stop] <= key | _VALUE_MASK:
        stop += 1
    return start, stop  # type: ignore[return-value]


@borrowing_kernel
def number_in(entry: np.uint64) -> int:
    return np.int64(entry & _VALUE_MASK)  # type: ignore[return-value]


@borrowing_kernel
def hash_letters(codes: Ints, case: int, start: int, stop: int) -> np.uint64:
    """Hash a spelling backwards, so that the hashes of its endings are met on the way."""
    state = np.uint64(0)
    for i in range(stop - 1, start - 1, -1):
        state = mix(state, np.uint64(codes[case, i]))
    return state


@borrowing_kernel
def group_key(state: np.uint64, group: int) -> np.uint64:
    """Join a group to a hash. The group is put beyond all code points, so it is no letter."""
    return mix(state, np.uint64(0x110000 + group))


@borrowing_kernel
def case_of(codes: Ints, start: int, stop: int) -> int:
    for i in range(stop - 1, start - 1, -1):
        if codes[WRITTEN, i] != codes[LOWERED, i]:
            return CAPITALISED if i == start else MORE_CAPITALS
    return LOWER_CASE


@kernel
def _describe_forms(codes: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    exact_hashes = np.empty(len(hashes), np.uint64)
    cases = np.empty(len(hashes), np.int8)
    for i in range(len(hashes)):
        hashes[i] = hash_letters(codes, LOWERED, bounds[i], bounds[i + 1])
        exact_hashes[i] = hash_letters(codes, WRITTEN, bounds[i], bounds[i + 1])
        cases[i] = case_of(codes, bounds[i], bounds[i + 1])
    return hashes, exact_hashes, cases


@kernel
def _describe_words(codes: Ints, bounds: Ints, upos: Ints) -> tuple[Ints, Ints]:
    hashes = np.empty(len(upos), np.uint64)
    shapes = np.empty(len(upos), np.uint64)
    for i in range(len(upos)):
        start, stop = bounds[i], bounds[i + 1]
        hashes[i] = hash_letters(codes, LOWERED, start, stop)
        shape = hash_letters(codes, LOWERED, max(start, stop - SHAPE_SIZE), stop)
        shapes[i] = group_key(shape, upos[i])
    return hashes, shapes


@kernel
def _list_ballots(
    codes: Ints, bounds: Ints, groups: Ints, edits: Ints, removed: Ints
) -> tuple[Ints, Ints, Ints]:
    """List a key and an edit for each level and ending of each form, and flag the longest."""
    keys = np.empty(groups.size * (LONGEST_ENDING + 1), np.uint64)
    voted = np.empty(len(keys), np.int32)
    is_longest = np.empty(len(keys), np.int8)
    count = 0
    for form in range(len(groups)):
        stop = bounds[form + 1]
        longest = min(stop - bounds[form], LONGEST_ENDING)
        for level in range(2):
            if groups[form, level] == NO_GROUP:
                continue
            for size in range(longest, removed[edits[form]] - 1, -1):
                ending = hash_letters(codes, LOWERED, stop - size, stop)
                keys[count] = group_key(ending, groups[form, level])
                voted[count] = edits[form]
                is_longest[count] = size == longest
                count += 1
    return keys[:count], voted[:count], is_longest[:count]
