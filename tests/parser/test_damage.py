"""A damaged model is refused, by the name of the part."""

import gc
import re
import shutil

import pytest
import spacy
import srsly
from support import PROJECT, fit, make_examples, run, small_pipeline

from spacy_arcs import InputError

BUNDLE = PROJECT / "spacy_arcs" / "pretrained" / "en"
FORMAT_1 = PROJECT / "tests" / "saved" / "1" / "pipeline"
FILES = ["arc_parser/cfg", "arc_parser/inventory", "arc_parser/model", "tokenizer"]


def zeroed(data):
    start, size = len(data) // 2, min(4096, len(data) // 4)
    return data[:start] + bytes(size) + data[start + size :]


def truncated(data):
    return data[: len(data) // 2]


def emptied(data):
    return b""


def copy_with(source, target, name, change):
    shutil.copytree(source, target)
    (target / name).write_bytes(change((source / name).read_bytes()))
    return target


@pytest.mark.parametrize("damage", [zeroed, truncated, emptied])
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file(tmp_path, name, damage):
    folder = copy_with(BUNDLE, tmp_path / "copy", name, damage)
    with pytest.raises(InputError, match=re.escape(f"{folder / name} is damaged")):
        spacy.load(folder)


@pytest.mark.parametrize("name", FILES)
def test_a_truncated_file_of_format_1(tmp_path, name):
    folder = copy_with(FORMAT_1, tmp_path / "copy", name, truncated)
    with pytest.raises(InputError, match=re.escape(f"{folder / name} is damaged")):
        spacy.load(folder)
    assert gc.isenabled()


@pytest.mark.parametrize(("source", "other"), [(BUNDLE, FORMAT_1), (FORMAT_1, BUNDLE)])
def test_another_models_inventory(tmp_path, source, other):
    name = "arc_parser/inventory"
    folder = copy_with(source, tmp_path / "copy", name, lambda _: (other / name).read_bytes())
    with pytest.raises(InputError, match=r"inventory .*belongs to another model"):
        spacy.load(folder)


@pytest.mark.parametrize("damage", [zeroed, truncated])
def test_damaged_bytes(english, damage):
    nlp = small_pipeline()
    parser = fit(nlp, make_examples(nlp.vocab), steps=0).get_pipe("arc_parser")
    saved = parser.to_bytes(exclude=["vocab"])
    with pytest.raises(InputError, match=r"arc_parser.* is damaged"):
        parser.from_bytes(damage(saved))
    parts = srsly.msgpack_loads(saved)
    for name, data in parts.items():
        with pytest.raises(InputError, match=f"arc_parser/{name} is damaged"):
            parser.from_bytes(srsly.msgpack_dumps({**parts, name: damage(data)}))
    with pytest.raises(InputError, match="tokenizer is damaged"):
        english.tokenizer.from_bytes(damage(english.tokenizer.to_bytes()))


def test_the_command_names_the_file(tmp_path):
    folder = copy_with(BUNDLE, tmp_path / "copy", "arc_parser/model", zeroed)
    result = run("parse", "--model", folder, stdin="Rain fell.")
    assert result.returncode != 0 and "Traceback" not in result.err
    assert "is damaged" in " ".join(result.err.split()) and "model" in result.err
