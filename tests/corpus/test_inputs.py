"""All of the input is read as what it is, or the run says what was not."""

import bz2
import json
import unicodedata

import pytest
from support import ENGLISH, FRENCH, assert_valid, run

from spacy_arcs import InputError, convert, extract_corpus_relations, parse_corpus


def values(key, path):
    prefix = f"# {key} = "
    lines = path.read_text("utf-8").splitlines()
    return [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]


def record(name, text="Owls hunt."):
    return json.dumps({"id": name, "text": text}) + "\n"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_subfolders_are_read_and_other_files_are_named(write, tmp_path):
    files = {"a.txt": "One.", "2024/b.txt": "Two.", "c.md": "No.", "d": "No.", ".f.txt": "No."}
    for name, text in files.items():
        write(text, f"news/{name}")
    write(bz2.compress(b"Three."), "news/e.txt.bz2")
    result = run("parse", "news", "-o", "out.conllu")
    assert result.returncode == 0
    assert values("text", tmp_path / "out.conllu") == ["Two.", "One.", "Three."]
    assert [result.err.count(f"news/{name}:") for name in ("c.md", "d", ".f.txt")] == [1, 1, 1]


def test_a_loop_of_links_and_earlier_shards_are_not_read(write, tmp_path, caplog):
    write("One.", "news/a.txt")
    (tmp_path / "news/again").symlink_to(tmp_path / "news")
    for _ in "first", "second":
        parse_corpus("news", "news/parsed/")
    assert (tmp_path / "news/parsed/_SUCCESS").read_text() == "a-00000.conllu\n"
    assert "again: it is the same folder" in caplog.text and "parsed: it holds" in caplog.text


@pytest.mark.parametrize("name", ["in.ndjson", "in.JSONL", "in.jsonlines"])
def test_json_lines_go_by_any_of_their_names(write, tmp_path, name):
    parse_corpus(write(record("a"), name), "out.ndjson")
    assert json.loads((tmp_path / "out.ndjson").read_text())["sent_id"] == "a-p1-s1"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.json", record("a"), "cannot read .json files"),
        ("in.txt", record("a"), "holds JSON: use --from jsonl"),
        ("in.zip", "PK", "cannot read .zip files"),
        ("in.html", "<p>Hi", "cannot read .html files"),
        ("in.spacy", b"x\x9c\xed", "holds Docs, not text"),
        ("in.txt", "Owls hunt.".encode("utf-16-le"), "line 1: .*NUL.*utf-16-le"),
        ("in.conllu", FRENCH.encode("utf-16-be"), "line 1: .*NUL"),
        ("in.jsonl", record("a").encode("utf-16-le"), "line 1: .*NUL"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_input_is_never_parsed_as_what_it_is_not(write, name, content, message):
    with pytest.raises(InputError, match=message):
        parse_corpus(write(content, name), "out.conllu")


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (parse_corpus, "out.json"),
        (parse_corpus, "out.zip"),
        (parse_corpus, "out.conllu.zst"),
        (parse_corpus, "out.spacy.bz2"),
        (extract_corpus_relations, "out.xlsx"),
        (extract_corpus_relations, "out.conllu"),
    ],
)
def test_an_output_is_never_misnamed(write, tmp_path, function, name):
    with pytest.raises(InputError, match=name):
        function(write("Hi", "in.txt"), name)
    assert not (tmp_path / name).exists()


def test_any_other_name_gets_conllu(write, tmp_path):
    for name in "out", "out.txt", "out.v2":
        parse_corpus(write("Hi", "in.txt"), name)
        assert values("text", tmp_path / name) == ["Hi"]


@pytest.mark.parametrize(
    "content", ["Owls hunt.".encode("utf-16"), b"Owls hunt. " * 9 + b"Caf\xe9."], ids=len
)
def test_shards_skip_nothing_unless_asked(write, tmp_path, content):
    write(content, "in/bad.txt"), write("Mice hide.", "in/good.txt")
    with pytest.raises(InputError, match=r"1 of 2 shards.*\n.*bad\.txt, line 1"):
        parse_corpus("in", "out/")
    assert [path.name for path in tmp_path.glob("out/[!.]*")] == ["good-00000.conllu"]

    result = run("parse", "in", "-o", "out/", "--skip-bad")
    assert result.returncode == 0 and f"left out {len(content)} characters" in result.err
    # What an earlier run was asked to skip is still a fault in one that is not.
    with pytest.raises(InputError, match=r"bad\.txt, line 1"):
        parse_corpus("in", "out/")
    assert not (tmp_path / "out/_SUCCESS").exists()


def test_a_fault_in_a_later_shard_has_its_line_in_the_file(write):
    path = write("".join(map(record, range(50))) + "no\n", "in.jsonl")
    with pytest.raises(InputError, match=r"in\.jsonl, line 51: not JSON"):
        parse_corpus(path, "out/", shard_size=0.0005)


@pytest.mark.parametrize("output", ["out.conllu", "out/"])
@pytest.mark.parametrize("ids", [("a", "a"), (1, "1"), ("é", "e\u0301")])
def test_a_repeated_id_is_refused_or_skipped(write, output, ids):
    write(record(ids[0]), "in/a.jsonl"), write(record("b") + record(ids[1]), "in/b.jsonl")
    with pytest.raises(InputError, match=r"b\.jsonl, line 2: an earlier record has the id"):
        parse_corpus("in", output)
    faults = []
    parse_corpus("in", output, on_fault=faults.append)
    assert len(faults) == 1
    extract_corpus_relations("in", "relations.jsonl")  # which have no sent_ids


def test_mixed_inputs_give_a_valid_file(write, tmp_path):
    write("Owls hunt. Mice hide.", "in/a.txt")
    write(record(unicodedata.normalize("NFD", "café")) + record("x"), "in/b.jsonl")
    parse_corpus("in/a.txt", "in/c.conllu")
    parse_corpus("in/a.txt", "in/d.conllu")
    write(ENGLISH.replace("owls-1", "text-1").replace("owls-2", "x-p1-s1"), "in/e.conllu")
    parse_corpus("in", "out.conllu")
    assert values("sent_id", tmp_path / "out.conllu") == [
        *("text-1", "text-2", "café-p1-s1", "x-p1-s1", "1", "2"),
        *("1-file4", "2-file4", "text-1-file5", "x-p1-s1-file5"),
    ]
    assert_valid(tmp_path / "out.conllu")


def test_ids_stay_unique_by_way_of_docs(write, tmp_path):
    parse_corpus(write("Owls hunt.", "in/a.txt"), "in/b.conllu")
    parse_corpus("in", "out.spacy")
    convert("out.spacy", "out.conllu")
    assert values("sent_id", tmp_path / "out.conllu") == ["text-1", "1"]


def test_a_sentence_beyond_the_limit_for_relations_is_placed_or_skipped(write, tmp_path):
    long = "".join(f"{i + 1} w w NOUN _ _ {min(i, 1)} conj _ _\n" for i in range(10_001))
    path, faults = write(ENGLISH + long), []
    with pytest.raises(InputError, match=r"sample\.conllu, line 23: the sentence .* 10,001 words"):
        extract_corpus_relations(path, "out.jsonl")
    extract_corpus_relations(path, "out.jsonl", on_fault=faults.append)
    assert len(faults) == 1 and (tmp_path / "out.jsonl").exists()
