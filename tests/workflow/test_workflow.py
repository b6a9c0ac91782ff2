"""`spacy project run all`, from an empty folder to an installed pipeline."""

import bz2
import json
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
import spacy
from support import FRENCH, PORTUGUESE, run
from weasel.cli.run import project_run

from spacy_arcs import InputError, train
from spacy_arcs.treebank.download import download_treebank
from spacy_arcs.treebank.splits import find_files
from spacy_arcs.workflow import steps


def run_all(folder, workflow="all", **variables):
    options = [item for key, value in variables.items() for item in (f"--vars.{key}", str(value))]
    command = [sys.executable, "-m", "spacy", "project", "run", workflow, folder, *options]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture
def project(tmp_path):
    assert run("project", tmp_path / "project").returncode == 0
    return tmp_path / "project"


def test_the_sample_ends_as_an_installed_pipeline(project, wheel, tmp_path):
    result = run_all(project, max_steps=200)
    assert result.returncode == 0, result.stdout
    scores = json.loads((project / "metrics" / "scores.json").read_text())
    assert scores["file"] == "test.conllu" and scores["raw_text"]["LAS"]["f1"] > 0.4
    assert scores["gold_words_and_sentences"]["Sentences"]["f1"] == 1
    assert "LAS" in "".join(
        ElementTree.parse(project / "metrics/learning-curve.svg").getroot().itertext()
    )
    assert run_all(project, max_steps=200).stdout.count("nothing changed") == 4

    # Having no network, the new environment borrows the dependencies of this one.
    venv.create(tmp_path / "env", symlinks=os.name == "posix")
    python = tmp_path / "env" / ("bin/python" if os.name == "posix" else "Scripts/python.exe")
    (packaged,) = project.glob("packages/*.whl")
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run([*install, "--ignore-installed", wheel, packaged], check=True)
    packages = next((tmp_path / "env").rglob("site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    card = next(packages.glob("en_arcs-*/METADATA")).read_text("utf-8")
    assert card.count("Requires-Dist: spacy-arcs") == 1
    las = [100 * scores[x]["LAS"]["f1"] for x in ("raw_text", "gold_words_and_sentences")]
    assert f"| LAS | {las[0]:.2f} | {las[1]:.2f} |" in card and "on the test set" in card
    assert "| From raw text | From gold words and sentences |" in card
    assert "LOSS" not in card and "SENTS_F" not in card
    code = """
import spacy, sys
doc = spacy.load("en_arcs")("The baker closed the shop.")
print(doc[2].dep_, sys.modules["spacy_arcs"].__file__)
"""
    output = subprocess.check_output([python, "-I", "-c", code], cwd=tmp_path, text=True)
    label, home = output.split(maxsplit=1)
    assert label == "ROOT" and Path(home).is_relative_to(packages)


def test_a_downloaded_treebank_with_no_dev_file(project, mirror):
    result = run_all(project, treebank="UD_French-Toy", mirror=mirror, max_steps=20, name="toy")
    assert result.returncode == 0 and "are held out" in result.stdout, result.stdout
    downloaded = {path.name for path in project.glob("assets/ud/*/*")}
    assert downloaded == {"fr_toy-ud-train.conllu", "LICENSE.txt", "README.md"}
    with zipfile.ZipFile(next(project.glob("packages/fr_toy-0.0.1*"))) as wheel:
        files = {Path(name).name: wheel.read(name) for name in wheel.namelist()}
    card = files["METADATA"].decode()
    assert "License: LGPL-LR" in card and "UD_French-Toy-r2.18 (The toy makers)" in card
    assert "on the dev set" in card and b"Share the toy alike." in files["LICENSES_SOURCES"]
    for private in b"toy@example.org", project.parent.name.encode():
        assert not [name for name, data in files.items() if private in data]
    assert (project / "corpus" / "dev.spacy").exists()


def test_a_local_folder_with_an_odd_name_and_a_fault(project, write):
    treebank = write(FRENCH + "1\tbad", "l'arbre à données/fr_x-train.conllu").parent
    result = run_all(project, treebank=treebank)
    assert result.returncode and "fr_x-train.conllu, line 21" in result.stdout
    assert "Traceback" not in result.stdout and not (project / "training").exists()


@pytest.mark.parametrize(
    ("name", "release", "message"),
    [
        ("UD_French-Toi", "r2.18", "check the treebank's name"),
        ("UD_French-Toy", "r2.10", "cannot download"),
        ("UD_French-Toy", "2.1", "with an r"),
        ("my/folder", "r2.18", "not a folder"),
    ],
)
def test_a_failed_download_is_loud_and_leaves_nothing(mirror, tmp_path, name, release, message):
    with pytest.raises(InputError, match=message):
        download_treebank(name, release, mirror, tmp_path / "cache")
    assert not list(tmp_path.glob("cache/*"))


def test_the_users_own_files_are_never_replaced(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = write(FRENCH, "corpus/fr_x-train.conllu")
    for step in partial(steps.fetch_treebank, "corpus", "", ""), steps.convert_treebank:
        with pytest.raises(InputError, match="holds other files"):
            step()
    with pytest.raises(InputError, match="exists already"):
        steps.create_project(write("title: mine", "project.yml").parent)
    assert mine.read_text("utf-8") == FRENCH


@pytest.fixture
def trained(write, tmp_path, monkeypatch):
    """A project in the current folder, as far as a briefly trained model."""
    monkeypatch.chdir(tmp_path)
    write(FRENCH * 15, "bank/fr_toy-train.conllu")
    write("Il va au marché.", "raw/a.txt")
    steps.fetch_treebank("bank", "", "")
    steps.convert_treebank()
    train("corpus", "training", lang="fr", overrides={"training.max_steps": 2})
    shutil.copytree("training", "teacher")


WRITE_CONFIG = partial(steps.write_config, "default", lang="", vectors="", max_steps=0)
FETCH = partial(steps.fetch_treebank, "bank", "", "")


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("assets/treebank/notes.txt", FETCH),
        ("assets/treebank/fr_toy-train.conllu", FETCH),
        ("assets/config.cfg", WRITE_CONFIG),
        ("corpus/notes.txt", steps.convert_treebank),
        ("teacher/silver.conllu", partial(steps.label_text, "raw", -1)),
        ("metrics/scores.json", partial(steps.evaluate_model, -1)),
        ("packages/fr_toy-1.0-py3-none-any.whl", partial(steps.package_model, "toy", "1.0")),
    ],
)
def test_no_step_replaces_a_file_that_was_added_or_edited(trained, write, name, step):
    mine = write("mine", name)
    with pytest.raises(InputError, match=mine.name):
        step()
    assert mine.read_text() == "mine"
    mine.unlink()
    step()
    step()


def test_a_config_is_not_written_over_itself(trained):
    WRITE_CONFIG()
    with pytest.raises(InputError, match="keep the input"):
        steps.write_config("bank/../assets/config.cfg", lang="", vectors="", max_steps=7)


def test_a_treebank_without_its_text_is_refused(trained, write):
    write("1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n\n" * 40, "bank/fr_toy-train.conllu")
    FETCH()
    with pytest.raises(InputError, match="without its text"):
        steps.convert_treebank()


def test_subfolders_are_read_and_what_is_left_out_is_named(write, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    write(FRENCH, "bank/news/fr_x-train.conllu")
    write(FRENCH * 2, "bank/web/fr_x-train.conllu")
    write(bz2.compress(FRENCH.encode()), "bank/train/fr_y.conllu.bz2")
    write(PORTUGUESE, "bank/dev/fr_y.conllu")
    left_out = ["spare.conllu", "not-to-release/train.conllu", "out/corpus/train.conllu"]
    for name in [*left_out, "out/corpus/.generated"]:
        write(PORTUGUESE, f"bank/{name}")
    FETCH()
    assert all(name in caplog.text for name in left_out)
    assert list(map(len, find_files("assets/treebank").values())) == [3, 1, 0]
    steps.convert_treebank()
    text = Path("corpus/train.conllu").read_text("utf-8")
    assert text.count("# text") == text.count("# sent_id") == 8


def test_the_commands_survive_windows_quoting(project, write, monkeypatch):
    treebank = write(FRENCH * 15, "l'arbre à données/fr_x-train.conllu").parent
    monkeypatch.setattr("weasel.util.commands.is_windows", True)
    project_run(project, "prepare", overrides={"vars.treebank": str(treebank)}, capture=True)
    assert (project / "assets" / "treebank" / "fr_x-train.conllu").exists()


def test_a_misspelt_var_does_not_pass_in_silence(project):
    result = run_all(project, "prepare", treebnak="UD_French-Toy")
    assert "trains on a sample" in result.stdout
    path = project / "project.yml"
    path.write_text(path.read_text("utf-8").replace("vars:\n", "vars:\n  max_step: 5\n"), "utf-8")
    result = run_all(project, "prepare")
    assert result.returncode and "nothing uses: max_step." in result.stdout


def test_distillation(project, write):
    treebank = write(FRENCH * 15, "bank/fr_toy-train.conllu").parent
    options = {"treebank": treebank, "teacher": "default", "max_steps": 60}
    options |= {"config": "english", "lang": "fr"}
    result = run_all(project, "distill", **options)
    assert result.returncode and "no raw text" in result.stdout
    assert not (project / "teacher").exists()

    write("Il va au port.\n\nIl va au marché.\n\nIl va au marché.\n", "project/raw/a.txt")
    result = run_all(project, "distill", **options)
    assert result.returncode == 0, result.stdout
    silver = (project / "teacher" / "silver.conllu").read_text("utf-8")
    assert silver.count("# text") == 1 and "3-4\tau\t" in silver and "marché" in silver
    config = spacy.load(project / "training" / "model-best").config
    assert config["paths"]["silver"] == "teacher/silver.conllu"
    assert list(project.glob("packages/fr_arcs-*.whl"))
