"""Converting between CoNLL-U and spaCy's binary format, with nothing lost."""

from collections.abc import Iterator

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import (
    DEFAULT_ENCODING,
    STANDARD_STREAM,
    PathLike,
    check_output,
    file_type,
    files_in,
    writing,
)
from ..treebank.reader import CONLLU_TYPES, FaultHandler, read_sentences
from .doc_bins import DOC_BIN_TYPE, read_doc_bin, writing_doc_bin
from .from_conllu import read_conllu
from .to_conllu import to_sentences


def convert(
    source: PathLike,
    target: PathLike,
    *,
    sentences_per_doc: int = 10,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> None:
    """Each path's extension gives its format; "-" is CoNLL-U, and `source` may be a folder.

    Docs hold several sentences by default, so that a parser can learn where sentences end.
    """
    types = (*CONLLU_TYPES, DOC_BIN_TYPE)
    if target != STANDARD_STREAM and file_type(target) not in types:
        raise InputError(f"{target}: the name should end in .conllu or .spacy")
    paths = files_in(source, types)
    check_output(target, paths)
    vocab = Vocab()

    def docs(path: PathLike) -> Iterator[Doc]:
        if file_type(path) == DOC_BIN_TYPE:
            return read_doc_bin(path).get_docs(vocab)
        return read_conllu(
            path, vocab, sentences_per_doc=sentences_per_doc, encoding=encoding, on_fault=on_fault
        )

    if file_type(target) == DOC_BIN_TYPE:
        with writing_doc_bin(target) as doc_bin:
            for path in paths:
                for doc in docs(path):
                    doc_bin.add(doc)
        return
    with writing(target) as file:
        for path in paths:
            if file_type(path) == DOC_BIN_TYPE:
                sentences = to_sentences(docs(path))
            else:
                sentences = read_sentences(path, encoding=encoding, on_fault=on_fault)
            file.writelines(sentence.to_text() for sentence in sentences)
