"""`.spacy` files, always with the user data that makes them lossless."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import DEFAULT_ENCODING, STANDARD_STREAM, PathLike, file_type, files_in, replacing
from ..treebank.reader import CONLLU_TYPES, FaultHandler, read_sentences
from ..treebank.sentence import Sentence
from .to_conllu import to_sentences

DOC_BIN_TYPE = ".spacy"
TREEBANK_TYPES = (*CONLLU_TYPES, DOC_BIN_TYPE)


def read_doc_bin(path: PathLike) -> DocBin:
    try:
        return DocBin().from_disk(Path(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: this is not a .spacy file, or it is damaged") from None


@contextmanager
def writing_doc_bin(path: PathLike | None) -> Iterator[DocBin]:
    """Yield a DocBin to fill, then write it to `path` or to standard output."""
    doc_bin = DocBin(store_user_data=True)
    if path is None or path == STANDARD_STREAM:
        if sys.stdout.isatty():
            raise InputError("a .spacy file is binary: name it with -o, or redirect the output")
        yield doc_bin
        sys.stdout.buffer.write(doc_bin.to_bytes())
        sys.stdout.buffer.flush()
    elif Path(path).suffix.lower() in (".gz", ".xz"):
        raise InputError(f"{path}: a .spacy file is compressed already, and spaCy reads no other")
    else:
        with replacing(path) as draft:
            yield doc_bin
            doc_bin.to_disk(draft)


def read_any_sentences(
    source: PathLike, *, encoding: str = DEFAULT_ENCODING, on_fault: FaultHandler | None = None
) -> Iterator[Sentence]:
    """The sentences of a CoNLL-U or .spacy file, or of a folder of them."""
    for path in files_in(source, TREEBANK_TYPES):
        if file_type(path) == DOC_BIN_TYPE:
            yield from to_sentences(read_doc_bin(path).get_docs(Vocab()))
        else:
            yield from read_sentences(path, encoding=encoding, on_fault=on_fault)
