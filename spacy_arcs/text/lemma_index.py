"""Compiled look-up for the lemmatizer: of known forms, and of the likeliest edit for any other.

An edit is weighed by how often it is used on forms that have the same tags and ending. That weight
is multiplied by how much its result looks like a word, and the highest product wins.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..jit import borrowing_kernel, kernel
from ..trees import NONE
from .hashing import mix
from .lemma_tables import (
    ANY_UPOS,
    BY_TAGS,
    BY_UPOS,
    CAPITALISED,
    LONGEST_ENDING,
    LOWER_CASE,
    LOWERED,
    MORE_CAPITALS,
    NO_GROUP,
    SHAPE_SIZE,
    WRITTEN,
    CodePoints,
    KnownForms,
    KnownWords,
    Votes,
    case_of,
    find,
    group_key,
    hash_letters,
    number_in,
)

NO_CHANGE = 0  # the number of the edit that does nothing
FORM, EDIT, WORD = range(3)  # the columns of what `look_up` returns

# An edit's weight is a sum. The votes of the forms with the same tags add up to 1 at most.
_BACK_OFF = 0.5  # the votes that an ending passes on to shorter ones, for each edit under it
_LEAST_WEIGHT = 0.002  # with less than this left, shorter endings are not asked
_UPOS_WEIGHT = 0.05  # of the votes by UPOS alone, which make up for other tags that are wrong
_FORM_WEIGHT = 0.7  # of the same form, known with this UPOS
_NEXT_FORM = 0.7  # each rarer reading of the form has this share of the weight of the one before
_OTHER_FORM_WEIGHT = 0.5  # of the same form, which the lexicon has with another UPOS
_KEEP_WEIGHT = 0.004  # of changing nothing
# The weight is multiplied by one of these, according to the edit's result.
_TREEBANK_WORD = 200.0
_LEXICON_WORD = 120.0
_HYPHENATED = 20.0  # has a known word after a hyphen
_OTHER_UPOS_WORD = 5.0
_COMPOUND = 2.0  # ends in a known word
_USUAL_SHAPE = 1.0
_ODD_SHAPE = 0.25
# And by these, according to the edit.
_KNOWN_INFLECTION = 4.0  # the form is known to have it, and its tags call for some change
_RARE_EDIT = 0.4  # which only one form has, such as "led" to "lead"
_SHORT_RESULT = 0.05  # as nearly any two letters are some word

_SHORTEST_PART, _LONGEST_PART = 4, 8  # of the known word that ends a compound
_HYPHEN = ord("-")
_MOST_EDITS = 16  # that are weighed for one spelling


class LemmaIndex(NamedTuple):
    forms: KnownForms
    words: KnownWords
    votes: Votes
    affixes: CodePoints  # for each edit: the old start, the new start, the old end and the new end
    is_rare: Bools  # whether each edit is that of one form at most
    name_upos: int  # the group of names if they keep their spelling, or else NONE

    def look_up(self, spellings: Sequence[str], groups: Ints) -> Ints:
        """Find the FORM that each spelling is, or else an EDIT and the WORD that it leads to.

        Each is NONE where there is none, and a spelling with neither a FORM nor an EDIT is its own
        lemma. `groups` is (spellings, levels, n), as a spelling may fit several groups of a level.
        """
        found = np.full((len(spellings), 3), NONE, np.int64)
        _look_up(self, CodePoints.of(spellings), groups, found)
        return found


class _Candidates(NamedTuple):
    """The edits that are being weighed for one spelling. The first unused place holds NONE."""

    edits: Ints
    weights: Floats
    forms: Ints  # the known form that proposed each edit, or NONE


@kernel
def _look_up(index: LemmaIndex, spellings: CodePoints, groups: Ints, found: Ints) -> None:
    candidates = _Candidates(
        np.empty(_MOST_EDITS + 1, np.int64),
        np.empty(_MOST_EDITS, np.float32),
        np.empty(_MOST_EDITS, np.int64),
    )
    result = np.empty((1, spellings.codes.shape[1] + index.affixes.codes.shape[1]), np.uint32)
    _look_up_each(index, spellings, groups, candidates, result, found)


@borrowing_kernel
def _look_up_each(
    index: LemmaIndex,
    spellings: CodePoints,
    groups: Ints,
    candidates: _Candidates,
    result: Ints,
    found: Ints,
) -> None:
    codes, bounds = spellings
    for i in range(len(groups)):
        start, stop = bounds[i], bounds[i + 1]
        upos = groups[i, BY_UPOS, 0]
        is_name = upos == index.name_upos
        found[i, FORM] = _find_form(index.forms, codes, start, stop, groups, i, is_name)
        if found[i, FORM] != NONE:
            continue
        case = case_of(codes, start, stop)
        if not is_name:
            _propose_all(candidates, index, codes, start, stop, groups, i)
            best, word = _choose(candidates, index, codes, start, stop, upos, result)
            found[i, FORM] = candidates.forms[best]
            if candidates.edits[best] != NO_CHANGE or case != LOWER_CASE:
                found[i, EDIT], found[i, WORD] = candidates.edits[best], word
        elif case == MORE_CAPITALS:
            key = hash_letters(codes, LOWERED, start, stop)
            found[i, EDIT], found[i, WORD] = NO_CHANGE, _find_word(index.words, key, upos)


@borrowing_kernel
def _propose_all(
    candidates: _Candidates,
    index: LemmaIndex,
    codes: Ints,
    start: int,
    stop: int,
    groups: Ints,
    i: int,
) -> None:
    """Weigh the edits of one spelling. The first candidate is always to change nothing."""
    candidates.edits[0] = NONE
    _propose(candidates, NO_CHANGE, _KEEP_WEIGHT, NONE)
    _propose_by_form(candidates, index.forms, codes, start, stop, groups[i, BY_UPOS, 0])
    for level in range(2):
        weight = 1.0 if level == BY_TAGS else _UPOS_WEIGHT
        for k in range(groups.shape[2]):
            group = groups[i, level, k]
            if group != NO_GROUP:
                _propose_by_ending(
                    candidates, index.votes, index.affixes, codes, start, stop, group, weight
                )


@borrowing_kernel
def _choose(
    candidates: _Candidates,
    index: LemmaIndex,
    codes: Ints,
    start: int,
    stop: int,
    upos: int,
    result: Ints,
) -> tuple[int, int]:
    """Return the best of the candidates, and the known word that it gives, or NONE."""
    is_inflected = candidates.weights[0] < 0.5
    best, best_word, best_score = 0, NONE, 0.0
    for k in range(_MOST_EDITS):
        edit, score = candidates.edits[k], candidates.weights[k]
        if edit == NONE:
            break
        is_guess = edit != NO_CHANGE and candidates.forms[k] == NONE
        if is_guess and index.is_rare[edit]:
            score *= _RARE_EDIT
        elif not is_guess and edit != NO_CHANGE and is_inflected:
            score *= _KNOWN_INFLECTION
        if score * _TREEBANK_WORD <= best_score:
            continue  # no result could make up for that
        size = _apply(index.affixes, edit, codes, start, stop, result)
        word = _find_word(index.words, hash_letters(result, 0, 0, size), upos)
        if word != NONE:
            score *= _credit_word(index.words, word, upos)
        elif score * _HYPHENATED > best_score:
            score *= _credit_shape(index.words, result, size, upos)
        if is_guess and size <= 2 and word != NONE:
            score *= _SHORT_RESULT
        if score > best_score:
            best, best_word, best_score = k, word, score
    return best, best_word


@borrowing_kernel
def _find_form(
    forms: KnownForms, codes: Ints, start: int, stop: int, groups: Ints, i: int, is_name: bool
) -> int:
    """Find a form with all of these tags: as it is written, or else "polish", or else "Polish"."""
    first, last = find(forms.table, hash_letters(codes, LOWERED, start, stop))
    exact_hash = hash_letters(codes, WRITTEN, start, stop)
    best, best_case = NONE, MORE_CAPITALS
    for place in range(first, last):
        form = number_in(forms.table.entries[place])
        for k in range(groups.shape[2]):
            if forms.groups[form, BY_TAGS] == groups[i, BY_TAGS, k] != NO_GROUP:
                if forms.exact_hashes[form] == exact_hash:
                    return form
                # A name does not lose its capital because someone once left it out.
                if forms.cases[form] < best_case and (
                    forms.cases[form] == CAPITALISED or not is_name
                ):
                    best, best_case = form, forms.cases[form]
    if is_name and best != NONE and case_of(codes, start, stop) == MORE_CAPITALS:
        ends_small = codes[WRITTEN, stop - 1] == codes[LOWERED, stop - 1]
        return NONE if ends_small else best  # "eBay" is no way to write "Ebay" in capitals
    return best


@borrowing_kernel
def _propose(candidates: _Candidates, edit: int, weight: float, form: int) -> None:
    """Add to an edit's weight."""
    for k in range(_MOST_EDITS):
        if candidates.edits[k] == NONE:
            candidates.edits[k], candidates.edits[k + 1] = edit, NONE
            candidates.weights[k], candidates.forms[k] = 0.0, NONE
        if candidates.edits[k] == edit:
            candidates.weights[k] += weight
            if candidates.forms[k] == NONE:
                candidates.forms[k] = form
            return


