"""The script that rebuilds the bundled pipeline, from silver data on."""

import importlib
import logging
from random import Random

import numpy as np
import pytest
import spacy
import srsly
from support import ENGLISH, PROJECT

import spacy_arcs
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.trees import NONE, ROOT

PEOPLE = ["Anna Berg", "Tom Hale", "Lake Erie Shipping", "She", "Workers"]
THINGS = ["a painting", "the contract", "books and pictures", "a new machine"]
FRAMES = ["{} sold {}.", "{} wants to buy {}.", "{} sent {} to Peter Lund.", "Did {} see {}?"]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "scripts")
    return importlib.import_module("rebuild_english")


@pytest.fixture
def silver(english, write):
    draw = Random(0).choice
    texts = [draw(FRAMES).format(draw(PEOPLE), draw(THINGS)) for _ in range(300)]
    return write(spacy_arcs.to_conllu(english.pipe(texts)), "silver/a.conllu").parent


@pytest.fixture
def lookups(write):
    """A stand-in for spacy-lookups-data."""
    write("Look it up.", "lookups/spacy_lookups_data-1.0.dist-info/LICENSE")
    data = write("Net the words.", "lookups/spacy_lookups_data/data/en_license.txt").parent
    srsly.write_gzip_json(data / "en_lemma_index.json.gz", {"noun": ["goose"]})
    srsly.write_gzip_json(data / "en_lemma_exc.json.gz", {"noun": {"geese": ["goose"]}})
    srsly.write_gzip_json(data / "en_lexeme_prob.json.gz", {"goose": -9.0})
    return data.parents[1]


def test_the_documents_have_whole_trees_and_every_layout(script, english, silver, tmp_path):
    made = tmp_path / "made.conllu"
    script.write_documents(silver, english.tokenizer, made, 20_000)
    for sentence in read_sentences(made):
        assert NONE not in sentence.heads() and sentence.heads().count(ROOT) == 1
    docs = spacy_arcs.read_conllu(made, english.vocab, sentences_per_doc=100)
    text = "\n\n".join(doc.text for doc in docs)
    for layout in " v. ", "et al.", ".[", "\n- ", "\n2. ", "## ", "Dear ", ',"':
        assert layout in text


def test_too_little_silver_data_is_refused(script, english, write, tmp_path):
    with pytest.raises(spacy_arcs.InputError, match="surnames"):
        script.write_documents(write(ENGLISH), english.tokenizer, tmp_path / "made.conllu", 100)


def test_it_bundles_and_skips_what_is_done(script, silver, lookups, write, tmp_path, caplog):
    treebank = write(ENGLISH * 15, "bank/en_toy-train.conllu").parent
    work, output = tmp_path / "work", tmp_path / "bundle"
    caplog.set_level(logging.INFO, "spacy_arcs")

    def rebuild(*options):
        caplog.clear()
        common = [treebank, work, "--lookups", lookups, "--output", output]
        script.main(list(map(str, [*common, *options])))
        return [line for line in caplog.messages if line.startswith("Making")]

    options = ["--silver", silver, "--max-steps", 1, "--document-words"]
    assert len(rebuild(*options, 200)) == 3
    nlp = spacy.load(output)
    assert [token.text for token in nlp.make_doc("Gov. Lee")] == ["Gov.", "Lee"]
    doc = nlp.make_doc("geese")
    doc[0].pos_ = "NOUN"
    nlp.get_pipe("arc_parser").overwrite_tags = False
    assert nlp(doc)[0].lemma_ == "goose" and doc[0]._.arc_confidence is not None
    assert "Net the words." in (output / "LICENSES_SOURCES").read_text("utf-8")
    assert str(tmp_path) not in (output / "config.cfg").read_text("utf-8")

    card = write("The card.", "bundle/README.md")
    assert rebuild(*options, 200) == []
    assert rebuild(*options, 300) == ["Making the documents.", "Making the student."]
    (work / "student" / "model-best").rename(work / "student" / "model-unfinished-1")
    before = (output / "arc_parser" / "inventory").read_bytes()
    labels = ["--held-out", silver, "--teacher-dev", work / "corpus" / "dev.conllu"]
    assert rebuild("--run", work / "student", "--silver", silver, *labels) == []
    assert (output / "arc_parser" / "inventory").read_bytes() != before
    assert card.read_text() == "The card."


def test_agreeing_with_the_teacher_is_worth_what_it_is_on_the_dev_set(script):
    from english.calibration import estimate_chances

    dev_confidences = np.repeat([0.2, 0.9], 4)
    dev_agrees = np.array([1, 1, 0, 0, 1, 1, 1, 1], bool)
    is_right = np.array([1, 0, 1, 1, 1, 1, 1, 0], bool)
    confidences, agrees = np.repeat([0.2, 0.9], 2), np.array([True, False, True, False])
    chances = estimate_chances(confidences, agrees, dev_confidences, dev_agrees, is_right)
    assert chances.tolist() == [0.5, 1, 0.75, 0]


def test_held_out_sentences_are_not_trained_on(script, write, tmp_path):
    rows = [f"1\tw{number}\t_\t_\t_\t_\t0\troot\t_\t_\n\n" for number in range(30)]
    held_out, rest = tmp_path / "held-out.conllu", tmp_path / "rest.conllu"
    script.hold_out(write("".join(rows)), held_out, rest)
    assert held_out.read_text() == rows[0] + rows[20]
    assert rest.read_text() == "".join(rows[1:20] + rows[21:])


def test_it_refuses_to_write_among_other_files(script, write, tmp_path):
    treebank, notes = write(ENGLISH), write("mine", "notes/a.txt")
    arguments = [treebank, tmp_path / "work", "--silver", treebank, "--output", notes.parent]
    with pytest.raises(spacy_arcs.InputError, match="is not a pipeline"):
        script.main(list(map(str, arguments)))
