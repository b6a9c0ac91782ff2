"""`.spacy` files, always with the user data that makes them lossless."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy.tokens import DocBin

from ..errors import InputError
from ..files import STANDARD_STREAM, PathLike, replacing

DOC_BIN_TYPE = ".spacy"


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
