"""`convert`, `inspect` and the options of `evaluate`."""

import json

import pytest
import spacy
from spacy.training import Corpus
from support import ENGLISH, FRENCH, conllu, run

from spacy_arcs import InputError, convert, evaluate
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.training.inspection import inspect_treebank

CROSSING = conllu("""
    1 A    _ _ _ _ 2 det   _ _
    2 man  _ _ _ _ 3 nsubj _ _
    3 came _ _ _ _ 0 root  _ _
    4 who  _ _ _ _ 5 nsubj _ _
    5 sang _ _ _ _ 2 acl   _ _
""")
WORSE = FRENCH.replace("2\tobl", "2\tobj").replace("5\tdet", "3\tdet", 1)


def test_convert_there_and_back(write, tmp_path):
    source = write(ENGLISH + FRENCH)
    assert run("convert", source, tmp_path / "out.spacy").returncode == 0
    assert run("convert", tmp_path / "out.spacy", "-").out == ENGLISH + FRENCH


def test_both_corpus_readers_take_converted_files(write, tmp_path):
    convert(write(FRENCH), tmp_path / "out.spacy")
    for corpus in Corpus(tmp_path / "out.spacy"), ConlluCorpus(tmp_path / "out.spacy"):
        (example,) = corpus(spacy.blank("fr"))
        assert example.text == "Il va au port. Le prix du pain."
        assert example.get_aligned_parse(projectivize=False)[0][8] == 6  # pain -> prix


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("good.conllu", "good.conllu", "also an input"),
        (".", "good.conllu", "also an input"),
        ("good.conllu", "out.txt", "should end in"),
        ("good.conllu", "out.spacy.gz", "compressed already"),
        ("bad.conllu", "old.spacy", r"bad\.conllu, line 1"),
        ("old.spacy", "out.conllu", r"not a \.spacy file"),
        ("gone.spacy", "out.conllu", "cannot be read"),
    ],
)
def test_convert_loses_nothing_when_it_fails(write, tmp_path, source, target, message):
    files = {"good.conllu": FRENCH, "bad.conllu": "1\tx", "old.spacy": "old"}
    for name, content in files.items():
        write(content, name)
    with pytest.raises(InputError, match=message):
        convert(tmp_path / source, tmp_path / target)
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == files


def test_inspect_counts(write):
    report = inspect_treebank(write(ENGLISH + FRENCH * 5 + CROSSING))
    assert report["sizes"] == {
        "documents": 1,
        "sentences": 13,
        "tokens": 64,
        "words": 75,
        "multiword_tokens": 11,
        "empty_nodes": 1,
    }
    assert (report["lengths"]["median"], report["lengths"]["shortest"]) == (6, 5)
    assert report["labels"]["DEPREL"]["case"] == 10
    assert "orphan" in report["rare_relations"] and "case" not in report["rare_relations"]
    assert report["trees"] == {"whole": 13, "arcs": 75, "crossing": 1, "crossing_arcs": 1}
    assert report["coverage"]["arc-eager"] == pytest.approx({"trees": 12 / 13, "arcs": 74 / 75})
    assert report["coverage"]["arc-hybrid+swap"] == {"trees": 1, "arcs": 1}


def test_inspect_lists_every_fault_and_fails(write):
    path = write("1\tx\n\n" + CROSSING + CROSSING.replace("\t0\t", "\t1\t"))
    result = run("inspect", path)
    assert "line 1: expected 10 columns" in result.out and "line 9: the heads" in result.out
    assert "80.00% of arcs" in result.out and result.returncode == 1
    assert json.loads(run("inspect", "--json", stdin="").out)[0]["faults"] == []


def test_breakdowns(write):
    gold, worse = write(FRENCH, "gold.conllu"), write(WORSE)
    scores = evaluate(gold, worse, by_relation=True, by_length=True, confusions=5)
    assert scores["by_relation"]["det"]["recall"] == pytest.approx(2 / 3)
    assert [scores["by_relation"]["obj"][key] for key in ("gold", "system")] == [0, 1]
    recalls = {length: score["recall"] for length, score in scores["by_length"].items()}
    assert recalls == {"root": 1, "1": 0.75, "2": 1, "3-6": 0.75}
    assert scores["confusions"] == [{"gold": "obl", "system": "obj", "count": 1}]
    options = ["--by-relation", "--by-length", "--confusions", 3, "--against", gold]
    report = run("evaluate", gold, worse, *options).out
    assert all(text in report for text in ("BLEX", "by arc length", "obl -> obj", ": -16.67 (95%"))


def test_the_bootstrap_needs_evidence(write):
    def against(n_wrong):
        gold = write(FRENCH * 40, "gold.conllu")
        other = write(WORSE * n_wrong + FRENCH * (40 - n_wrong))
        return evaluate(gold, gold, against=other)["against"]

    assert against(0)["p_value"] == 1
    # One differing sentence is missing from about 1/e of the resamples.
    assert against(1)["p_value"] == pytest.approx(2 / 2.72, abs=0.04)
    clear = against(20)
    assert clear["p_value"] < 0.001 and 0 < clear["low"] < clear["difference"] < clear["high"]
