"""From a folder of CoNLL-U files to one checked file for each of train, dev and test."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING, PathLike, file_type, files_in, writing
from ..files.generated import RECORD, holds_only_ours
from ..trees import NONE
from .entities import spell_out
from .reader import CONLLU_TYPES, marks_entities, read_sentences
from .sentence import FORM, Sentence
from .wordless import FormTally

# With no dev file, one sentence in this many is held out.
_HOLD_OUT_EVERY = 20

_SPLIT = re.compile(
    r"(?<![a-z])"
    r"(?:(?P<train>train(?:ing)?)|(?P<dev>dev(?:el(?:opment)?)?|valid(?:ation)?)|(?P<test>test))"
    r"(?![a-z])"
)
_LANGUAGE_PREFIX = re.compile(r"([a-z]{2,3})[_-]")

# The paths of a treebank's files, under "train", "dev" and "test".
SplitFiles = dict[str, list[Path]]

logger = logging.getLogger("spacy_arcs")


def find_files(treebank: PathLike) -> SplitFiles:
    """Sort the files into splits, by the words "train", "dev" and "test" in their names.

    A file named for nothing goes by its subfolders' names. If none is named for training, those
    named for nothing are. A single file is training data.
    """
    if not Path(treebank).exists():
        raise InputError(f"{treebank}: no such file or folder")
    if not Path(treebank).is_dir():
        return {"train": [Path(treebank)], "dev": [], "test": []}
    files: SplitFiles = {"train": [], "dev": [], "test": []}
    others: list[Path] = []
    for path in _list_conllu(Path(treebank)):
        inner = path.relative_to(treebank)
        if any(_holds_copies(Path(treebank, folder)) for folder in inner.parents[:-1]):
            logger.warning(f"Left out {path}: its folder holds copies of a treebank's sentences.")
        elif split := named_split(inner.as_posix()):
            files[split].append(path)
        else:
            others.append(path)
    if files["train"]:
        for path in others:
            logger.warning(f"Left out {path}: it is not named train, dev or test.")
    else:
        files["train"] = others
    if not files["train"]:
        raise InputError(f"{treebank}: there is no training file, such as xx_name-ud-train.conllu")
    return files


def named_split(name: str) -> str | None:
    """Find the last word for a split in a file's name."""
    matches = list(_SPLIT.finditer(name.lower()))
    return matches[-1].lastgroup if matches else None


def _list_conllu(folder: Path) -> list[Path]:
    if holds_only_ours(folder):  # and so nothing that is worth naming as left out
        return sorted(path for path in folder.iterdir() if file_type(path) in CONLLU_TYPES)
    return list(map(Path, files_in(folder, CONLLU_TYPES)))


def _holds_copies(folder: Path) -> bool:
    """Recognise our own output, and UD's folder for sources. Both repeat dev and test data."""
    return folder.name == "not-to-release" or (folder / RECORD).exists()


def guess_language(files: SplitFiles) -> str | None:
    """Find the code that begins the training files' names, as in "fr_sequoia-ud-train.conllu"."""
    matches = [_LANGUAGE_PREFIX.match(path.name) for path in files["train"]]
    codes = {match[1] if match else None for match in matches}
    return codes.pop() if len(codes) == 1 else None


def prepare_splits(
    treebank: PathLike,
    files: SplitFiles,
    folder: PathLike,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> list[Path]:
    """Check every sentence, and write train.conllu, dev.conllu and any test.conllu in `folder`."""
    targets = {split: Path(folder, f"{split}.conllu") for split in files}
    counts = dict.fromkeys(files, 0)
    with_arcs = set()
    has_entities = any(marks_entities(path, encoding) for path in chain(*files.values()))
    with ExitStack() as stack:
        wanted = ["train", "dev", "test"] if files["test"] else ["train", "dev"]
        outputs = {split: stack.enter_context(writing(targets[split])) for split in wanted}
        for split in wanted:
            for index, sentence in enumerate(read_joined(files[split], encoding, on_fault)):
                held_out = split == "train" and not files["dev"] and index % _HOLD_OUT_EVERY == 1
                used_as = "dev" if held_out else split
                if has_entities:  # an unmarked sentence now leaves the file that gave it meaning
                    spell_out(sentence)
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


def read_joined(
    paths: list[Path], encoding: str, on_fault: FaultHandler | None
) -> Iterator[Sentence]:
    """Read files as one. Where there are several, each begins a document."""
    for path in paths:
        forms = FormTally(path)
        sentences = read_sentences(path, encoding=encoding, on_fault=on_fault, entities=True)
        for index, sentence in enumerate(sentences):
            if index == 0 and len(paths) > 1 and "newdoc" not in sentence.metadata():
                sentence.comments.insert(0, "# newdoc")
            forms.add([word[FORM] for word in sentence.words()])
            yield sentence
        forms.check()
