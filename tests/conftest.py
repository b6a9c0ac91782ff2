import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import PROJECT
from thinc.api import fix_random_seed

import spacy_arcs

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", 60)),
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

# A shell makes a background job ignore Ctrl-C. Our commands would inherit that, and never stop.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def seed():
    fix_random_seed(0)


@pytest.fixture(scope="session")
def english():
    return spacy_arcs.load()


@pytest.fixture(scope="session")
def treebanks():
    """A folder of UD treebanks, each in a folder such as UD_English-EWT."""
    default = PROJECT.parent / "shared" / "treebanks"
    folder = Path(os.environ.get("UD_TREEBANKS", default))
    if not folder.is_dir():
        pytest.skip("needs UD treebanks: set UD_TREEBANKS to a folder of them")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(content, name="sample.conllu"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("build") / "source"
    shutil.copytree(PROJECT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    # By default the wheel is built from the sdist, so this tests both.
    subprocess.run(
        [sys.executable, "-m", "build", "-n"], cwd=source, check=True, stdout=subprocess.DEVNULL
    )
    return next((source / "dist").glob("*.whl"))
