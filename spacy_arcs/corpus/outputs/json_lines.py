"""JSON Lines as the output of a run, with a sentence on each line."""

import json
from typing import Any

from ...treebank.columns import other_cells
from ...treebank.sentence import COLUMN_NAMES, EMPTY, FORM, HEAD, ID, RANK_COMMENT, Row
from ..inputs import OutputStyle
from .sentences import OutputTree, SentenceOutput

_FIELDS = [name.lower() for name in COLUMN_NAMES]


class JsonLinesOutput(SentenceOutput):
    format = "jsonl"

    def format_entries(self, entries: list[OutputTree], style: OutputStyle) -> str:
        return "".join(json.dumps(_record(entry), ensure_ascii=False) + "\n" for entry in entries)


def _record(entry: OutputTree) -> dict[str, Any]:
    sentence, metadata = entry.sentence, entry.sentence.metadata()
    record: dict[str, Any] = {} if entry.record_id is None else {"id": entry.record_id}
    record["sent_id"] = metadata.get("sent_id")
    record["text"] = metadata.get("text")
    record["words"] = list(map(_word, sentence.words()))
    if sentence.plus:
        pairs = zip(sentence.words(), record["words"], strict=True)
        record["words"] = [other_cells(sentence, row) | word for row, word in pairs]
    for comment in sentence.comments:
        if match := RANK_COMMENT.fullmatch(comment):
            record[match[1]] = json.loads(match[2])
    return record


def _word(row: Row) -> dict[str, Any]:
    values: list[Any] = [None if value == EMPTY else value for value in row]
    values[ID] = int(row[ID])
    values[FORM] = row[FORM]  # which may really be "_"
    if row[HEAD] != EMPTY:
        values[HEAD] = int(row[HEAD])
    return dict(zip(_FIELDS, values, strict=True))
