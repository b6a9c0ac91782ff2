"""Converting between CoNLL-U and spaCy's binary format, with nothing lost."""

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
from ..treebank.collector import collecting_rarely
from ..treebank.reader import FaultHandler
from .doc_bins import DOC_BIN_TYPE, TREEBANK_TYPES, read_any_sentences, writing_doc_bin
from .from_conllu import stream_docs


@collecting_rarely()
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
    if target != STANDARD_STREAM and file_type(target) not in TREEBANK_TYPES:
        raise InputError(f"{target}: the name should end in .conllu or .spacy")
    paths = files_in(source, TREEBANK_TYPES)
    check_output(target, paths)
    if {file_type(path) for path in paths} & {file_type(target)} == {DOC_BIN_TYPE}:
        raise InputError(
            "both sides are .spacy: going through CoNLL-U would lose entities and more"
        )
    sentences = read_any_sentences(source, encoding=encoding, on_fault=on_fault)
    if file_type(target) == DOC_BIN_TYPE:
        with writing_doc_bin(target) as doc_bin:
            for doc in stream_docs(Vocab(), sentences, sentences_per_doc):
                doc_bin.add(doc)
    else:
        with writing(target) as file:
            file.writelines(sentence.to_text() for sentence in sentences)
