"""Converting between CoNLL-U and spaCy's binary format, with nothing lost."""

from collections.abc import Iterator, Sequence
from itertools import chain

from spacy.vocab import Vocab

from ..errors import InputError
from ..faults import FaultHandler
from ..files import (
    DEFAULT_ENCODING,
    STANDARD_STREAM,
    PathLike,
    check_output,
    choose_output_format,
    file_type,
    files_in,
    is_stream,
    writing,
)
from ..host import collecting_rarely
from ..treebank.columns import check_columns, columns_for, format_sentences, header
from ..treebank.entities import spell_out
from ..treebank.sentence import COLUMN_NAMES, Sentence
from .doc_bins import (
    DOC_BIN_TYPE,
    TREEBANK_TYPES,
    holds_entities,
    read_any_sentences,
    writing_doc_bin,
)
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
    """Convert a treebank from the format that `source` names to the one that `target` does.

    "-" is CoNLL-U, and `source` may be a folder.
    Docs hold several sentences by default, so that a parser can learn where sentences end.
    """
    if target != STANDARD_STREAM and file_type(target) not in TREEBANK_TYPES:
        raise InputError(f"{target}: the name should end in .conllu or .spacy")
    to_docs = choose_output_format(target, None, ["conllu", "spacy"]) == "spacy"
    paths = files_in(source, TREEBANK_TYPES)
    check_output(target, paths)
    if to_docs and DOC_BIN_TYPE in map(file_type, paths):
        raise InputError(
            "both sides are .spacy: going through CoNLL-U would lose span groups and more"
        )
    if to_docs:
        read = _read_for_docs
    elif _needs_marks(paths, encoding):
        read = _read_with_marks
    else:
        read = _read_as_it_is
    sentences = chain.from_iterable(read(path, encoding, on_fault) for path in paths)
    if to_docs:
        with writing_doc_bin(target) as doc_bin:
            doc_bin.extend(stream_docs(Vocab(), sentences, sentences_per_doc))
    else:
        with writing(target) as file:
            file.writelines(_in_first_columns(sentences))


def _needs_marks(paths: Sequence[PathLike], encoding: str) -> bool:
    """Say whether entities would be lost or misread if MISC were only copied."""
    if len(paths) == 1 and file_type(paths[0]) != DOC_BIN_TYPE:
        return False
    return any(holds_entities(path, encoding) for path in paths)


def _read_as_it_is(
    path: PathLike, encoding: str, on_fault: FaultHandler | None
) -> Iterator[Sentence]:
    return read_any_sentences(path, encoding=encoding, on_fault=on_fault)


def _read_with_marks(
    path: PathLike, encoding: str, on_fault: FaultHandler | None
) -> Iterator[Sentence]:
    """Read for a file with entities, in which a sentence that has none must say so."""
    for sentence in read_any_sentences(path, encoding=encoding, on_fault=on_fault, entities=True):
        if not sentence.has_entities:
            spell_out(sentence)
        yield sentence


def _read_for_docs(
    path: PathLike, encoding: str, on_fault: FaultHandler | None
) -> Iterator[Sentence]:
    """Read the entities too. Only the end of a stream shows whether its start has them."""
    sentences = read_any_sentences(path, encoding=encoding, on_fault=on_fault, entities=True)
    if not is_stream(path):
        return sentences
    whole = list(sentences)
    for sentence in whole:
        sentence.has_entities = whole[-1].has_entities
    return iter(whole)


def _in_first_columns(sentences: Iterator[Sentence]) -> Iterator[str]:
    """Write the sentences in the columns of the first, which all the others must fit."""
    columns = None
    for sentence in sentences:
        if columns is None:
            columns = columns_for([sentence])
            yield header(columns)
        if sentence.plus or columns != COLUMN_NAMES:
            check_columns(sentence, columns)
        yield from format_sentences([sentence], columns)
