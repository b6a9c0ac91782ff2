"""Writing a stream of parsed Docs as CoNLL-U, JSON Lines or a DocBin."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError
from ..files import PathLike, file_type, writing
from ..graph.enhanced import write_deps
from ..graph.word_lists import load_word_lists
from ..treebank.sentence import COLUMN_NAMES, EMPTY, FORM, HEAD, ID, Sentence
from .doc_bins import DOC_BIN_TYPE, writing_doc_bin
from .streaming import ParsedBatch
from .to_conllu import SentenceWriter

_FORMAT_OF = {".jsonl": "jsonl", DOC_BIN_TYPE: "spacy"}


@contextmanager
def open_output(
    path: PathLike | None, output_format: str | None = None, *, enhanced: bool = False
) -> Iterator[Callable[[ParsedBatch], None]]:
    """Yield a function that writes a batch. A file appears only once it is complete."""
    output_format = output_format or _FORMAT_OF.get(file_type(path or ""), "conllu")
    if output_format == "spacy":
        if enhanced:
            raise InputError("a Doc has no place for enhanced arcs: write conllu or jsonl")
        with writing_doc_bin(path) as doc_bin:

            def add(batch: ParsedBatch) -> None:
                for doc in batch.docs:
                    doc_bin.add(doc)

            yield add
        return
    writer = SentenceWriter()
    encode = _json_line if output_format == "jsonl" else Sentence.to_text
    with writing(path) as file:

        def write(batch: ParsedBatch) -> None:
            sentences = writer.convert(*batch)
            for sentence in sentences if enhanced else ():
                write_deps(sentence, load_word_lists())
            file.write("".join(map(encode, sentences)))
            file.flush()

        yield write


def _json_line(sentence: Sentence) -> str:
    words = []
    for row in sentence.words():
        values: list[Any] = [None if value == EMPTY else value for value in row]
        values[ID], values[FORM] = int(row[ID]), row[FORM]
        values[HEAD] = values[HEAD] and int(row[HEAD])
        words.append(dict(zip(map(str.lower, COLUMN_NAMES), values, strict=True)))
    metadata = sentence.metadata()
    record = {"sent_id": metadata.get("sent_id"), "text": metadata.get("text"), "words": words}
    return json.dumps(record, ensure_ascii=False) + "\n"
