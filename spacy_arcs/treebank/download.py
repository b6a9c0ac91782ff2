"""Fetching a Universal Dependencies treebank at a fixed release."""

import logging
import os
import re
import shutil
import tarfile
import zlib
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from urllib.error import HTTPError
from urllib.request import urlopen

from tqdm import tqdm

from ..errors import InputError
from ..files import PathLike, replacing

_NAME = re.compile(r"(?:UD_)?([A-Z][A-Za-z_]*-[A-Za-z0-9_]+)")

_RELEASE = re.compile(r"r\d+\.\d+")
_WANTED = re.compile(r"[\w-]+\.conllu|LICENSE\.txt|README\.(md|txt)")
_TIMEOUT_SECONDS = 60

logger = logging.getLogger("spacy_arcs")


def is_ud_name(given: PathLike) -> bool:
    """Say whether this is a treebank's name with its prefix, which no path is likely to be."""
    return isinstance(given, str) and given.startswith("UD_") and bool(_NAME.fullmatch(given))


def user_cache() -> Path:
    """Return the folder that keeps a user's downloads from one run to the next."""
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches, "spacy-arcs", "treebanks").absolute()


def download_treebank(name: str, release: str, mirror: str, cache: Path) -> Path:
    """Return the treebank's folder inside `cache`, after downloading it if it is not there."""
    match = _NAME.fullmatch(name)
    if match is None:
        raise InputError(
            f"the treebank {name!r} is not a folder, nor a UD name such as UD_French-Sequoia"
        )
    if not _RELEASE.fullmatch(release):
        raise InputError(f"write the release with an r, as in r2.18, not as {release!r}")
    folder = cache / f"UD_{match[1]}-{release}"
    if folder.exists():
        return folder
    url = f"{mirror.rstrip('/')}/UD_{match[1]}/archive/refs/tags/{release}.tar.gz"
    logger.info(f"Downloading {url}")
    try:
        with replacing(folder) as draft:
            _unpack(url, draft)
    except HTTPError as error:
        hint = ""
        if error.code == 404:
            hint = ": check the treebank's name, and that it is in this release"
        raise InputError(f"{url} gave {error}{hint}") from None
    except (OSError, EOFError, ValueError, HTTPException, tarfile.TarError, zlib.error) as error:
        raise InputError(f"cannot download {url}: {error}") from None
    return folder


def _unpack(url: str, folder: Path) -> None:
    """Copy out the top-level files that we know by name, so the archive can write nowhere else."""
    folder.mkdir()
    with TemporaryFile() as archive_file:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            size = getattr(response, "length", None)
            with tqdm.wrapattr(
                response, "read", size, unit="B", leave=False, disable=None
            ) as watched:
                shutil.copyfileobj(watched, archive_file)
        archive_file.seek(0)
        with tarfile.open(fileobj=archive_file, mode="r:gz") as archive:
            for member in archive.getmembers():
                parts = PurePosixPath(member.name).parts  # the first is the archive's one folder
                if member.isfile() and len(parts) == 2 and _WANTED.fullmatch(parts[1]):
                    archive.extract(member.replace(name=parts[1]), folder, filter="data")
    if not any(folder.glob("*.conllu")):
        raise ValueError("the archive holds no CoNLL-U file")
