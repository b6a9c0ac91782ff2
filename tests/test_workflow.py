"""`spacy project run all`, from an empty folder to an installed pipeline."""

import io
import json
import os
import site
import subprocess
import sys
import tarfile
import threading
import venv
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from xml.etree import ElementTree

import pytest
import spacy
from support import FRENCH, run

from spacy_arcs import InputError
from spacy_arcs.workflow import steps
from spacy_arcs.workflow.download import download_treebank


def run_all(folder, workflow="all", **variables):
    options = [item for key, value in variables.items() for item in (f"--vars.{key}", str(value))]
    command = [sys.executable, "-m", "spacy", "project", "run", workflow, folder, *options]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture
def project(tmp_path):
    assert run("project", tmp_path / "project").returncode == 0
    return tmp_path / "project"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A stand-in for the UD repositories on the loopback address."""
    folder = tmp_path / "site" / "UD_French-Toy" / "archive" / "refs" / "tags"
    folder.mkdir(parents=True)
    files = {"fr_toy-ud-train.conllu": FRENCH * 15, "stats.xml": "", "old/fr_x.conllu": ""}
    with tarfile.open(folder / "r2.16.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"UD_French-Toy-r2.16/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    (folder / "r2.10.tar.gz").write_bytes((folder / "r2.16.tar.gz").read_bytes()[:-60])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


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
    (packaged,) = (project / "packages").iterdir()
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
    subprocess.run([*install, wheel, packaged], check=True)
    packages = next((tmp_path / "env").rglob("site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    assert "Requires-Dist: spacy-arcs" in next(packages.glob("en_arcs-*/METADATA")).read_text()
    code = """
import spacy, sys
doc = spacy.load("en_arcs")("The baker closed the shop.")
print(doc[2].dep_, sys.modules["spacy_arcs"].__file__)
"""
    label, home = subprocess.check_output([python, "-c", code], cwd=tmp_path, text=True).split(
        maxsplit=1
    )
    assert label == "ROOT" and Path(home).is_relative_to(packages)


def test_a_downloaded_treebank_with_no_dev_file(project, mirror):
    result = run_all(project, treebank="UD_French-Toy", mirror=mirror, max_steps=20, name="toy")
    assert result.returncode == 0 and "are held out" in result.stdout, result.stdout
    assert [path.name for path in project.glob("assets/ud/*/*")] == ["fr_toy-ud-train.conllu"]
    assert next((project / "packages").iterdir()).name.startswith("fr_toy-0.0.1")
    assert (project / "corpus" / "dev.spacy").exists()


def test_a_local_folder_with_an_odd_name_and_a_fault(project, write):
    treebank = write(FRENCH + "1\tbad", "l'arbre à données/fr_x-train.conllu").parent
    result = run_all(project, treebank=treebank)
    assert result.returncode and "fr_x-train.conllu, line 21" in result.stdout
    assert "Traceback" not in result.stdout and not (project / "training").exists()


@pytest.mark.parametrize(
    ("name", "release", "message"),
    [
        ("UD_French-Toi", "r2.16", "check the treebank's name"),
        ("UD_French-Toy", "r2.10", "cannot download"),
        ("UD_French-Toy", "2.1", "with an r"),
        ("my/folder", "r2.16", "not a folder"),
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


def test_distillation(project, write):
    treebank = write(FRENCH * 15, "bank/fr_toy-train.conllu").parent
    options = {"treebank": treebank, "teacher": "default", "max_steps": 60}
    result = run_all(project, "distill", **options)
    assert result.returncode and "no raw text" in result.stdout
    assert not (project / "teacher").exists()

    write("Il va au port.\n\nIl va au marché.\n\nIl va au marché.\n", "project/raw/a.txt")
    result = run_all(project, "distill", **options)
    assert result.returncode == 0, result.stdout
    silver = (project / "teacher" / "silver.conllu").read_text("utf-8")
    assert silver.count("# text") == 1 and "3-4\tau\t" in silver and "marché" in silver
    assert "marché" in spacy.load(project / "training" / "model-best").vocab.strings
    assert list(project.glob("packages/fr_arcs-*.whl"))
