"""Labelling raw text in shards, with trees and with entities."""

import gzip
import logging
from pathlib import Path

import pytest
import spacy
from support import ENGLISH, FRENCH, conllu, fit, make_examples, small_pipeline

from spacy_arcs import InputError
from spacy_arcs.corpus.driver import Job
from spacy_arcs.training.configs import read_config
from spacy_arcs.treebank.entities import read_tags
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.workflow import labelling, steps
from spacy_arcs.workflow.silver_entities import add_entities

TEXT = "".join(f"Mira sailed {number} ships\n\n" for number in range(12))
POSSESSIVES = conllu("""
    1-2 Mira's _ _ _ _ _ _         _ _
    1   Mira   _ _ _ _ 3 nmod:poss _ _
    2   's     _ _ _ _ 1 case      _ _
    3   ship   _ _ _ _ 0 root      _ _

    1 Try  _ _ _ _ 0 root _ _
    2 Mira _ _ _ _ 1 obj  _ SpaceAfter=No
    3 's   _ _ _ _ 2 flat _ _

    1 Mira _ _ _ _ 3 nmod:poss _ SpaceAfter=No
    2 's   _ _ _ _ 1 case      _ _
    3 Rock _ _ _ _ 0 root      _ _
""")


def make_recognizer(*phrases, label="ORG"):
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": [{"TEXT": x} for x in y.split()]} for y in phrases]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


def save_teacher(n_steps):
    nlp = small_pipeline()
    fit(nlp, make_examples(nlp.vocab), n_steps).to_disk("teacher/model-best")


@pytest.fixture
def label(write, tmp_path, monkeypatch, caplog):
    """Set up a project with a teacher, and return a function that labels and gives the bytes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(labelling, "_SHARD_MEGABYTES", 60e-6)  # three paragraphs
    caplog.set_level(logging.INFO, "spacy_arcs")
    write(TEXT, "raw/a.txt")
    Path("teacher").mkdir()
    save_teacher(10)

    def label(jobs=1, **options):
        caplog.clear()
        steps.label_text("raw", -1, jobs=jobs, **options)
        return Path("teacher/silver.conllu").read_bytes()

    return label


def test_a_stopped_run_goes_on_to_the_same_bytes(label, monkeypatch, caplog, capsys):
    run, calls = Job.run, []

    def stop_in_the_third_shard(job, batch):
        calls.append(batch)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return run(job, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Job, "run", stop_in_the_third_shard)
        label()
    assert not Path("teacher/silver.conllu").exists()
    resumed = label()
    assert "2 written, 2 finished before" in caplog.text
    assert f"{len(TEXT)}/{len(TEXT)}" in capsys.readouterr().err
    Path("teacher/trees").rename("earlier")
    assert label(jobs=2) == resumed and "4 written" in caplog.text


def test_a_change_of_text_or_teacher_is_noticed(label, write, caplog):
    label()
    write(TEXT.replace("11 ships", "11 boats"), "raw/a.txt")
    assert b"boats" in label() and "1 written, 3 finished" in caplog.text
    save_teacher(11)
    label()
    assert "4 written" in caplog.text
    Path("raw/a.txt").unlink()
    write("Rain fell", "raw/b.txt")
    assert b"Mira" not in label()


def test_compressed_text_is_cut_into_shards_too(label, write, caplog):
    plain = label()
    Path("raw/a.txt").unlink()
    write(gzip.compress(TEXT.encode()), "raw/a.txt.gz")
    assert label() == plain
    assert label() == plain and "0 written, 4 finished" in caplog.text


def test_entities_are_added_without_parsing_again(label, write, caplog):
    write("\n", "raw/blank.txt")
    plain = label()
    for kind in "ORG", "PERSON":
        make_recognizer("Mira", label=kind).to_disk("recognizer")
        marked = label(entities="recognizer")
        assert marked.count(f"NER=B-{kind}".encode()) == 12 and marked.count(b"NER=O") == 36
        assert "0 written, 5 finished" in caplog.text and "5 written, 0 finished" in caplog.text
    assert label(entities="recognizer") == marked and "5 written" not in caplog.text
    assert label() == plain


@pytest.mark.parametrize("merges", [False, True])
def test_a_final_possessive_is_left_out_of_an_entity(write, merges):
    recognizer = make_recognizer("Mira 's", "Mira 's Rock", "au port")
    if merges:
        recognizer.add_pipe("merge_entities")
    sentences = list(read_sentences(write(POSSESSIVES + FRENCH)))[:4]
    add_entities(recognizer, sentences)
    marked = write("".join(sentence.to_text() for sentence in sentences))
    tags = [read_tags(sentence) for sentence in read_sentences(marked, entities=True)]
    assert ["".join(tag[0] for tag in some) for some in tags] == ["BOO", "OBI", "BII", "OOBIIO"]


def test_excluded_sentences_are_kept_out(label, write):
    make_recognizer("Mira").to_disk("recognizer")
    assert b"sailed 7" in label()
    held_out = next(x for x in read_sentences("teacher/silver.conllu") if "sailed 7" in x.to_text())
    checksums = set()
    for text, entities in (
        (ENGLISH, ""),
        (held_out.to_text(), ""),
        (held_out.to_text(), "recognizer"),
    ):
        write(text, "others/more/test.conllu")
        steps.check_labelling("raw", entities, "others")
        checksums.add(Path("assets/labelling.json").read_text())
    assert len(checksums) == 3  # so that the step runs again
    silver = label(exclude="others")
    assert b"sailed 7" not in silver and b"sailed 8" in silver


@pytest.mark.parametrize(
    ("entities", "exclude", "message"),
    [("teacher/model-best", "", "finds no entities"), ("", "gone.conllu", "gone.conllu")],
)
def test_faulty_vars_are_refused_before_training(label, entities, exclude, message):
    with pytest.raises(InputError, match=message):
        steps.check_labelling("raw", entities, exclude)


def test_workers_are_limited_by_memory(write, monkeypatch):
    monkeypatch.setattr(labelling, "count_cores", lambda: 64)
    monkeypatch.setattr(labelling, "_BYTES_PER_WORKER", 1000)
    for limit, count in ("3500\n", 3), ("max\n", 64):
        monkeypatch.setattr(labelling, "_CONTAINER_MEMORY", write(limit, "memory.max"))
        assert labelling._count_workers() == count


@pytest.mark.parametrize(
    ("name", "transformer", "gpu_id", "expected", "is_frozen"),
    [
        ("", "", -1, "MiniLM-L12-v2", True),
        ("", "", 0, "xlm-roberta-base", False),
        ("transformer", "", -1, "xlm-roberta-base", False),
        ("", "mine", -1, "mine", True),
    ],
)
def test_the_teacher_suits_the_device(
    write, tmp_path, monkeypatch, name, transformer, gpu_id, expected, is_frozen
):
    monkeypatch.chdir(tmp_path)
    write(FRENCH, "assets/treebank/fr_toy-train.conllu")
    steps.write_teacher_config(name, lang="", transformer=transformer, max_steps=0, gpu_id=gpu_id)
    config = read_config("assets/teacher.cfg", {})
    assert config["paths"]["transformer"].endswith(expected)
    assert ("after_init" in config["initialize"]) == is_frozen
