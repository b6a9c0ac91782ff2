"""Treebanks by name, and several in one run."""

import shutil
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.training.augment import create_lower_casing_augmenter
from support import ENGLISH, FRENCH, PORTUGUESE, PROJECT, conllu, run

from spacy_arcs import InputError, convert, train
from spacy_arcs.about import UD_MIRROR, UD_RELEASE
from spacy_arcs.cli.train import train as command
from spacy_arcs.doc.user_data import treebank_number
from spacy_arcs.parser.heads.tags import Tags
from spacy_arcs.training.configs import CONFIG_FOLDER, add_other_treebanks, read_config
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.treebank.checks import check_structure
from spacy_arcs.treebank.conventions import Conventions
from spacy_arcs.treebank.sentence import DEPREL, HEAD, LEMMA, Sentence
from spacy_arcs.treebank.spacing import raw_text

SMALL = {
    "components.arc_parser.model.tok2vec.width": 32,
    "components.arc_parser.model.tok2vec.piece_rows": 500,
    "training.batcher.size": 100,
    "training.dropout": 0.3,
    "training.optimizer.learn_rate.rate": 0.01,
    "corpora.train.repeat": 1,
}
BRIEF = {**SMALL, "training.max_steps": 2}


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def sources(model):
    return [(x["name"], x["license"]) for x in srsly.read_json(model / "meta.json")["sources"]]


def test_a_name_is_downloaded_once_and_mixes_with_files(mirror, write, tmp_path):
    write(PORTUGUESE, "more.conllu")
    options = ["--mirror", mirror, "--training.max_steps", 2, "--system.seed=1"]
    result = run("train", "UD_French-Toy", "more.conllu", "out", *options)
    assert result.returncode == 0, result.err
    best = Path(result.out.strip())
    assert sources(best) == [("UD_French-Toy-r2.18", "LGPL-LR"), ("more.conllu", "")]
    assert (tmp_path / "cache/spacy-arcs/treebanks/UD_French-Toy-r2.18/LICENSE.txt").exists()
    shutil.rmtree(tmp_path / "site")
    assert spacy.load(train("UD_French-Toy", "out", mirror=mirror, overrides=BRIEF)).lang == "fr"
    with pytest.raises(InputError, match=r"r2\.17\.tar\.gz gave HTTP Error 404"):
        train("UD_French-Toy", "out", mirror=mirror, release="r2.17")


def test_a_folder_of_that_name_wins(mirror, write, tmp_path):
    write(PORTUGUESE * 2, "UD_French-Toy/pt_toy-ud-train.conllu")
    assert spacy.load(train("UD_French-Toy", "out", mirror=mirror, overrides=BRIEF)).lang == "pt"
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    "typo",
    ["data/UD_French-Toy", "UD_French-Toy/", Path("UD_French-Toy"), "French-Toy", "a.conllu"],
)
def test_a_mistyped_path_stops_the_run_before_any_download(mirror, tmp_path, typo):
    with pytest.raises(InputError, match="no such file or folder"):
        train(["UD_French-Toy", typo], "out", mirror=mirror)
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


def test_the_workflow_downloads_the_same_by_default():
    variables = srsly.read_yaml(PROJECT / "project.yml")["vars"]
    assert (variables["release"], variables["mirror"]) == (UD_RELEASE, UD_MIRROR)


@pytest.mark.parametrize("last", ["b", "b/news/x.conllu", "used", "UD_French-Toy", "typo.conllu"])
def test_a_forgotten_output_is_refused(write, tmp_path, last):
    for name in "a/fr_a-train.conllu", "b/news/x.conllu", "used/train/x.conllu":
        write(FRENCH, name)
    write("", "used/model-best/config.cfg")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="looks like a treebank"):
        train("a", last, overrides=BRIEF)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a"], "and then OUT_DIR"),
        (["a", "--training.max_steps", "2"], "and then OUT_DIR"),
        (["a", "out", "--training.max_steps", "2", "3"], "3 is neither an option nor a setting"),
    ],
)
def test_a_value_is_never_taken_for_the_output(arguments, message):
    with pytest.raises(InputError, match=message):
        command(arguments)


def test_a_treebank_cannot_be_given_twice(write):
    path = write(FRENCH, "a/fr_a-train.conllu")
    with pytest.raises(InputError, match="given twice"):
        train(["a", path], "out")


def toy(nouns, *, noun_is_head):
    """Two such treebanks differ only in whether a noun or its preposition is the head."""
    heads = (3, 1) if noun_is_head else (1, 2)
    relations = ("case", "obl") if noun_is_head else ("obl", "case")
    return "".join(
        conllu(f"""
            1 {verb} _ VERB _ _ 0 root _ _
            2 {word} _ ADP  _ _ {heads[0]} {relations[0]} _ _
            3 {noun} _ NOUN _ _ {heads[1]} {relations[1]} _ _
        """)
        for verb, word, noun in product(["Sit", "Wait", "Sing"], ["in", "on", "by"], nouns)
    )


