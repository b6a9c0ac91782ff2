import json
import subprocess
import sys

import pytest
import spacy
from support import ENGLISH, FRENCH, conllu, run

from spacy_arcs import InputError, to_conllu, train
from spacy_arcs.pipeline.configs import CONFIG_FOLDER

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
