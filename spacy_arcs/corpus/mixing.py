"""Fitting several inputs into one valid output: the same columns throughout, and unique ids."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from ..faults import FaultHandler
from ..files import PathLike, is_stream
from ..formats.sentence_ids import SeenIds, rename_if_taken, text_prefix
from ..treebank.columns import check_columns, columns_of, merge_columns
from ..treebank.reader import read_sentences
from ..treebank.sentence import COLUMN_NAMES, Sentence
from .inputs import Files, InputBatch, OutputStyle, Texts


def read_for_one_file(
    inputs: Files | Texts,
    on_fault: FaultHandler | None,
    *,
    id_prefix: str = "",
    taken_ids: Iterable[str] = (),
) -> Iterator[InputBatch]:
    """Read batches whose sentences can stand in one file, and give each the style of that file.

    `taken_ids` are those of JSON Lines records that other files of the same run have.
    """
    formats, samples = _preview(inputs)
    is_mixed = "conllu" in formats and isinstance(inputs, Files) and len(inputs.paths) > 1
    style = None
    with closing(SeenIds(taken_ids)) as record_ids, closing(SeenIds()) as sent_ids:
        for batch in inputs.batches(on_fault, record_ids):
            if style is None:
                style = _style([*batch.sentences[:1], *samples], id_prefix or text_prefix(formats))
            for sentence in batch.sentences:
                if sentence.plus:
                    check_columns(sentence, style.columns)
                if is_mixed:
                    rename_if_taken(sentence, batch.file_number, formats, sent_ids)
            yield batch._replace(style=style)
            style = style._replace(is_top=False)


def _style(samples: list[Sentence], id_prefix: str) -> OutputStyle:
    columns = merge_columns([*map(columns_of, samples), COLUMN_NAMES])
    return OutputStyle(columns, any(map(Sentence.has_graph, samples)), id_prefix, is_top=True)


def _preview(inputs: Files | Texts) -> tuple[set[str], list[Sentence]]:
    """Find the inputs' formats, and if there are several, the first sentence of each treebank."""
    if isinstance(inputs, Texts):
        return set(), []
    samples = []
    for path in inputs.paths:
        if len(inputs.paths) > 1 and inputs.format_of(path) == "conllu" and not is_stream(path):
            samples += _peek(path, inputs.encoding)
    return set(map(inputs.format_of, inputs.paths)), samples


def _peek(path: PathLike, encoding: str) -> list[Sentence]:
    """Read a file's first sentence, if any. Its faults are reported when its turn comes."""
    with closing(read_sentences(path, encoding=encoding, on_fault=lambda fault: None)) as sentences:
        return list(islice(sentences, 1))
