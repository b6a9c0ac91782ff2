"""What the tokenizer sees around each place where a token might begin.

Text is read as *units*: a character with its combining marks, or a run of whitespace. Units form
*atoms*: a run of letters or of digits, or else a single unit. Saved tokenizers depend on every
detail here: a change needs a new format.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from .characters import (
    CASELESS,
    DIGIT,
    KATAKANA,
    LINE_BREAK,
    MARK,
    PUNCTUATION,
    SPACE,
    UPPER,
    read_characters,
)
from .hashing import bucket, mix

N_FEATURES = 32

# Blank units at either end, so that no feature needs a bounds check.
PADDING = 4

# The columns of `Units.table`. Hashes run over an atom or a chunk (the text between spaces), from
# its start up to the unit, or from the unit to its end.
KEY, SIGN, ATOM_HEAD, ATOM_TAIL, CHUNK_HEAD, CHUNK_TAIL, SHAPE_HEAD, SHAPE_TAIL = range(8)
# The columns of `Units.places`. The KNOWN ones are lengths, in atoms, of known words: the longest
# that ends before the unit, that starts at it, and that runs across its start. SETTLED marks the
# inside of an atom that training saw thrice as a word, and never split.
OFFSET, KIND, ATOM_START, ATOM_STOP, KNOWN_BEFORE, KNOWN_AFTER, KNOWN_ACROSS, SETTLED = range(8)

# What `match_known_words` is to do.
MATCH, COUNT, UNSETTLE = range(3)

_LONGEST_KNOWN_WORD = 7  # in atoms, spaces included


class Units(NamedTuple):
    table: Ints  # (units, 8) uint64
    places: Ints  # (units, 8) int32. A blank line has the kind LINE_BREAK; other gaps have SPACE.


def read_units(text: str) -> Units:
    size = len(text) + 2 * PADDING
    table, places = np.zeros((size, 8), np.uint64), np.zeros((size, 8), np.int32)
    # A carriage return before a line feed is no line break of its own.
    count = _fill(
        *read_characters(text.replace("\r\n", " \n").replace("\u2029", "\n")), table, places
    )
    return Units(table[:count], places[:count])


@kernel
def _fill(kinds: Ints, keys: Ints, table: Ints, places: Ints) -> int:
    count, line_breaks = PADDING, 2
    for unit in range(PADDING):
        places[unit, KIND] = LINE_BREAK
    for offset in range(len(kinds) + 1):
        kind = np.int64(kinds[offset]) if offset < len(kinds) else SPACE
        after_gap = places[count - 1, KIND] <= LINE_BREAK
        if kind == MARK and not after_gap:
            table[count - 1, KEY] = (table[count - 1, KEY] + keys[offset]) & np.uint64(0xFFFFFFFF)
            continue
        if kind > LINE_BREAK or not after_gap:
            places[count, OFFSET], places[count, KIND] = offset, kind
            table[count, KEY] = keys[offset] if kind > LINE_BREAK else 0
            count, line_breaks = count + 1, 0
        if kind <= LINE_BREAK:
            line_breaks += 2 if offset == len(kinds) else kind == LINE_BREAK
            places[count - 1, KIND] = LINE_BREAK if line_breaks > 1 else SPACE
    for unit in range(count, count + PADDING - 1):
        places[unit, OFFSET], places[unit, KIND] = len(kinds), LINE_BREAK
    count += PADDING - 1
    for unit in range(count):
        kind = places[unit, KIND]
        if kind <= LINE_BREAK:
            table[unit, KEY] = kind
        table[unit, SIGN] = table[unit, KEY] if kind == PUNCTUATION else np.uint64(kind)
    for backwards in range(2):
        _hash_runs(table, places, count, backwards)
    return count


@kernel
def _hash_runs(table: Ints, places: Ints, count: int, backwards: int) -> None:
    atom = chunk = shape = last_sign = np.uint64(0)
    edge = last_run = 0
    for step in range(count):
        unit = count - 1 - step if backwards else step
        kind, key, sign = places[unit, KIND], table[unit, KEY], table[unit, SIGN]
        run = (
            UPPER if UPPER <= kind <= CASELESS else kind if kind == DIGIT or kind == KATAKANA else 0
        )
        if run == 0 or run != last_run:
            atom, edge = np.uint64(0), unit + backwards
        # Numbers count by their length alone.
        key = sign if kind == DIGIT else key
        atom, chunk = mix(atom, key), mix(chunk, key)
        if sign != last_sign:
            shape = mix(shape, sign)
        if kind <= LINE_BREAK:
            chunk = shape = np.uint64(0)
        table[unit, ATOM_HEAD + backwards], places[unit, ATOM_START + backwards] = atom, edge
        table[unit, CHUNK_HEAD + backwards], table[unit, SHAPE_HEAD + backwards] = chunk, shape
        last_run, last_sign = run, sign


@kernel
def match_known_words(table: Ints, places: Ints, counts: Ints, gold_stops: Ints, task: int) -> None:
    """Fill in the KNOWN columns from `counts`, a table by hash; or else learn that table.

    `gold_stops[unit]` is where the gold token that starts there stops, or 0. A word does not count
    as known by its own occurrence, or training would never meet an unknown one.
    """
    for start in range(PADDING, len(places) - PADDING):
        if places[start, ATOM_START] != start or places[start, KIND] <= LINE_BREAK:
            continue
        stop, value = np.int64(start), np.uint64(0)
        for length in range(1, _LONGEST_KNOWN_WORD + 1):
            if places[stop, KIND] == LINE_BREAK:
                break
            value = mix(value, table[stop, ATOM_TAIL])
            stop = np.int64(places[stop, ATOM_STOP])
            slot, is_gold = bucket(value, len(counts)), gold_stops[start] == stop
            # A slot holds a count of up to 3, under more of the hash to tell words apart.
            check = np.int64((value >> np.uint64(24)) & np.uint64(0x3FFF)) << 2
            count = counts[slot] - check if 0 < counts[slot] - check < 4 else 0
            if task == COUNT:
                if is_gold and (count or not counts[slot]):
                    counts[slot] = check + min(count + 1, 3)
            elif task == UNSETTLE:
                for unit in range(start + 1, stop if count == 3 and length == 1 else 0):
                    counts[slot] = check + 2 if gold_stops[unit] else counts[slot]
            elif count > is_gold:
                for unit in range(start + 1, stop if count == 3 and length == 1 else 0):
                    places[unit, SETTLED] = True
                places[start, KNOWN_AFTER] = length
                following = stop + (places[stop, KIND] == SPACE)
                places[following, KNOWN_BEFORE] = max(places[following, KNOWN_BEFORE], length)
                for unit in range(start + 1, stop if length > 1 else 0):
                    places[unit, KNOWN_ACROSS] = max(places[unit, KNOWN_ACROSS], length)


@kernel
def find_features(table: Ints, places: Ints, i: int, features: Ints) -> None:
    """Set `features` to hashes that describe the place just before unit `i`."""
    a, b, c = table[i - 3, KEY], table[i - 2, KEY], table[i - 1, KEY]
    d, e, f = table[i, KEY], table[i + 1, KEY], table[i + 2, KEY]
    bc, cd, de = mix(mix(b, b), c), mix(mix(c, c), d), mix(mix(d, d), e)
    signs = mix(mix(np.uint64(0), table[i - 1, SIGN]), table[i, SIGN])
    wide_signs = mix(mix(signs, table[i - 2, SIGN]), table[i + 1, SIGN])

    # The atoms, or parts of an atom, on either side, and those beyond them.
    before = i - 1 - (places[i - 1, KIND] == SPACE)
    far_before = places[before, ATOM_START] - 1
    far_before -= places[far_before, KIND] == SPACE
    far_after = np.int64(places[i, ATOM_STOP])
    far_after += places[far_after, KIND] == SPACE
    left, right = table[before, ATOM_HEAD], table[i, ATOM_TAIL]
    far_left = mix(table[far_before, ATOM_HEAD], table[far_before + 1, SIGN])
    far_right = mix(table[far_after, ATOM_TAIL], table[far_after - 1, SIGN])
    both = mix(left, right)
    cases = mix(mix(np.uint64(0), table[places[before, ATOM_START], SIGN]), table[i, SIGN])
    cases = mix(mix(cases, table[far_after - 1, SIGN]), table[far_after, SIGN])

    chunk_left, chunk_right = table[before, CHUNK_HEAD], table[i, CHUNK_TAIL]
    shape_left, shape_right = table[before, SHAPE_HEAD], table[i, SHAPE_TAIL]
    across = np.uint64(places[i, KNOWN_ACROSS])
    known = np.uint64(places[i, KNOWN_BEFORE] << 8 | places[i, KNOWN_AFTER] << 4) | across
    values = (
        signs,
        wide_signs,
        mix(mix(wide_signs, table[i - 3, SIGN]), table[i + 2, SIGN]),
        c,
        d,
        bc,
        cd,
        de,
        mix(bc, a),
        mix(bc, d),
        mix(cd, e),
        mix(de, f),
        mix(bc, de),
        left,
        right,
        both,
        mix(left, d),
        mix(right, c),
        mix(left, far_left),
        mix(right, far_right),
        mix(both, far_left),
        mix(both, far_right),
        cases,
        mix(cases, left),
        mix(chunk_left, d),
        mix(chunk_right, c),
        mix(chunk_left, chunk_right),
        mix(shape_left, shape_right),
        mix(shape_left, d),
        across,
        known,
        mix(cases, known),
    )
    # Every feature also says whether there is a space here, and whether the place is in an atom.
    context = np.uint64((before < i - 1) + 2 * (places[i, ATOM_START] < i))
    for k in range(N_FEATURES):
        features[k] = mix((np.uint64(k + 1) << np.uint64(58) | context << np.uint64(54)), values[k])
