from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.layers.choices.spans import NO_SPAN, best_spans

N_KINDS = 2
CLASSES = np.arange(1, 9).reshape(4, N_KINDS)  # B, I, L and U; class 0 is O


def all_span_sets(start, n_tokens):
    if start == n_tokens:
        yield []
        return
    yield from all_span_sets(start + 1, n_tokens)
    for stop, kind in product(range(start + 1, n_tokens + 1), range(N_KINDS)):
        for rest in all_span_sets(stop, n_tokens):
            yield [(start, stop, kind), *rest]


def total(scores, spans):
    tags = [0] * len(scores)
    for start, stop, kind in spans:
        roles = [3] if stop - start == 1 else [0] + [1] * (stop - start - 2) + [2]
        tags[start:stop] = CLASSES[roles, kind]
    return scores[range(len(scores)), tags].sum()


@given(st.integers(1, 5), st.integers(0, 10_000))
def test_the_spans_are_the_best_of_all_that_are_allowed(n_tokens, seed):
    random = np.random.default_rng(seed)
    scores = random.normal(size=(n_tokens, 9)).astype(np.float32)
    opens, is_barred = random.random((2, n_tokens)) < 0.2
    allowed = [
        spans
        for spans in all_span_sets(0, n_tokens)
        if not any(opens[a + 1 : b].any() or is_barred[a:b].any() for a, b, _ in spans)
    ]
    kinds, firsts = best_spans(scores, 0, CLASSES, opens, is_barred)
    found = [
        (first, first + (firsts == first).sum(), kinds[first])
        for first in np.unique(firsts[kinds != NO_SPAN])
    ]
    assert found == max(allowed, key=lambda spans: total(scores, spans))
