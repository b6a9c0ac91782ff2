"""Writing a stream of parsed Docs as CoNLL-U, JSON Lines or a DocBin."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..files import PathLike, file_type, writing
from ..treebank.sentence import COLUMN_NAMES, EMPTY, FORM, HEAD, ID, Sentence
from .doc_bins import DOC_BIN_TYPE, writing_doc_bin
from .streaming import ParsedBatch
from .to_conllu import SentenceWriter

_FORMAT_OF = {".jsonl": "jsonl", DOC_BIN_TYPE: "spacy"}


@contextmanager
def open_output(
    path: PathLike | None, output_format: str | None = None
) -> Iterator[Callable[[ParsedBatch], None]]:
    """Yield a function that writes a batch. A file appears only once it is complete."""
    output_format = output_format or _FORMAT_OF.get(file_type(path or ""), "conllu")
    if output_format == "spacy":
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
            file.write("".join(map(encode, writer.convert(*batch))))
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
