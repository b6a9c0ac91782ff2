"""Skipping the stages of a rebuild that are done."""

import hashlib
import json
import logging
from collections.abc import Callable
from pathlib import Path

from spacy_arcs.files import writing

logger = logging.getLogger("spacy_arcs")


class Stages:
    """This records in the work folder what each stage's output was made from."""

    def __init__(self, work: Path) -> None:
        self._record = work / "stages.json"
        self._done = json.loads(self._record.read_bytes()) if self._record.exists() else {}

    def run(
        self, name: str, output: Path, inputs: list[object], make: Callable[[], object]
    ) -> None:
        """Call `make`, unless it made `output` from these inputs. A path counts by its contents."""
        digests = list(map(_digest, inputs))
        if output.exists() and self._done.get(name) == digests:
            logger.info(f"Skipping the {name}: nothing has changed.")
            return
        logger.info(f"Making the {name}.")
        self._note(name, None)  # a stage that is stopped may leave a part of its new output
        make()
        self._note(name, digests)

    def _note(self, name: str, digests: list[str] | None) -> None:
        self._done[name] = digests
        with writing(self._record) as file:
            json.dump(self._done, file, indent=1)


def _digest(value: object) -> str:
    if not (isinstance(value, Path) and value.exists()):
        return str(value)
    digest = hashlib.sha256()
    for path in filter(Path.is_file, [value, *sorted(value.rglob("*"))]):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
