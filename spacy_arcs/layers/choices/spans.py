"""Labelled spans as a tag for each token, and the best tags that make valid spans.

The tags are BILUO's: a token Begins a span, is Inside it, is its Last, is a Unit span of its own,
or is Outside all spans.
"""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...jit import kernel

ROLES = "BILU"
_BEGIN, _INSIDE, _LAST, _UNIT = range(4)
NO_SPAN = -1


@kernel
def best_spans(
    scores: Floats, outside: int, classes: Ints, opens: Bools, is_barred: Bools
) -> tuple[Ints, Ints]:
    """Find the spans whose tags have the highest sum of scores, by Viterbi's method.

    `scores` has a row for each token. Its column `outside` is for O, and `classes[role, kind]` is
    the column of any other tag. A token that `opens` a sentence can only be a span's first, and
    one that `is_barred` is in none.

    Return the kind of each token's span or `NO_SPAN`, and the first token of that span.
    """
    n_tokens, n_kinds = len(scores), classes.shape[1]
    kinds = np.full(n_tokens, NO_SPAN)
    firsts = np.arange(n_tokens)
    # For each kind, the best unfinished span: where it began, and how far its path is ahead of
    # the best path on which all spans are finished.
    begun_at = np.zeros(n_kinds, np.int64)
    lead = np.full(n_kinds, -np.inf, np.float32)
    for token in range(n_tokens):
        row = scores[token]
        if opens[token] or is_barred[token]:
            lead[:] = -np.inf
        if is_barred[token]:
            continue
        best = row[outside]
        for kind in range(n_kinds):
            alone = row[classes[_UNIT, kind]]
            ending = lead[kind] + row[classes[_LAST, kind]]
            if max(alone, ending) > best:
                best = max(alone, ending)
                kinds[token] = kind
                firsts[token] = begun_at[kind] if ending > alone else token
        for kind in range(n_kinds):
            beginning = row[classes[_BEGIN, kind]]
            going_on = lead[kind] + row[classes[_INSIDE, kind]]
            lead[kind] = max(beginning, going_on) - best
            begun_at[kind] = begun_at[kind] if going_on > beginning else token

    # So far each token tells of the best path that ends there. Follow the last one back.
    last = n_tokens - 1
    while last >= 0:
        first = firsts[last]
        for token in range(first, last):
            kinds[token] = kinds[last]
            firsts[token] = first
        last = first - 1
    return kinds, firsts


def span_roles(is_first: Bools, is_last: Bools) -> Ints:
    """Return the index in `ROLES` of each token of a span."""
    return np.select([is_first & is_last, is_first, is_last], [_UNIT, _BEGIN, _LAST], _INSIDE)
