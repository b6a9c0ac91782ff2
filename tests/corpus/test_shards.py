"""Shards, and what a second run does with them."""

import gzip
import os
import re
import shutil
from pathlib import Path

import fsspec
import pytest
from support import ENGLISH, run

import spacy_arcs
from spacy_arcs import InputError
from spacy_arcs.corpus.commands import parse_corpus
from spacy_arcs.corpus.inputs import Files
from spacy_arcs.corpus.shards.planning import plan_shards
from spacy_arcs.files import read_lines

SMALL = {"shard_size": 0.001}


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("*-*")}


def values(key, text):
    return re.findall(rf"^# {key} ?=? ?(.*)", text, re.M)


@pytest.mark.parametrize(
    ("input_format", "unit"),
    [
        ("text", "Owls\r\nhunt.\r\n \r\n\r\n"),
        ("lines", "\nOwls hunt.\n"),
        ("conllu", "# lone\n\n" + ENGLISH.split("\n\n")[0] + "\n\n"),
    ],
)
def test_a_file_is_cut_at_safe_points_only(write, input_format, unit):
    path = write(unit * 40, "in.txt")
    shards = plan_shards(Files([path], input_format, "utf-8-sig"), 0.0001, "conllu")
    parts = ["".join(read_lines(shard.source)) for shard in shards]
    unit = unit.replace("\r", "")
    assert len(parts) > 3 and "".join(parts) == unit * 40
    assert not any(part.replace(unit, "") for part in parts)
    assert len(plan_shards(Files([path], input_format, "utf-16"), 0.0001, "conllu")) == 1


def test_text_with_no_paragraphs_is_cut_at_full_stops(write):
    shards = plan_shards(
        Files([write("Owls hunt. " * 50_000, "in.txt")], None, "utf-8"), 0.1, "conllu"
    )
    assert len(shards) > 3 and all(shard.source.start % len("Owls hunt. ") == 0 for shard in shards)


def test_shards_hold_the_whole_with_unique_ids(corpus, write, contents):
    write(gzip.compress(b"Rain fell."), "more/a.txt.gz")
    inputs = ["in", "more"]
    parse_corpus(inputs, "whole.conllu")
    parse_corpus(inputs, "one/", compress="gz", **SMALL)
    parse_corpus(inputs, "two/", compress="gz", jobs=2, **SMALL)
    shards = contents(corpus / "one")
    assert shards == contents(corpus / "two")
    names = shards["_SUCCESS"].decode().split()
    joined = "".join(gzip.decompress(shards[name]).decode() for name in names)
    whole = (corpus / "whole.conllu").read_text("utf-8")
    assert len(names) > 4 and values("text", joined) == values("text", whole)
    assert values("newdoc", joined) == values("newdoc", whole)
    assert len({*values("sent_id", joined)}) == len(values("text", whole))


def test_an_interrupted_run_resumes(corpus, contents):
    def interrupt(n_tokens):
        if n_tokens:
            raise KeyboardInterrupt

    parse_corpus("in", "calm/", **SMALL)
    with pytest.raises(KeyboardInterrupt):
        parse_corpus("in", "rough/", jobs=2, on_progress=interrupt, **SMALL)
    finished = stamps(corpus / "rough")
    assert finished and not (corpus / "rough/_SUCCESS").exists()
    parse_corpus("in", "rough/", **SMALL)
    assert finished.items() <= stamps(corpus / "rough").items()
    assert contents(corpus / "rough") == contents(corpus / "calm")


def test_a_rerun_does_just_what_has_changed(corpus):
    def redone(**options):
        for path in corpus.glob("out/*-*"):
            os.utime(path, ns=(0, 0))
        parse_corpus("in", "out/", **options)
        return "".join(sorted(name[0] for name, stamp in stamps(corpus / "out").items() if stamp))

    assert redone() == "ab"
    text = corpus / "in/a.txt"
    text.touch()
    assert redone() == ""
    date = text.stat().st_mtime_ns
    text.write_bytes(text.read_bytes().replace(b"owls", b"mice"))
    os.utime(text, ns=(date, date))
    assert redone() == "a"
    (corpus / "out/b-00000.conllu").write_text("cut short")
    assert redone() == "b"
    model = shutil.copytree(Path(spacy_arcs.__file__).parent / "pretrained/en", corpus / "model")
    assert redone(model=model) == ""
    with (model / "config.cfg").open("a") as file:
        file.write("\n")
    assert redone(model=model) == "ab"
    text.unlink()
    with pytest.raises(InputError, match=r"shards of another input, such as a-00000\.conllu"):
        redone(model=model)
    assert len(stamps(corpus / "out")) == 2
    (corpus / "out/a-00000.conllu").unlink()
    assert redone(model=model, confidence=True) == "b"
    assert redone(model=model, compress="gz") == "b" and len(stamps(corpus / "out")) == 1


def test_other_processes_agree_on_what_is_finished(corpus):
    arguments = "relations", "in", "--predicate", "buy", "--predicate", "sell", "-o", "out/"
    assert "2 written" in run(*arguments).err
    assert "0 written, 2 finished" in run(*arguments, "--jobs", "2").err


def test_faults_cost_no_more_than_they_must(corpus, write):
    write(b'{"id": 1, "text": "Yes"}\nno\n{"id": 3, "text": "Maybe"}', "bad/a.jsonl")
    write(gzip.compress(b"Rain fell." * 100)[:-9], "bad/b.txt.gz")
    write(b"Owls hunt.\n\nA\ncaf\xe9\n\nMice hide.", "bad/c.txt")
    result = run("parse", "bad", "-o", "out/", "--skip-bad")
    assert result.returncode == 1 and "Traceback" not in result.err
    for message in "a.jsonl, line 2: not JSON", "b.txt.gz: cannot be read", "c.txt, line 4":
        assert message in result.err
    written = "".join(path.read_text("utf-8") for path in sorted(corpus.glob("out/[!.]*")))
    assert values("text", written) == ["Yes", "Maybe", "Owls hunt.", "Mice hide."]
    assert not (corpus / "out/_SUCCESS").exists()


def test_urls_are_read_and_written(corpus):
    memory, root = fsspec.filesystem("memory"), f"memory://{corpus.name}"
    memory.put("in", f"{root}/in", recursive=True)
    parse_corpus("in", "out/", **SMALL)
    for _ in "first", "again":
        parse_corpus(f"{root}/in", f"{root}/out", **SMALL)
    for path in corpus.glob("out/[!.]*"):
        assert memory.cat_file(f"{root}/out/{path.name}") == path.read_bytes()


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("in", "in", "holds the input"),
        ("in/a.txt", "notes", "not shards"),
        ("in/a.txt", "notes/mine.txt/", "is a file"),
        ("-", "out/", "made from files"),
        ("gone.txt", "out/", "gone.txt: cannot be read"),
        ("in", "nonsense://out", "nonsense"),
    ],
)
def test_a_refused_run_touches_nothing(corpus, write, contents, source, output, message):
    write("Mine.", "notes/mine.txt")
    before = contents(corpus)
    with pytest.raises(InputError, match=message):
        parse_corpus(source, output)
    assert contents(corpus) == before
