import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import FRENCH, PROJECT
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


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A stand-in for the UD repositories on the loopback address."""
    folder = tmp_path / "site" / "UD_French-Toy" / "archive" / "refs" / "tags"
    folder.mkdir(parents=True)
    files = {
        "fr_toy-ud-train.conllu": FRENCH * 15,
        "LICENSE.txt": "Share the toy alike.",
        "README.md": "=== Machine-readable metadata ===\nLicense: LGPL-LR\n"
        "Contributors: The toy makers\nContact: toy@example.org\n",
        "stats.xml": "",
        "old/fr_x.conllu": "",
    }
    with tarfile.open(folder / "r2.18.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"UD_French-Toy-r2.18/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    (folder / "r2.10.tar.gz").write_bytes((folder / "r2.18.tar.gz").read_bytes()[:-60])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("build") / "source"
    shutil.copytree(PROJECT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    # By default the wheel is built from the sdist, so this tests both.
    subprocess.run(
        [sys.executable, "-m", "build", "-n"], cwd=source, check=True, stdout=subprocess.DEVNULL
    )
    return next((source / "dist").glob("*.whl"))
