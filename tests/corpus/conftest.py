import json
import random

import pytest

from spacy_arcs.corpus import inputs


@pytest.fixture
def corpus(write, tmp_path, monkeypatch):
    """A working directory whose folder `in` holds text and JSON Lines."""
    choose = random.Random(0).choice
    firms, verbs = ["Veltrix", "Quorna", "Dravik", "Sarnicø"], ["bought", "sold", "didn't buy"]
    texts = [f"{choose(firms)} {choose(verbs)} {n} owls. It\ngrew." for n in range(60)]
    write("\n\n".join(texts), "in/a.txt")
    records = (json.dumps({"id": f"r{n}", "text": f"{x}\n\nYes"}) for n, x in enumerate(texts[:30]))
    write("\n".join(records), "in/b.jsonl")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(inputs, "_BATCH_CHARACTERS", 200)


@pytest.fixture
def contents():
    """Every file under a folder, the hidden ones too."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
