"""Text as the tokenizer reads it.

A *glyph* is a character with its combining marks, or else a *gap*: a whole run of whitespace. An
*atom* is a run of letters or of digits, or else a single glyph. A *chunk* is the text between two
gaps. So "10km, ok" has the chunks "10km," and "ok", and the atoms "10", "km", ",", " " and "ok".

Saved tokenizers depend on every detail here: a change needs a new format.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..jit import kernel
from .characters import (
    CASELESS,
    DIGIT,
    KATAKANA,
    LINE_BREAK,
    LOWER,
    MARK,
    PUNCTUATION,
    SPACE,
    UPPER,
    read_characters,
)
from .hashing import mix

# So many blank glyphs lie at either end, so that no feature needs a bounds check.
PADDING = 4

_FIELDS = np.dtype(
    [
        ("key", np.uint64),  # the character, whatever its case
        ("sign", np.uint64),  # the key of a punctuation mark, and the kind of any other glyph
        # A head is a hash from the start of the atom or chunk through this glyph, and a tail is
        # one from the end back through it. A shape is a chunk's signs, without repeats.
        ("atom_head", np.uint64),
        ("atom_tail", np.uint64),
        ("chunk_head", np.uint64),
        ("chunk_tail", np.uint64),
        ("shape_head", np.uint64),
        ("shape_tail", np.uint64),
        ("offset", np.int32),  # in the text
        ("kind", np.int32),  # a gap that holds a blank line is a LINE_BREAK, and any other a SPACE
        ("atom_start", np.int32),
        ("atom_stop", np.int32),
        # In training, this is where the gold word that starts here stops. Otherwise it is 0.
        ("gold_stop", np.int32),
        # `mark_known_words` fills in the rest. The first three are lengths, in atoms.
        ("known_before", np.int8),  # of the longest known word that ends before this glyph
        ("known_after", np.int8),  # of the longest that starts at it
        ("known_across", np.int8),  # of the longest, of several atoms, that runs across its start
        ("is_settled", np.bool_),  # whether it continues an atom that is surely one word
    ],
    align=True,
)
# As records, the items have their fields as attributes in plain Python too, as in compiled code.
GLYPH = np.dtype((np.record, _FIELDS))
Glyphs = NDArray[Any]  # an array of GLYPH
Glyph = Any  # one of its items


def read_glyphs(text: str) -> Glyphs:
    """Divide a text into glyphs, with padding at both ends, and hash their atoms and chunks."""
    # A carriage return before a line feed is no line break of its own.
    characters = read_characters(text.replace("\r\n", " \n").replace("\u2029", "\n"))
    glyphs = np.zeros(len(text) + 2 * PADDING, (np.record, GLYPH))
    count = _fill(characters.kinds, characters.keys, glyphs)
    return glyphs[:count]


@kernel
def is_gap(glyph: Glyph) -> bool:
    return glyph.kind == SPACE or glyph.kind == LINE_BREAK


@kernel
def _fill(kinds: Ints, keys: Ints, glyphs: Glyphs) -> int:
    count = _group_characters(kinds, keys, glyphs)
    for i in range(count):
        glyph = glyphs[i]
        if is_gap(glyph):
            glyph.key = glyph.kind
        glyph.sign = glyph.key if glyph.kind == PUNCTUATION else np.uint64(glyph.kind)
    _hash_heads(glyphs, count)
    _hash_tails(glyphs, count)
    return count


@kernel
def _group_characters(kinds: Ints, keys: Ints, glyphs: Glyphs) -> int:
    """Set each glyph's offset, kind and key, and return the number of glyphs."""
    for i in range(PADDING):
        glyphs[i].kind = LINE_BREAK
    count = PADDING
    line_breaks = 2  # in the present gap. The start of the text counts as a blank line.
    for offset in range(len(kinds)):
        kind, last, new = kinds[offset], glyphs[count - 1], glyphs[count]
        if kind == SPACE or kind == LINE_BREAK:
            if not is_gap(last):
                new.offset = offset
                count += 1
                line_breaks = 0
            if kind == LINE_BREAK:
                line_breaks += 1
            glyphs[count - 1].kind = LINE_BREAK if line_breaks > 1 else SPACE
        elif kind == MARK and not is_gap(last):
            last.key = (last.key + keys[offset]) & np.uint64(0xFFFFFFFF)
        else:
            new.offset = offset
            new.kind = kind
            new.key = keys[offset]
            count += 1
    # A final gap serves as the first glyph of the padding.
    if is_gap(glyphs[count - 1]):
        count -= 1
    else:
        glyphs[count].offset = len(kinds)
    glyphs[count].kind = LINE_BREAK
    for i in range(count + 1, count + PADDING):
        glyphs[i].offset = len(kinds)
        glyphs[i].kind = LINE_BREAK
    return count + PADDING


@kernel
def _hash_heads(glyphs: Glyphs, count: int) -> None:
    atom = chunk = shape = np.uint64(0)
    start = 0
    for i in range(count):
        glyph, previous = glyphs[i], glyphs[max(i - 1, 0)]
        if not _share_atom(glyph.kind, previous.kind):
            atom = np.uint64(0)
            start = i
        atom, chunk, shape = _extend_hashes(atom, chunk, shape, glyph, previous)
        glyph.atom_head, glyph.chunk_head, glyph.shape_head = atom, chunk, shape
        glyph.atom_start = start


@kernel
def _hash_tails(glyphs: Glyphs, count: int) -> None:
    atom = chunk = shape = np.uint64(0)
    stop = count
    for i in range(count - 1, -1, -1):
        glyph, following = glyphs[i], glyphs[min(i + 1, count - 1)]
        if not _share_atom(glyph.kind, following.kind):
            atom = np.uint64(0)
            stop = i + 1
        atom, chunk, shape = _extend_hashes(atom, chunk, shape, glyph, following)
        glyph.atom_tail, glyph.chunk_tail, glyph.shape_tail = atom, chunk, shape
        glyph.atom_stop = stop


@kernel
def _share_atom(kind: int, other: int) -> bool:
    """Say whether neighbours of these two kinds belong to one atom."""
    if kind == UPPER or kind == LOWER or kind == CASELESS:
        return other == UPPER or other == LOWER or other == CASELESS
    return kind == other and (kind == DIGIT or kind == KATAKANA)


@kernel
def _extend_hashes(
    atom: np.uint64, chunk: np.uint64, shape: np.uint64, glyph: Glyph, last_hashed: Glyph
) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Add a glyph to the running hashes of its atom, its chunk and its chunk's shape."""
    if is_gap(glyph):
        return mix(atom, glyph.key), np.uint64(0), np.uint64(0)
    # Numbers count by their length alone.
    key = glyph.sign if glyph.kind == DIGIT else glyph.key
    if glyph.sign != last_hashed.sign:
        shape = mix(shape, glyph.sign)
    return mix(atom, key), mix(chunk, key), shape