@borrowing_kernel
def _propose_by_form(
    candidates: _Candidates, forms: KnownForms, codes: Ints, start: int, stop: int, upos: int
) -> None:
    """Propose the edits that this form has with other tags, or in the lexicon."""
    first, last = find(forms.table, hash_letters(codes, LOWERED, start, stop))
    exact_hash = hash_letters(codes, WRITTEN, start, stop)
    case = case_of(codes, start, stop)
    weight = _FORM_WEIGHT
    for place in range(first, last):
        form = number_in(forms.table.entries[place])
        if not _agree(forms.groups[form, BY_UPOS], upos):
            if forms.groups[form, BY_TAGS] == NO_GROUP:
                _propose(candidates, forms.edits[form], _OTHER_FORM_WEIGHT, form)
            continue
        # A form with more capitals, such as "Polish" for "polish", lends its edit but not its case.
        lends_case = forms.exact_hashes[form] == exact_hash or forms.cases[form] < case
        _propose(candidates, forms.edits[form], weight, form if lends_case else NONE)
        weight *= _NEXT_FORM


@borrowing_kernel
def _propose_by_ending(
    candidates: _Candidates,
    votes: Votes,
    affixes: CodePoints,
    codes: Ints,
    start: int,
    stop: int,
    group: int,
    weight: float,
) -> None:
    """Share out a weight among the edits that fit, from the longest known ending to the shortest.

    An ending with few votes, or with votes for many edits, leaves more to the shorter ones.
    """
    for size in range(min(stop - start, LONGEST_ENDING), -1, -1):
        key = group_key(hash_letters(codes, LOWERED, stop - size, stop), group)
        first, last = find(votes.table, key)
        total = passed_on = 0.0
        for place in range(first, last):
            vote = number_in(votes.table.entries[place])
            if _fits(affixes, votes.edits[vote], codes, start, stop):
                total += votes.counts[vote] + _BACK_OFF
                passed_on += _BACK_OFF
        if total == 0:
            continue
        for place in range(first, last):
            vote = number_in(votes.table.entries[place])
            if _fits(affixes, votes.edits[vote], codes, start, stop):
                _propose(candidates, votes.edits[vote], weight * votes.counts[vote] / total, NONE)
        weight *= passed_on / total
        if weight < _LEAST_WEIGHT:
            return


