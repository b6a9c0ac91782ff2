"""What the tokenizer sees around each place where a token might begin.

Saved tokenizers depend on every detail here: a change needs a new format.
"""

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from .characters import SPACE
from .glyphs import Glyphs
from .hashing import mix

N_FEATURES = 32


@kernel
def find_features(glyphs: Glyphs, i: int, features: Ints) -> None:
    """Set `features` to hashes that describe the place just before glyph `i`.

    At the bar in "I do|n't go", the glyphs `a` to `f` are " ", "d", "o", "n", "'" and "t". `left`
    is "do" and `right` is "n"; `far_left` is "I" and `far_right` is "'"; and the chunks on either
    side are "do" and "n't".
    """
    here = glyphs[i]
    a, b, c = glyphs[i - 3].key, glyphs[i - 2].key, glyphs[i - 1].key
    d, e, f = here.key, glyphs[i + 1].key, glyphs[i + 2].key
    bc, cd, de = mix(mix(b, b), c), mix(mix(c, c), d), mix(mix(d, d), e)
    signs = mix(mix(np.uint64(0), glyphs[i - 1].sign), here.sign)
    wide_signs = mix(mix(signs, glyphs[i - 2].sign), glyphs[i + 1].sign)

    # Find the atoms, or parts of an atom, on either side, and the next ones, past any space.
    after_space = glyphs[i - 1].kind == SPACE
    before = glyphs[i - 2 if after_space else i - 1]
    far_before = before.atom_start - 1
    if glyphs[far_before].kind == SPACE:
        far_before -= 1
    far_after = np.int64(here.atom_stop)
    if glyphs[far_after].kind == SPACE:
        far_after += 1
    left, right = before.atom_head, here.atom_tail
    far_left = mix(glyphs[far_before].atom_head, glyphs[far_before + 1].sign)
    far_right = mix(glyphs[far_after].atom_tail, glyphs[far_after - 1].sign)
    both = mix(left, right)
    cases = mix(mix(np.uint64(0), glyphs[before.atom_start].sign), here.sign)
    cases = mix(mix(cases, glyphs[far_after - 1].sign), glyphs[far_after].sign)

    chunk_left, chunk_right = before.chunk_head, here.chunk_tail
    shape_left, shape_right = before.shape_head, here.shape_tail
    across = np.uint64(here.known_across)
    known = np.uint64(here.known_before << 8 | here.known_after << 4) | across
    values = (
        signs,
        wide_signs,
        mix(mix(wide_signs, glyphs[i - 3].sign), glyphs[i + 2].sign),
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
    inside_atom = here.atom_start < i
    context = np.uint64(after_space) << np.uint64(54) | np.uint64(inside_atom) << np.uint64(55)
    for k in range(N_FEATURES):
        features[k] = mix(np.uint64(k + 1) << np.uint64(58) | context, values[k])
