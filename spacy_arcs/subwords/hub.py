"""Fetching a model's tokenizer, card and input embeddings from the Hugging Face hub.

The hub's own client makes the requests, and so its endpoint, token and offline mode apply.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
    utils,
)

from ..errors import InputError
from ..files import replacing
from .layout import CARD, LICENCES, TOKENIZER, WEIGHTS, find_layout, folder_layout
from .weights import find_table

_BYTES_A_REQUEST = 16 << 20


def fetch_model(name: str) -> Path:
    """Return a folder with all that is needed of a model. Only the first call downloads it."""
    try:
        utils.validate_repo_id(name)
    except ValueError:
        raise InputError(f"{name} is neither a folder nor the name of a model") from None
    folder = Path(constants.HF_ASSETS_CACHE, "spacy-arcs", name.replace("/", "--"))
    if (folder / WEIGHTS).is_file():
        return folder
    if snapshot := _whole_snapshot(name):
        return snapshot
    repository = _Repository(name)
    layout = find_layout(name, repository.exists, repository.read)
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / TOKENIZER).write_bytes(repository.read(layout.tokenizer))
        for file in filter(repository.exists, [CARD, *LICENCES]):
            (draft / file).write_bytes(repository.read(file))
        _download_table(repository, layout.weights, draft / WEIGHTS)
    return folder


def _whole_snapshot(name: str) -> Path | None:
    """Find the model in the client's own cache, if another program has put it there."""
    cached = try_to_load_from_cache(name, TOKENIZER)
    if not isinstance(cached, str):
        return None
    folder = Path(cached).parent
    try:
        folder_layout(folder)
    except InputError:
        return None
    if try_to_load_from_cache(name, CARD) is None:
        # The card names the licence, and few programs fetch it. Training can do without.
        with suppress(InputError), _explaining_failure(name):
            get_hf_file_metadata(hf_hub_url(name, CARD))  # which, offline, fails with no retries
            hf_hub_download(name, CARD, revision=folder.name)
    return folder


class _Repository:
    """A model's files on the hub, all from the commit at which the first of them was found."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._commit: str | None = None
        if not any(map(self.exists, [TOKENIZER, "config.json", CARD])):
            raise _unknown(name)

    def exists(self, file: str) -> bool:
        with _explaining_failure(self.name):
            try:
                metadata = get_hf_file_metadata(self._url(file))
            except utils.HfHubHTTPError as error:
                if _status(error) == 404:
                    return False
                raise
        self._commit = self._commit or metadata.commit_hash
        return True

    def read(self, file: str) -> bytes:
        return self._get(file, {}).content

    def read_range(self, file: str, start: int, stop: int) -> bytes:
        headers = {"Range": f"bytes={start}-{stop - 1}", "Accept-Encoding": "identity"}
        response = self._get(file, headers)
        if response.status_code != 206 or len(response.content) != stop - start:
            raise InputError(
                f"{constants.ENDPOINT} did not send the part of {file} that was asked for. Try "
                f"again, or first fetch the whole model with: hf download {self.name}"
            )
        return response.content

    def _get(self, file: str, headers: dict[str, str]) -> Any:
        with _explaining_failure(self.name):
            response = utils.http_backoff(
                "GET",
                self._url(file),
                headers=utils.build_hf_headers() | headers,
                timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
            )
            utils.hf_raise_for_status(response)
        return response

    def _url(self, file: str) -> str:
        return hf_hub_url(self.name, file, revision=self._commit)


def _download_table(repository: _Repository, file: str, target: Path) -> None:
    """Copy the input embeddings into a safetensors file of their own."""
    read = partial(repository.read_range, file)
    table = find_table(read, f"{repository.name}/{file}")
    size = table.stop - table.start
    with (
        target.open("wb") as output,
        utils.tqdm(
            desc=repository.name, total=size, unit="B", unit_scale=True, disable=None
        ) as progress,
    ):
        output.write(table.header())
        for start in range(table.start, table.stop, _BYTES_A_REQUEST):
            progress.update(output.write(read(start, min(start + _BYTES_A_REQUEST, table.stop))))


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each version of the client raises those of another HTTP library
        if _status(error) in (401, 403):
            raise _unknown(name) from error
        raise InputError(
            f"cannot download {name} from {constants.ENDPOINT}, and it is not in the cache. "
            f"Check the network, or name a folder that holds the model. {error}"
        ) from error


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _unknown(name: str) -> InputError:
    return InputError(
        f"{name} is neither a folder, nor an installed pipeline, nor a model that is open to you "
        f"at {constants.ENDPOINT}. Check the name, and for a private or gated model set HF_TOKEN"
    )
