"""Silver data: the sentences of labelled text that are fit to train on."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..files import PathLike, files_in, types_of, writing
from ..treebank.reader import read_sentences
from ..treebank.sentence import Sentence

# Anything longer is a table or a list, more often than not.
_MOST_WORDS = 150


def write_silver(labelled: Path, excluded: Iterable[PathLike], target: Path) -> int:
    """Gather a folder of shards in one file, and return the number of sentences written.

    Repeats are left out, and so is any sentence of the `excluded` files and folders: dev and test
    sets must not find their way into training.
    """
    seen = set(map(Sentence.fingerprint, read_all(excluded)))
    n_known = len(seen)
    with writing(target) as file:
        for sentence in read_all([labelled]):
            key = sentence.fingerprint()
            if len(sentence.rows) <= _MOST_WORDS and key not in seen:
                seen.add(key)
                file.write(sentence.to_text())
        if len(seen) == n_known:
            raise InputError(f"the raw text holds no new sentence of up to {_MOST_WORDS} words")
    return len(seen) - n_known


def read_all(sources: Iterable[PathLike]) -> Iterator[Sentence]:
    """Read these CoNLL-U files, and those in these folders."""
    for source in sources:
        for path in files_in(source, types_of("conllu")):
            yield from read_sentences(path)
