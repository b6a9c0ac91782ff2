import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.training import Example
from support import ENGLISH, FRENCH, PORTUGUESE, arcs, conllu, run
from thinc.api import Adam

from spacy_arcs import InputError, convert, evaluate, read_conllu, to_conllu, train
from spacy_arcs.pipeline.configs import CONFIG_FOLDER, by_treebank_size

QUICK = {
    "training.max_steps": 60,
    "training.eval_frequency": 30,
    "training.batcher.size": 50,
    "training.dropout": 0.05,
    "training.optimizer.learn_rate.rate": 0.01,
    "components.arc_parser.model.tok2vec.width": 32,
    "components.arc_parser.model.tok2vec.piece_rows": 500,
}
QUICK_OPTIONS = [item for key, value in QUICK.items() for item in (f"--{key}", str(value))]


@pytest.fixture
def treebank(write):
    write(FRENCH, "bank/fr_toy-ud-dev.conllu")
    return write(FRENCH * 10, "bank/fr_toy-ud-train.conllu").parent


def test_train_parse_evaluate(treebank, tmp_path):
    result = run("train", treebank, tmp_path / "out", *QUICK_OPTIONS)
    best = tmp_path / "out" / "model-best"
    assert result.out == f"{best}\n" and "DEP_LAS" in result.err
    assert spacy.load(best).lang == "fr"
    gold = treebank / "fr_toy-ud-dev.conllu"
    parsed = run("parse", gold, "--model", best).out
    scores = json.loads(run("evaluate", gold, "-", "--json", stdin=parsed).out)
    assert scores["LAS"] == {"precision": 1, "recall": 1, "f1": 1}
    report = run("evaluate", gold, "-", stdin=parsed).out
    assert "Words are the gold ones" in report and "Punctuation is counted" in report
    assert "3-4\tau\t" in to_conllu(spacy.load(best)("Il va au port."))


def test_plain_spacy_train_runs_the_shipped_config(treebank, tmp_path):
    train_file, dev_file = sorted(treebank.iterdir(), reverse=True)
    paths = ["--paths.train", train_file, "--paths.dev", dev_file, "--nlp.lang", "fr"]
    command = [
        sys.executable,
        "-m",
        "spacy",
        "train",
        CONFIG_FOLDER / "default.cfg",
        "-o",
        tmp_path,
    ]
    subprocess.run([*command, *paths, *QUICK_OPTIONS], check=True)
    assert spacy.load(tmp_path / "model-best").meta["performance"]["dep_las"] == 1


def test_the_seed_decides_the_weights(treebank, tmp_path):
    def weights(seed):
        best = train(treebank, tmp_path / "out", overrides={**QUICK, "system.seed": seed})
        return (best / "arc_parser" / "model").read_bytes()

    assert weights(1) == weights(1) != weights(2)


def test_a_missing_dev_file_is_held_out_of_train(write, tmp_path, caplog):
    treebank = write(FRENCH * 20, "bank/fr_mine.conllu").parent
    train(treebank, tmp_path / "out", overrides=QUICK)
    assert "2 of the 40 training sentences are held out" in caplog.text
    assert (tmp_path / "out/corpus/train.conllu").read_text("utf-8").count("# text") == 38


@pytest.mark.parametrize(
    ("code", "saved"), [("ko", "ko"), ("vi", "vi"), ("zh", "zh"), ("wbp", "xx")]
)
def test_any_language_code_works(treebank, tmp_path, code, saved):
    nlp = spacy.load(train(treebank, tmp_path / "out", lang=code, overrides=QUICK))
    assert nlp.lang == saved and nlp("Il va").has_annotation("DEP")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"fr_x-dev.conllu": FRENCH}, "no training file"),
        ({"train.conllu": FRENCH}, "--lang"),
        ({"fr_x-train.conllu": ENGLISH, "fr_x-dev.conllu": "1\tbad"}, "fr_x-dev.conllu, line 1"),
        ({"fr_x-train.conllu": conllu("1 a _ _ _ _ _ _ _ _") * 9}, "no arcs"),
        ({"fr_x-train.conllu": ""}, "too few sentences"),
    ],
)
def test_bad_treebanks_are_refused_before_training(write, tmp_path, files, message):
    for name, content in files.items():
        write(content, f"bank/{name}")
    with pytest.raises(InputError, match=message):
        train(tmp_path / "bank", tmp_path / "out")
    assert not (tmp_path / "out" / "model-best").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--config", "fastest"], "one of: "),
        (["--components.arc_parser.system", "arc-lazy"], "arc-lazy"),
        (["--training.max_step", "5"], "max_step"),
        (["--bogus", "5"], "--bogus"),
    ],
)
def test_bad_settings_are_one_message(treebank, tmp_path, options, message):
    result = run("train", treebank, tmp_path / "out", *options)
    assert result.returncode and message in result.err and "Traceback" not in result.err
    assert result.out == ""


@pytest.mark.parametrize("system", ["arc-standard", "arc-eager"])
@pytest.mark.parametrize("config", ["default", "accurate"])
def test_each_config_works_with_each_system_and_when_asked_for_a_gpu(
    treebank, tmp_path, config, system
):
    overrides = {**QUICK, "components.arc_parser.system": system}
    nlp = spacy.load(train(treebank, tmp_path, config=config, overrides=overrides, gpu_id=0))
    assert nlp.get_pipe("arc_parser").system.name == system
    assert nlp.meta["performance"]["dep_las"] == 1


