"""The vector code of `lanes`, against the Python that says what it means."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from spacy_arcs import lanes


def use_each_function(x, y, small):
    sums, top = lanes.zeros_for(x), lanes.zeros_for(x.view(np.int32))
    for at in lanes.steps(len(x)):
        value = lanes.load(x, at)
        sums += value
        top = lanes.at_least(top, lanes.load(x.view(np.int32), at) & 0xFFFF)
        clipped = lanes.at_least(lanes.at_most(value, 3), -2)
        lanes.store(y, at, (1 - clipped * 2) / 4 + lanes.as_floats(top & 3))
        lanes.store(small, at, lanes.as_bytes(value * 9) + 128)
    return lanes.total(sums), lanes.highest(top)


def check_each_width():
    compiled = numba.njit(use_each_function)
    for width in range(3 * lanes.LANES + 1):
        x = np.random.normal(0, 3, width + lanes.LANES).astype(np.float32)
        outputs = []
        for function in use_each_function, compiled:
            y, small = np.full_like(x, 7), np.full(len(x), 7, np.uint8)
            total, top = function(x[:width], y[:width], small[:width])
            assert total == pytest.approx(x[:width].sum(), abs=1e-4)
            assert (y[width:] == 7).all() and (small[width:] == 7).all()
            outputs.append((top, y.tolist(), small.tolist()))
        assert outputs[0] == outputs[1]


def test_rows_of_any_width_are_read_and_written_to_their_end_and_no_further():
    check_each_width()


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="it is about compiled code")
def test_a_cpu_with_no_masks_gives_the_same():
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    result = subprocess.run([sys.executable, __file__], env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="it is about compiled code")
def test_a_row_with_gaps_is_refused():
    with pytest.raises(numba.TypingError):
        numba.njit(lambda x: lanes.total(lanes.load(x, (0, 4))))(np.zeros(8)[::2])


if __name__ == "__main__":
    check_each_width()