@pytest.mark.parametrize("noun_is_head", [True, False])
def test_the_first_treebank_decides_how_words_attach(write, noun_is_head):
    """The other is far larger, and alone has most of the nouns."""
    nouns = ["boats", "walls", "trains", "hills"]
    first = write(toy(nouns[:2], noun_is_head=noun_is_head), "en_first.conllu")
    other = write(toy(nouns, noun_is_head=not noun_is_head) * 5, "other.conllu")
    nlp = spacy.load(train([first, other], "out", overrides={**SMALL, "training.max_steps": 150}))
    for noun in nouns:
        doc = nlp(f"Wait on {noun}")
        assert [token.head.i for token in doc] == ([0, 2, 0] if noun_is_head else [0, 0, 1])
        assert "arc_treebank" not in str(doc.user_data)


FOREIGN = conllu("""
    1   Il    lui    PRON X Case=Nom    2 nsubj:x _ NER=B-PER
    2   parle parler VERB X Mood=Ind    0 root    _ _
    3-4 aux   _      _    _ _           _ _       _ _
    3   à     à      ADP  X _           5 case    _ _
    4   les   le     DET  X Mood=Ind    5 det     _ _
    5   Huns  Hun    PROPN X _          2 iobj    _ _
""")


def test_the_others_add_no_label_rule_or_lemma(write, tmp_path):
    write(FRENCH * 2, "a/fr_a-ud-train.conllu")
    write(FRENCH, "a/fr_a-ud-dev.conllu")
    write(ENGLISH, "a/fr_a-ud-test.conllu")
    write(FOREIGN + FRENCH.replace("prix", "PRIX") + ENGLISH, "b/pt_b-ud-train.conllu")
    write(PORTUGUESE, "b/pt_b-ud-dev.conllu")
    write("Attribution-ShareAlike 4.0", "b/LICENSE.txt")
    alone, joint = (
        train(given, f"out-{len(given)}", overrides=BRIEF) for given in ("a", ["a", "b"])
    )
    assert (joint.parent / "corpus/other-1.conllu").read_text("utf-8") == FOREIGN
    assert sources(joint) == [("a", ""), ("b", "CC BY-SA 4.0")]
    assert str(tmp_path) not in (joint / "config.cfg").read_text("utf-8")
    assert (joint / "tokenizer").read_bytes() == (alone / "tokenizer").read_bytes()
    one, other = (spacy.load(model).get_pipe("arc_parser") for model in (alone, joint))
    assert other.label_data == one.label_data
    assert other.inventory.head(Tags).to_data() == one.inventory.head(Tags).to_data()
    assert "lui" not in [token.lemma_ for token in spacy.load(joint)("Il parle aux Huns")]


def test_relations_back_off_and_unknown_tokens_come_apart():
    french = [Sentence.from_text(block) for block in FRENCH.strip().split("\n\n")]
    conventions = Conventions.of(french)
    sentence = conventions.impose_on(Sentence.from_text(FOREIGN))
    check_structure(sentence)
    assert [row[DEPREL] for row in sentence.rows] == ["nsubj", "root", "case", "det", "_"]
    assert [row[HEAD] for row in sentence.rows] == list("20552")
    assert {row[LEMMA] for row in sentence.rows} == {"_"}
    owls = Sentence.from_text(ENGLISH.split("\n\n")[0])
    fitted = map(conventions.impose_on, [owls, french[0]])
    assert "".join(raw_text(fitted)) == "Owls don't sing. Il va au port.\n"


@pytest.mark.parametrize("augmenter", [None, create_lower_casing_augmenter(1.0)])
def test_the_reader_marks_the_others_and_repeats_a_small_first_one(write, tmp_path, augmenter):
    first, second = write(FRENCH, "a.conllu"), write(FRENCH * 6, "b.conllu")
    convert(write(FRENCH * 3, "c.conllu"), tmp_path / "c.spacy")
    others = [second, tmp_path / "c.spacy"]
    corpus = ConlluCorpus(first, others=others, max_sentences=1, augmenter=augmenter)
    examples = corpus(spacy.blank("fr"))
    counts = Counter(treebank_number(example.predicted) for example in examples)
    assert counts[1] == 12 and counts[2] == 6 and counts[0] == 3 * 2


def test_settings_by_size_count_the_others(write):
    def steps(train_file, others):
        config = read_config("default", {"paths.train": str(train_file)})
        if others:
            add_other_treebanks(config, others)
        return spacy.registry.resolve(config.interpolate()["by_size"])["max_steps"]

    small, large = write(FRENCH * 100, "a.conllu"), write(FRENCH * 300, "b.conllu")
    assert steps(small, []) < steps(small, [small, small]) == steps(large, [])


@pytest.mark.parametrize("config", sorted(CONFIG_FOLDER.glob("*.cfg")), ids=lambda path: path.stem)
def test_each_config_reads_others_under_spacy_train(config, write):
    paths = {"paths.train": str(write(FRENCH)), "paths.others": [str(write(ENGLISH, "b.conllu"))]}
    settings = spacy.util.load_config(config, paths).interpolate()
    assert settings["corpora"]["train"]["others"] == paths["paths.others"]
