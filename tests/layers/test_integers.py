"""Integer products: their sums on each kind of CPU, their rounding, and their weights' upkeep."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llvmlite.binding import get_host_cpu_features

from spacy_arcs.integers.instructions import choose_instructions
from spacy_arcs.layers.affine import Affine
from spacy_arcs.layers.optimizer import make_adamw

# It compares the vector code with NumPy, on random bytes and on those most likely to overflow.
CHECK_SUMS = """
import numba, numpy as np
from spacy_arcs.integers.instructions import choose_instructions
from spacy_arcs.integers.tile import sum_products

compiled = numba.njit(lambda x, w, y: sum_products(x, w, y))
random = np.random.default_rng(0)
for inputs_from, weights_from in (range(256), range(-63, 64)), ([255], [-63, 63]):
    inputs = random.choice(inputs_from, (8, 28)).astype(np.uint8)
    weights = random.choice(weights_from, (3, 7, 32, 4)).astype(np.int8)
    found, right = np.empty((2, 8, 96), np.int32)
    compiled(inputs, weights, found)
    sum_products(inputs, weights, right)
    assert (found == right).all()
print(choose_instructions(*compiled.targetctx.codegen().magic_tuple()).name)
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="it is about compiled code")
@pytest.mark.parametrize(
    ("name", "cpu", "features", "needed"),
    [
        ("portable", "generic", "", None),
        ("AVX2", "haswell", "", "avx2"),
        ("AVX VNNI", "haswell", "+avxvnni", "avxvnni"),
        ("AVX-512 VNNI", "cascadelake", "+avx512vnni", "avx512vnni"),
    ],
)
def test_every_kind_of_instruction_gives_the_exact_sums(name, cpu, features, needed):
    if needed and not get_host_cpu_features().get(needed):
        pytest.skip(f"this CPU has no {needed}")
    environment = {**os.environ, "NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features}
    command = [sys.executable, "-c", CHECK_SUMS]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.stdout.strip() == name, result.stderr


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="it is about compiled code")
def test_a_cpu_with_only_avx_gets_the_portable_code():
    if not get_host_cpu_features().get("sse2"):
        pytest.skip("this is no x86")
    assert choose_instructions("x86_64-unknown-linux-gnu", "sandybridge", "").name == "portable"


def in_floats(layer, X):
    return layer.begin_update(X)[0]


@given(st.integers(0, 19), st.integers(1, 40), st.integers(1, 70), st.integers(0, 1000))
def test_a_row_is_close_to_its_product_in_floats_whatever_its_batch(n_rows, n_in, n_out, seed):
    random = np.random.default_rng(seed)
    layer = Affine(n_out, n_in).initialize()
    layer.set_param("b", random.normal(size=n_out).astype(np.float32))
    sizes = random.choice([0, 1e-3, 1, 1e3], (n_rows, 1))
    X = (sizes * random.normal(size=(n_rows, n_in))).astype(np.float32)
    Y = layer.predict(X)
    # Half a step of rounding in each input and each weight, at the worst.
    largest = np.outer(np.abs(X).max(axis=1), np.abs(layer.get_param("W")).max(axis=1))
    assert (np.abs(Y - in_floats(layer, X)) <= n_in * largest * (0.5 / 63 + 0.5 / 127) + 1e-5).all()
    for row in range(n_rows):
        assert (layer.predict(X[row : row + 1]) == Y[row]).all()


def test_predictions_follow_the_weights_through_training():
    layer, optimizer = Affine(3, 4).initialize(), make_adamw(0.5)
    X = np.ones((1, 4), np.float32)

    def assert_follows():
        assert layer.predict(X) == pytest.approx(in_floats(layer, X), abs=0.05)

    for _ in range(3):
        Y, backprop = layer.begin_update(X)
        backprop(np.ones_like(Y))
        assert_follows()
        layer.finish_update(optimizer)
        assert_follows()
        with layer.use_params(optimizer.averages):
            assert_follows()