def test_settings_follow_the_size_of_the_treebank(write):
    points = [[10, 100], [1000, 300]]
    sizes = [
        by_treebank_size(write(conllu("1 a _ _ _ _ 0 root _ _") * n), points)
        for n in (1, 104, 9999)
    ]
    assert sizes == [100, 200, 300]


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_an_interrupted_run_leaves_a_usable_model(treebank, tmp_path):
    command = [
        sys.executable,
        "-m",
        "spacy_arcs",
        "train",
        treebank,
        tmp_path / "out",
        *QUICK_OPTIONS,
    ]
    with subprocess.Popen(
        [*command, "--training.max_steps=99999"], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if line.split()[1:2] == ["60"])
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read() and process.wait()
    assert spacy.load(tmp_path / "out" / "model-best")("Il va").has_annotation("DEP")
    assert not list(tmp_path.glob("out/.partial*"))


def test_fine_tuning_learns_new_labels_and_keeps_the_old_skill(write, tmp_path, english):
    mine = ENGLISH.replace("\tadvmod\t", "\tneg\t").replace("\tRB\t", "\tNEG\t")
    overrides = {"training.max_steps": 150, "training.batcher.size": 50}
    best = train(write(mine * 10), tmp_path / "out", base_model="spacy_arcs", overrides=overrides)
    nlp = spacy.load(best)
    assert [(t.dep_, t.tag_) for t in nlp("Owls don't sing.")][2] == ("neg", "NEG")
    assert set(english.get_pipe("arc_parser").labels) < set(nlp.get_pipe("arc_parser").labels)
    text = "The company bought a small factory in March."
    assert arcs(nlp(text)) == arcs(english(text))
    with pytest.raises(InputError, match="is the base model"):
        train(write(mine), tmp_path / "out", base_model=str(best))


def test_static_vectors_are_used_saved_and_fine_tuned(treebank, tmp_path):
    donor = spacy.blank("fr")
    for word in "il", "va", "port":
        donor.vocab.set_vector(word, np.random.normal(size=8).astype(np.float32))
    donor.to_disk(tmp_path / "donor")
    best = train(treebank, tmp_path / "out", vectors=str(tmp_path / "donor"), overrides=QUICK)
    shutil.rmtree(tmp_path / "donor")
    nlp = spacy.load(
        train(
            treebank, tmp_path / "tuned", base_model=str(best), overrides={"training.max_steps": 2}
        )
    )
    encoder = nlp.get_pipe("arc_parser").model.get_ref("tok2vec")
    (before,) = encoder.predict([nlp.make_doc("IL")])
    nlp.vocab.set_vector("il", np.ones(8, np.float32))
    assert not np.allclose(before, encoder.predict([nlp.make_doc("IL")])[0])

    other = spacy.blank("fr")
    with pytest.warns(UserWarning, match="W113"):
        other.add_pipe("arc_parser", source=nlp)
    with pytest.raises(InputError, match="needs the static vectors"):
        other("Il va")
    other.vocab.vectors = nlp.vocab.vectors
    assert arcs(other("Il va")) == arcs(nlp("Il va"))
    with pytest.raises(InputError, match="no static vectors"):
        train(treebank, tmp_path / "out", vectors="spacy_arcs")


def test_spacy_evaluate_agrees_with_ours(treebank, write, tmp_path):
    """From raw text; and with --gold-preproc, where a fused token is one word."""
    best = train(treebank, tmp_path / "out", overrides=QUICK)
    gold = write(FRENCH.replace("5\tdet", "3\tdet", 1) + PORTUGUESE, "gold.conllu")
    convert(gold, tmp_path / "gold.spacy")
    (doc,) = read_conllu(gold, spacy.blank("fr").vocab, sentences_per_doc=10)
    parsed = write(to_conllu(spacy.load(best)(doc.text)), "system.conllu")
    theirs = spacy.cli.evaluate(str(best), tmp_path / "gold.spacy")
    assert 0 < theirs["dep_las"] == evaluate(gold, parsed)["LAS"]["f1"] < 1
    convert(write(FRENCH), tmp_path / "gold.spacy")
    assert spacy.cli.evaluate(str(best), tmp_path / "gold.spacy", gold_preproc=True)["dep_las"] == 1


def test_spacys_tokenizer_is_one_setting_away(treebank, tmp_path):
    overrides = {**QUICK, "nlp.tokenizer.@tokenizers": "spacy.Tokenizer.v1"}
    nlp = spacy.load(train(treebank, tmp_path, overrides=overrides))
    assert isinstance(nlp.tokenizer, spacy.tokenizer.Tokenizer)


@pytest.mark.parametrize("bundled", [True, False])
def test_a_saved_pipeline_trains_further_without_its_treebank(treebank, tmp_path, bundled):
    name = "spacy_arcs"
    if not bundled:
        name = train(treebank, tmp_path / "out", overrides={"training.max_steps": 2})
        shutil.rmtree(tmp_path / "out" / "corpus")
    nlp, path = spacy.load(name), treebank / "fr_toy-ud-dev.conllu"
    tokenizer = nlp.tokenizer.to_bytes()
    docs = (read_conllu(path, nlp.vocab, annotations=flag) for flag in (False, True))
    examples = list(map(Example, *docs))
    assert nlp.update(examples, sgd=Adam())["arc_parser"] > 0
    assert nlp.update(examples)["arc_parser"] > 0
    nlp.add_pipe("ner").add_label("PLACE")
    with nlp.select_pipes(enable="ner"):
        nlp.initialize()
    assert nlp.tokenizer.to_bytes() == tokenizer


def test_the_users_own_corpus_folder_is_never_replaced(treebank, write, tmp_path):
    mine = write(ENGLISH, "out/corpus/train.conllu")
    with pytest.raises(InputError, match="holds other files"):
        train(treebank, tmp_path / "out", overrides=QUICK)
    assert mine.read_text() == ENGLISH