@borrowing_kernel
def _fits(affixes: CodePoints, edit: int, codes: Ints, start: int, stop: int) -> bool:
    """Say whether a spelling with the edit's old end has its old start, and leaves a lemma."""
    bounds = affixes.bounds
    start_size = bounds[4 * edit + 1] - bounds[4 * edit]
    end_size = bounds[4 * edit + 3] - bounds[4 * edit + 2]
    if start_size + end_size > stop - start:
        return False
    if start_size + end_size == stop - start and bounds[4 * edit + 4] == bounds[4 * edit + 3]:
        return False
    for i in range(start_size):
        if codes[LOWERED, start + i] != affixes.codes[LOWERED, bounds[4 * edit] + i]:
            return False
    return True


@borrowing_kernel
def _apply(affixes: CodePoints, edit: int, codes: Ints, start: int, stop: int, result: Ints) -> int:
    """Write the edited spelling to the one row of `result`, and return its size."""
    bounds = affixes.bounds
    old_start, new_start = bounds[4 * edit], bounds[4 * edit + 1]
    old_end, new_end, end = bounds[4 * edit + 2], bounds[4 * edit + 3], bounds[4 * edit + 4]
    size = 0
    for i in range(new_start, old_end):
        result[0, size] = affixes.codes[LOWERED, i]
        size += 1
    for i in range(start + new_start - old_start, stop - (new_end - old_end)):
        result[0, size] = codes[LOWERED, i]
        size += 1
    for i in range(new_end, end):
        result[0, size] = affixes.codes[LOWERED, i]
        size += 1
    return size


@borrowing_kernel
def _credit_word(words: KnownWords, word: int, upos: int) -> float:
    if not _agree(words.upos[word], upos):
        return _OTHER_UPOS_WORD
    return _TREEBANK_WORD if word < words.n_from_treebank else _LEXICON_WORD


@borrowing_kernel
def _credit_shape(words: KnownWords, result: Ints, size: int, upos: int) -> float:
    """Say how much a result that is no known word looks like one of this UPOS."""
    for hyphen in range(size - 3, 0, -1):
        if result[0, hyphen] == _HYPHEN:
            part = _find_word(words, hash_letters(result, 0, hyphen + 1, size), upos)
            if part != NONE and _agree(words.upos[part], upos):
                return _HYPHENATED
            break
    shape = hash_letters(result, 0, max(0, size - SHAPE_SIZE), size)
    first, last = find(words.shapes, group_key(shape, upos))
    if first == last:
        first, last = find(words.shapes, group_key(shape, ANY_UPOS))
    if first == last:
        return _ODD_SHAPE
    ending = hash_letters(result, 0, max(0, size - _SHORTEST_PART + 1), size)
    for part_size in range(_SHORTEST_PART, min(size - 2, _LONGEST_PART) + 1):
        ending = mix(ending, np.uint64(result[0, size - part_size]))
        part = _find_word(words, ending, upos)
        if part != NONE and _agree(words.upos[part], upos):
            return _COMPOUND
    return _USUAL_SHAPE


@borrowing_kernel
def _find_word(words: KnownWords, key: np.uint64, upos: int) -> int:
    """Find a word with this UPOS, or else with any other."""
    first, last = find(words.table, key)
    for place in range(first, last):
        word = number_in(words.table.entries[place])
        if _agree(words.upos[word], upos):
            return word
    return number_in(words.table.entries[first]) if first < last else NONE


@borrowing_kernel
def _agree(upos: int, other: int) -> bool:
    return upos == other or upos == ANY_UPOS or other == ANY_UPOS
