"""The cache of compiled code is never stale, and never in the way."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import spacy_arcs

KERNEL = """
from ..jit import kernel
from ..trees import NONE


@kernel
def none():
    return NONE
"""
CALL = "from spacy_arcs.text.probe import none; print(none(), none.stats.cache_hits.total())"


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with one more kernel that compiles quickly."""
    skipped = shutil.ignore_patterns("__pycache__", "pretrained")
    folder = tmp_path / "spacy_arcs"
    shutil.copytree(Path(spacy_arcs.__file__).parent, folder, ignore=skipped)
    (folder / "text" / "probe.py").write_text(KERNEL)
    return folder


def call(package, before=""):
    """The kernel's result, and whether its code came from the cache."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(package.parent / "cache")}
    command = [sys.executable, "-B", "-c", before + CALL]
    output = subprocess.check_output(command, cwd=package.parent, env=environment)
    return tuple(map(int, output.split()))


def test_a_constant_in_another_folder_is_watched(package):
    assert call(package) == (-2, 0)
    trees = package / "trees.py"
    trees.write_text(trees.read_text().replace("NONE = -2", "NONE = -7"))
    assert call(package) == (-7, 0)


def test_a_damaged_cache_is_made_again(package):
    call(package)
    for suffix, length in ("nbi", 0), ("nbc", 100):
        (path,) = package.parent.glob(f"cache/*/*.{suffix}")
        path.write_bytes(path.read_bytes()[:length])
        assert call(package) == (-2, 0)
    assert call(package) == (-2, 1)


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_no_room_for_the_cache(package):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)); "
    assert call(package, limit) == (-2, 0)
