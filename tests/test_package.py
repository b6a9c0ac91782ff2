"""The package as it is built, installed and imported."""

import ast
import configparser
import os
import subprocess
import sys
import zipfile
from importlib.metadata import distribution
from importlib.util import find_spec

import pytest
import spacy
from packaging.requirements import Requirement
from support import ENGLISH, PROJECT


def python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True, **options
    )


def test_the_wheel_is_small_and_whole(wheel):
    assert wheel.stat().st_size <= 12_000_000
    archive = zipfile.ZipFile(wheel)
    names = {name.removeprefix("spacy_arcs/") for name in archive.namelist()}
    assert {"configs/default.cfg", "project.yml", "pretrained/en/README.md", "py.typed"} <= names
    metadata = archive.read(next(name for name in names if name.endswith("METADATA"))).decode()
    assert "MIT AND CC-BY-SA-4.0" in metadata


def test_the_wheel_serves_its_configs_its_workflow_and_spacy_info(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    code = """
import pathlib, spacy
from spacy_arcs.training import configs
from spacy_arcs.workflow import steps
steps.create_project(pathlib.Path("mine"))
configs.read_config("default", {})
print(configs.CONFIG_FOLDER, spacy.info("spacy_arcs")["license"])
"""
    result = python(code, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path / "site")})
    assert result.stdout == f"{tmp_path / 'site' / 'spacy_arcs' / 'configs'} CC BY-SA 4.0\n"
    assert (tmp_path / "mine/project.yml").read_bytes() == (PROJECT / "project.yml").read_bytes()


def test_a_clone_needs_no_links():
    assert not [path for path in PROJECT.iterdir() if path.is_symlink() and path.name[0] != "."]
    assert (PROJECT / "project.yml").is_file() and (PROJECT / "configs/default.cfg").is_file()


def declared_requirements():
    setup = configparser.ConfigParser()
    setup.read(PROJECT / "setup.cfg")
    lines = [setup["options"]["install_requires"], *setup["options.extras_require"].values()]
    return {item.name: item for item in map(Requirement, "\n".join(lines).split())}


def test_all_that_is_imported_is_declared():
    imported = set()
    for path in (PROJECT / "spacy_arcs").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    declared = {name.replace("-", "_") for name in declared_requirements()}
    extras_of_dask = {"distributed"}
    assert imported - sys.stdlib_module_names - declared - extras_of_dask == set()


def test_the_bundled_model_admits_the_oldest_spacy(english):
    (floor,) = (x.version for x in declared_requirements()["spacy"].specifier if x.operator == ">=")
    assert spacy.util.is_compatible_version(floor, english.meta["spacy_version"])


def test_the_wheel_parses_where_nothing_can_be_cached(wheel, tmp_path):
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    # Files in the place of folders stop even root from writing.
    for folder in [path.parent for path in site.rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    blocked = str(site / "spacy_arcs" / "__pycache__")
    environment = {**os.environ, "PYTHONPATH": str(site)}
    environment.update(dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked))
    code = "import spacy; n = spacy.load('spacy_arcs'); print(n.path, n('Rain fell')[0].dep_)"
    result = python(code, cwd=tmp_path, env=environment)
    assert result.stdout == f"{site / 'spacy_arcs' / 'pretrained' / 'en'} nsubj\n"
    assert result.stderr.count("compiling") == 1


def test_other_pipelines_import_only_the_factories(tmp_path):
    code = """
import sys, spacy
before = set(sys.modules)
nlp = spacy.blank("en")
print(*sorted(m for m in set(sys.modules) - before if m.startswith(("spacy_arcs", "numba"))))
nlp.add_pipe("arc_parser")
"""
    modules = python(code, cwd=tmp_path).stdout.split()
    parts = ["about", "pipeline", "pipeline.factories", "relations", "relations.factories"]
    assert modules == ["spacy_arcs", *(f"spacy_arcs.{part}" for part in parts)]


@pytest.mark.skipif(bool(find_spec("torch")), reason="needs an environment without torch")
def test_the_classic_parsers_stay_out_of_the_way_and_ask_for_torch(write, tmp_path):
    code = """
import sys
import spacy_arcs
spacy_arcs.load()("Rain fell.")
assert not [name for name in sys.modules if "spacy_arcs.classic" in name]
sys.argv[1:] = ["train", "treebank", "out", "--config", "biaffine"]
from spacy_arcs.cli import main
try:
    main()
except SystemExit as error:
    print(error)
"""
    write(ENGLISH * 20, "treebank/en_tiny-train.conllu")
    assert 'pip install ".[torch]"' in python(code, cwd=tmp_path).stdout


def test_every_entry_point_loads():
    entry_points = distribution("spacy-arcs").entry_points
    assert "spacy_arcs.ConlluCorpus.v1" in entry_points.names
    assert all(callable(entry_point.load()) for entry_point in entry_points)


def test_it_loads_by_name_with_spacys_keywords():
    assert spacy.load("spacy_arcs", exclude=["arc_parser"]).pipe_names == []


def test_imports_follow_the_layers():
    command = "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"
    assert "0 broken" in python(command, cwd=PROJECT).stdout


def test_no_kernel_reads_out_of_bounds():
    """Compiled code checks no index, so run the kernels' tests once more as plain Python."""
    slow = "exhaustive small_tree longest wide_beam holds_different any_scores refused_exactly"
    tests = "transitions", "layers", "text", "-k", f"not ({' or '.join(slow.split())})"
    command = [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", *tests]
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1", "HYPOTHESIS_EXAMPLES": "6"}
    result = subprocess.run(command, cwd=PROJECT / "tests", env=environment, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()
