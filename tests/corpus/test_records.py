"""JSON Lines as input."""

import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_arcs import InputError, files
from spacy_arcs.corpus import passages
from spacy_arcs.corpus.commands import extract_corpus_relations, parse_corpus
from spacy_arcs.treebank.reader import read_sentences

RECORDS = """\
{"id": "a b/c", "text": "Veltrix bought Quorna. Mice hide.\\r\\n\\r\\nRain fell", "url": 1}

{"id": "empty", "text": " "}
{"id": 0, "text": "Dravik sold Lumeth."}
"""


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_ids_reach_every_output(write, tmp_path):
    path = write(RECORDS, "in.jsonl")
    for name in "out.conllu", "out.jsonl", "out.spacy":
        parse_corpus(path, tmp_path / name)
    assert [sentence.comments[:-1] for sentence in read_sentences(tmp_path / "out.conllu")] == [
        ["# newdoc id = a b/c", "# newpar", "# sent_id = a%20b%2Fc-p1-s1"],
        ["# sent_id = a%20b%2Fc-p1-s2"],
        ["# newpar", "# sent_id = a%20b%2Fc-p2-s1"],
        ["# newdoc id = 0", "# newpar", "# sent_id = 0-p1-s1"],
    ]
    assert [line["id"] for line in lines_of(tmp_path / "out.jsonl")] == [*["a b/c"] * 3, 0]
    docs = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert [doc.user_data["id"] for doc in docs] == ["a b/c", "a b/c", 0]
    extract_corpus_relations(path, tmp_path / "out.jsonl")
    found = [(line["id"], line["subject"]) for line in lines_of(tmp_path / "out.jsonl")]
    assert found == [("a b/c", "Veltrix"), (0, "Dravik")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": 1, "text": ', "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'["text"]', '"text"'),
        (b'{"id": 1, "text": null}', '"text"'),
        (b'{"text": "Yes"}', '"id"'),
        (b'{"id": "a\\nb", "text": "Yes"}', '"id"'),
        (b'{"id": "a\\n", "text": "Yes"}', None),
        (b'{"id": 1, "text": "\\ud83e"}', "surrogate"),
        (b'{"id": 1, "text": "caf\xe9"}', "byte 0xE9"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_placed_or_skipped(write, line, cause):
    path, faults = write(b"\n" + line + b'\n{"id": 2, "text": "No"}', "in.jsonl"), []
    found = list(passages.read_records(path, "utf-8", on_fault=faults.append))
    assert found[-1].record_id == 2 and len(faults) == bool(cause) == 2 - len(found)
    if cause:
        with pytest.raises(InputError, match=f"in.jsonl, line 2: .*{cause}"):
            list(passages.read_records(path, "utf-8"))


def test_a_record_may_be_of_any_length(write, tmp_path, monkeypatch):
    monkeypatch.setattr(files.read, "MAX_LINE_LENGTH", 40)
    monkeypatch.setattr(passages, "MAX_PASSAGE", 50)
    path = write(json.dumps({"id": "x", "text": "Owls hunt at night. " * 20}), "in.jsonl")
    parse_corpus(path, tmp_path / "out.jsonl")
    assert len({line["sent_id"] for line in lines_of(tmp_path / "out.jsonl")}) == 20
