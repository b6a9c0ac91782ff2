"""Reading parsed Docs back from .spacy files."""

from collections.abc import Iterator

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..doc.noun_chunks import follow_ud_labels
from ..files import PathLike, files_in
from ..formats.doc_bins import DOC_BIN_TYPE, read_doc_bin
from ..relations.factories import register_extension


def read_docs(source: PathLike, vocab: Vocab) -> Iterator[Doc]:
    """Stream Docs from a .spacy file or a folder of them, as the pipeline left them.

    They have their confidences and relations, and their noun chunks follow UD's labels.
    """
    follow_ud_labels(vocab)
    register_extension()
    for path in files_in(source, [DOC_BIN_TYPE]):
        yield from read_doc_bin(path).get_docs(vocab)
