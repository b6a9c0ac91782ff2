"""Fitting several inputs into one valid output: the same columns throughout, and unique ids."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from ..files import PathLike, is_stream
from ..formats.sentence_ids import SeenIds, rename_if_taken, text_prefix
from ..treebank.columns import check_columns, columns_of, merge_columns
from ..treebank.reader import read_sentences
from ..treebank.sentence import COLUMN_NAMES, Sentence
from .streaming import InputBatch, InputFormat, OutputStyle, format_of


def fit_together(
    batches: Iterable[InputBatch],
    paths: Sequence[PathLike],
    input_format: InputFormat | None,
    encoding: str,
) -> Iterator[InputBatch]:
    """Give the batches, which were read from `paths`, the style of the file that they all go to."""
    formats = [format_of(path, input_format) for path in paths]
    treebanks = [path for path, name in zip(paths, formats, strict=True) if name == "conllu"]
    is_mixed = bool(treebanks) and len(paths) > 1
    samples = [x for path in treebanks for x in _first_sentence(path, encoding)] if is_mixed else []
    style, file_number, kinds = None, 0, set(formats)
    with closing(SeenIds()) as seen:
        for batch in batches:
            sentences = batch.items if batch.format == "conllu" else []
            file_number += batch.is_first
            is_top = style is None
            style = style or OutputStyle(
                merge_columns([*map(columns_of, [*sentences[:1], *samples]), COLUMN_NAMES]),
                any(map(Sentence.has_graph, [*sentences[:1], *samples])),
                text_prefix(kinds),
            )
            for sentence in sentences:
                if sentence.plus:
                    check_columns(sentence, style.columns)
                if is_mixed:
                    rename_if_taken(sentence, file_number, kinds, seen)
            yield batch._replace(style=style._replace(is_top=is_top))


def _first_sentence(path: PathLike, encoding: str) -> list[Sentence]:
    """Peek into a file. Its faults are reported when its turn comes."""
    if is_stream(path):
        return []
    with closing(read_sentences(path, encoding=encoding, on_fault=lambda fault: None)) as sentences:
        return [first] if (first := next(sentences, None)) else []
