"""Downloading from a local stand-in for the hub. Its client reads the environment on import."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from tiny_models import write_model

from spacy_arcs.subwords.weights import Embeddings

COMMIT = "c0ffee" + "0" * 34
FETCH = """
import sys
from spacy_arcs import InputError
from spacy_arcs.subwords.source import model_credit, model_folder
for name in sys.argv[1:]:
    try:
        print(model_folder(name), *model_credit(name)[:3], sep="|")
    except InputError as error:
        print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name, _, rest = self.path.lstrip("/").partition("/resolve/")
        path = self.server.models / name / rest.partition("/")[2]
        status, body = (200, path.read_bytes()) if path.is_file() else (404, b"")
        if "private" in name and self.headers["Authorization"] != "Bearer made-up":
            status, body = 401, b""
        elif self.headers["Range"] and "/stored/" not in self.path:
            status, body = 302, b""  # as the hub sends large files from elsewhere
        elif self.headers["Range"]:
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            status, body = 206, body[first : last + 1]
        self.send_response(status)
        for header in ("Content-Length", len(body)), ("X-Repo-Commit", COMMIT), ("ETag", '"1"'):
            self.send_header(*header)
        if status == 302:
            self.send_header("Location", self.path.replace(COMMIT, "stored"))
        self.end_headers()
        return body

    def do_GET(self):
        self.server.n_bytes += self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        self.server.n_requests += 1


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.models, server.n_bytes, server.n_requests = tmp_path / "models", 0, 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(hub, tmp_path):
    def fetch(*names, **variables):
        environment = {key: x for key, x in os.environ.items() if not key.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path / "home"), "no_proxy": "127.0.0.1", **variables}
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
        command = [sys.executable, "-c", FETCH, *names]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    return fetch


def test_only_the_embeddings_are_downloaded_and_only_once(hub, fetch):
    table = write_model(hub.models / "owls/whole")
    write_model(hub.models / "owls/private", dtype="BF16", sharded=True, subfolder="0_Model")
    lines = fetch("owls/whole", "owls/private", HF_TOKEN="made-up")
    assert lines[0].split("|")[1:] == ["owls/whole", "owls", "Apache-2.0"]
    for line in lines:
        embeddings = Embeddings(Path(line.split("|")[0], "model.safetensors"))
        assert np.array_equal(embeddings.rows(np.arange(len(table))), table)
    assert hub.n_bytes < (hub.models / "owls/whole/model.safetensors").stat().st_size / 10
    hub.n_requests = 0
    assert fetch("owls/whole", "owls/private") == lines and not hub.n_requests


def test_a_model_in_the_clients_own_cache_is_not_downloaded(hub, fetch, write, tmp_path):
    cache = Path("home/hub/models--owls--tiny")
    write(COMMIT, cache / "refs/main")
    write_model(tmp_path / cache / "snapshots" / COMMIT)
    assert fetch("owls/tiny") == [
        f"{tmp_path / cache}/snapshots/{COMMIT}|owls/tiny|owls|Apache-2.0"
    ]
    assert not hub.n_requests


def test_failures_are_explained_and_leave_nothing_behind(hub, fetch, tmp_path):
    for name in "private", "pickled", "cut":
        write_model(hub.models / "owls" / name)
    (hub.models / "owls/pickled/model.safetensors").unlink()
    weights = hub.models / "owls/cut/model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    unknown, private, pickled, cut, path = fetch(
        "owls/unknown", "owls/private", "owls/pickled", "owls/cut", "no/such/folder"
    )
    assert "Check the name" in unknown and "HF_TOKEN" in private
    assert "has no model.safetensors" in pickled and "Try again" in cut
    assert "neither a folder nor the name" in path
    assert not list(tmp_path.glob("home/assets/*/*"))
    assert "Check the network" in fetch("owls/cut", HF_HUB_OFFLINE="1")[0]
