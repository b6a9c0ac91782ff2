import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.text.hashing import Memo


@given(st.lists(st.integers(0, 2**64 - 1), min_size=1), st.lists(st.integers(0, 2**64 - 1)))
def test_a_memo_may_forget_but_is_never_wrong(stored, others):
    def value_of(keys):
        return keys // np.uint64(3) + np.uint64(1)

    memo, stored = Memo.empty(4), np.array(stored, np.uint64)
    with np.errstate(over="ignore"):
        memo.remember(stored, value_of(stored))
        keys = np.concatenate([stored, np.array(others, np.uint64)])
        values, missed = memo.recall(keys)
    assert len(stored) - 1 not in missed
    assert np.array_equal(np.delete(values, missed), value_of(np.delete(keys, missed)))
    assert set(np.delete(keys, missed).tolist()) <= set(stored.tolist())
