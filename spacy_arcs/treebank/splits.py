"""From a folder of CoNLL-U files to one checked file for each of train, dev and test."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, files_in, writing
from ..trees import NONE
from .reader import CONLLU_TYPES, FaultHandler, read_sentences
from .sentence import Sentence

# With no dev file, one sentence in this many is held out.
_HOLD_OUT_EVERY = 20

_SPLIT = re.compile(
    r"(?<![a-z])(train(?:ing)?|dev(?:el(?:opment)?)?|valid(?:ation)?|test)(?![a-z])"
)
_SPLIT_OF = {"tra": "train", "dev": "dev", "val": "dev", "tes": "test"}
_LANGUAGE_PREFIX = re.compile(r"([a-z]{2,3})[_-]")

logger = logging.getLogger("spacy_arcs")


def find_files(treebank: PathLike) -> dict[str, list[Path]]:
    """The files of each split, by the words "train", "dev" and "test" in their names.

    If none is named for training, those named for nothing are. A single file is training data.
    """
    if not Path(treebank).exists():
        raise InputError(f"{treebank}: no such file or folder")
    if not Path(treebank).is_dir():
        return {"train": [Path(treebank)], "dev": [], "test": []}
    files: dict[str, list[Path]] = {"train": [], "dev": [], "test": []}
    others: list[Path] = []
    for path in map(Path, files_in(treebank, CONLLU_TYPES)):
        names = _SPLIT.findall(path.name.lower())
        (files[_SPLIT_OF[names[-1][:3]]] if names else others).append(path)
    if files["train"] and others:
        names = [path.name for path in others]
        logger.warning(f"Left out, as not named train, dev or test: {', '.join(names)}")
    files["train"] = files["train"] or others
    if not files["train"]:
        raise InputError(f"{treebank}: there is no training file, such as xx_name-ud-train.conllu")
    return files


def guess_language(treebank: PathLike) -> str | None:
    """The code that begins the training files' names, as in "fr_sequoia-ud-train.conllu"."""
    matches = [_LANGUAGE_PREFIX.match(path.name) for path in find_files(treebank)["train"]]
    codes = {match[1] if match else None for match in matches}
    return codes.pop() if len(codes) == 1 else None


def prepare_splits(
    treebank: PathLike,
    folder: PathLike,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> list[Path]:
    """Check every sentence, and write train.conllu, dev.conllu and any test.conllu in `folder`."""
    files = find_files(treebank)
    targets = {split: Path(folder, f"{split}.conllu") for split in files}

    def read(split: str) -> Iterator[Sentence]:
        for path in files[split]:
            for index, sentence in enumerate(
                read_sentences(path, encoding=encoding, on_fault=on_fault)
            ):
                if index == 0 and len(files[split]) > 1 and "newdoc" not in sentence.metadata():
                    sentence.comments.insert(0, "# newdoc")
                yield sentence

    counts, with_arcs = dict.fromkeys(files, 0), set()
    with ExitStack() as stack:
        wanted = ["train", "dev", "test"] if files["test"] else ["train", "dev"]
        outputs = {split: stack.enter_context(writing(targets[split])) for split in wanted}
        for split in wanted:
            for index, sentence in enumerate(read(split)):
                held_out = split == "train" and not files["dev"] and index % _HOLD_OUT_EVERY == 1
                used_as = "dev" if held_out else split
                outputs[used_as].write(sentence.to_text())
                counts[used_as] += 1
                if max(sentence.heads()) > NONE:
                    with_arcs.add(used_as)
        for split in "train", "dev":
            if not counts[split]:
                raise InputError(f"{treebank}: there are too few sentences for a {split} set")
            if split not in with_arcs:
                raise InputError(f"{treebank}: the {split} set has no arcs: every HEAD is _")
    if not files["dev"]:
        logger.warning(
            f"There is no dev file, so {counts['dev']:,} of the {counts['train'] + counts['dev']:,}"
            f" training sentences are held out as {targets['dev'].name}."
        )
    return [targets[split] for split in wanted]
