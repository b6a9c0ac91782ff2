"""Cutting a pretrained model down to a table, and the vectors that this gives."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import TABLE, byte_pairs, unigram, word_piece, write_model, write_tensors

from spacy_arcs import InputError
from spacy_arcs.subwords.fitting import fit_table
from spacy_arcs.subwords.layout import folder_layout
from spacy_arcs.subwords.splitter import Splitter
from spacy_arcs.subwords.vocabulary import read_vocabulary
from spacy_arcs.subwords.weights import Embeddings

WORDS = ["il", "va", "portons", "."]
WIDTH = 8


@pytest.fixture(scope="module", params=[unigram, word_piece, byte_pairs])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    write_model(folder, request.param)
    return folder


@pytest.fixture(scope="module")
def table(folder):
    return fit(folder)


def fit(folder, words=WORDS, max_bytes=10**6):
    return fit_table(folder, words, width=WIDTH, max_bytes=max_bytes)


def size(table):
    return sum(len(bytes(part)) for part in table.to_data().values())


def split(table, word):
    spec = zlib.decompress(table.to_data()["tokenizer"])
    return list(map(read_vocabulary(spec).text, Splitter(spec.decode())(word)))


@pytest.mark.parametrize(
    "options", [{}, {"dtype": "F16", "sharded": True}, {"dtype": "BF16", "subfolder": "0_Model"}]
)
def test_the_embeddings_are_found_and_read(options, tmp_path):
    written = write_model(tmp_path / "tiny", **options)
    embeddings = Embeddings(tmp_path / "tiny" / folder_layout(tmp_path / "tiny").weights)
    assert np.array_equal(embeddings.rows(np.arange(len(written))), written)


def test_a_word_has_the_sum_of_its_pieces_and_its_last(table):
    assert split(table, "maisons") == [" mais", "ons"]
    whole, stem, other = table.vectors(["maisons", "mais", "portons"]).reshape(3, 2, WIDTH)
    assert np.array_equal(*stem) and np.array_equal(whole[1], other[1])
    assert np.allclose(whole[0], (stem[0] + whole[1]) / np.sqrt(2), atol=1e-6)
    assert 0.5 < table.vectors(WORDS).std() < 2


def test_the_rows_keep_what_the_embeddings_hold(tmp_path):
    written = write_model(tmp_path / "tiny", word_piece)
    table = fit_table(tmp_path / "tiny", WORDS, width=100, max_bytes=10**6)
    rows = table.vectors(word_piece()[0][1:29])[:, :12]
    inputs = np.column_stack([rows, np.ones(len(rows))])
    restored = inputs @ np.linalg.lstsq(inputs, written[1:29])[0]
    assert table.width == 24 and np.allclose(restored, written[1:29], atol=0.02)


def test_the_case_with_the_fewest_pieces_is_read(table):
    assert split(table, "Port") == split(table, "PORT") == [" port"]
    assert split(table, "PAR") == split(table, "Par") == [" Par"]
    assert split(table, "il va") == [" il", " va"]


def test_only_the_scripts_in_use_are_kept(folder, table):
    assert split(table, "дам") != [" дам"]
    assert split(fit(folder, ["да"]), "дам") == split(fit(folder, []), "дам") == [" дам"]


def test_the_words_own_pieces_are_the_last_to_go(folder, table):
    limit = size(table)
    while split(table, "mais") == [" mais"]:
        limit -= 30
        table = fit(folder, max_bytes=limit)
        assert size(table) <= limit
    assert "".join(split(table, "mais")) == " mais"
    assert split(table, "portons") == [" port", "ons"]
    with pytest.raises(InputError, match="do not fit in 10 bytes"):
        fit(folder, max_bytes=10)


@given(words=st.lists(st.text() | st.text("ilvaPort ", max_size=200), max_size=5))
def test_any_word_has_one_vector_in_any_batch(table, words):
    vectors = table.vectors(words)
    assert vectors.shape == (len(words), 2 * WIDTH) and np.isfinite(vectors).all()
    for word, vector in zip(words, vectors, strict=True):
        assert np.array_equal(table.vectors([word])[0], vector)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("model.safetensors", lambda path: path.rename(path.with_suffix(".bin")), "other formats"),
        ("model.safetensors", lambda path: path.write_text("version 1"), "not a safetensors"),
        ("model.safetensors", lambda path: path.write_bytes(path.read_bytes()[:-9]), "cut short"),
        ("model.safetensors", lambda path: write_tensors(path, {}), "no input embeddings"),
        (
            "model.safetensors",
            lambda path: write_tensors(path, {TABLE: np.ones((3, 4), "<f4")}),
            "more pieces than",
        ),
        ("tokenizer.json", lambda path: path.unlink(), "has no tokenizer.json"),
        ("tokenizer.json", lambda path: path.write_text("{}"), "not a tokenizer"),
    ],
)
def test_a_faulty_model_is_refused(name, change, message, tmp_path):
    write_model(tmp_path / "tiny")
    change(tmp_path / "tiny" / name)
    with pytest.raises(InputError, match=message):
        fit(tmp_path / "tiny")
