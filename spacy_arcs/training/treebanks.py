"""The treebanks of a run: finding each by its path or its name, and preparing all but the first."""

import logging
import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..faults import FaultHandler
from ..files import PathLike, file_type, writing
from ..files.generated import is_within
from ..formats.doc_bins import read_any_sentences
from ..treebank.download import download_treebank, is_ud_name, user_cache
from ..treebank.reader import CONLLU_TYPES
from ..treebank.splits import SplitFiles, find_files, named_split, read_joined
from .run_folder import BEST, CORPUS

logger = logging.getLogger("spacy_arcs")


class Treebank(NamedTuple):
    path: Path
    files: SplitFiles


def find_treebanks(given: Sequence[PathLike], release: str, mirror: str) -> list[Treebank]:
    """Find each file or folder, and then download whatever else is the name of a UD treebank."""
    if not given:
        raise InputError("name at least one treebank")
    for item in given:
        if not (Path(item).exists() or is_ud_name(item)):
            raise InputError(
                f"{item}: no such file or folder. To download a treebank, give its name alone, "
                "as in UD_French-Sequoia"
            )
    treebanks = []
    for item in given:
        path = Path(item)
        if not path.exists():
            path = download_treebank(str(item), release, mirror, user_cache())
        treebanks.append(Treebank(path, find_files(path)))
    for one, other in combinations(treebanks, 2):
        if shared := _real_paths(one) & _real_paths(other):
            raise InputError(f"{min(shared)} is given twice: name each treebank once")
    return treebanks


def _real_paths(treebank: Treebank) -> set[Path]:
    return {path.resolve() for path in treebank.files["train"]}


def check_is_no_treebank(output: PathLike, given: Sequence[PathLike]) -> None:
    """Refuse an output that looks like one more treebank, as it does if the true one is forgotten.

    A folder that holds one of the `given` treebanks is a place of work, whatever else is in it.
    """
    path = Path(output)
    if not path.exists():
        is_treebank = is_ud_name(output) or file_type(path) in CONLLU_TYPES
    elif path.is_dir():
        is_treebank = not any(is_within(item, path) for item in given) and _holds_treebank(path)
    else:
        is_treebank = file_type(path) in CONLLU_TYPES
    if is_treebank:
        raise InputError(
            f"{output} looks like a treebank, but the last argument is the folder for the model: "
            "name another after it"
        )


def _holds_treebank(folder: Path) -> bool:
    """Look for CoNLL-U. Beside a model, where parses may lie, only a training file counts."""
    has_model = (folder / BEST).exists()
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if name != CORPUS and name[0] != "."]
        for name in names:
            inner = Path(parent, name).relative_to(folder).as_posix()
            if file_type(name) in CONLLU_TYPES and (not has_model or named_split(inner) == "train"):
                return True
    return False


def prepare_others(
    treebanks: Sequence[Treebank],
    held_out: Sequence[Path],
    folder: Path,
    *,
    encoding: str,
    on_fault: FaultHandler | None,
) -> list[Path]:
    """Check each treebank's training sentences, and write those that `held_out` lacks to a file."""
    excluded = {x.fingerprint() for path in set(held_out) for x in read_any_sentences(path)}
    targets = []
    for number, treebank in enumerate(treebanks, 1):
        targets.append(folder / f"other-{number}.conllu")
        n_kept = n_dropped = 0
        with writing(targets[-1]) as file:
            for sentence in read_joined(treebank.files["train"], encoding, on_fault):
                if sentence.fingerprint() in excluded:
                    n_dropped += 1
                else:
                    n_kept += 1
                    file.write(sentence.to_text())
        if n_dropped:
            logger.warning(
                f"Left out {n_dropped:,} of the sentences of {treebank.path}: they are in the "
                "first treebank's dev or test set."
            )
        if not n_kept:
            raise InputError(f"{treebank.path}: it has no sentence to train on")
    return targets
