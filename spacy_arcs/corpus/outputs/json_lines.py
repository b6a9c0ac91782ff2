"""JSON Lines as the output of a run, with a sentence on each line."""

import json
from typing import Any

from ...treebank.columns import other_cells
from ...treebank.entities import UNKNOWN, find_entities, place_words
from ...treebank.sentence import COLUMN_NAMES, EMPTY, FORM, HEAD, ID, RANK_COMMENT, Row, Sentence
from ...treebank.spacing import raw_text
from ..inputs import OutputStyle
from ..kept_entities import EntityNeed
from .sentences import OutputTree, SentenceOutput

_FIELDS = [name.lower() for name in COLUMN_NAMES]


class JsonLinesOutput(SentenceOutput):
    format = "jsonl"

    @property
    def entity_need(self) -> EntityNeed:
        return "all" if self.entities else "own"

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
    if entry.entity_tags and set(entry.entity_tags) != {UNKNOWN}:
        record["entities"] = _entities(sentence, entry.entity_tags, record["text"])
    for comment in sentence.comments:
        if match := RANK_COMMENT.fullmatch(comment):
            record[match[1]] = json.loads(match[2])
    return record


def _entities(sentence: Sentence, tags: list[str], text: str | None) -> list[dict[str, Any]]:
    """Describe the entities, with their offsets in the text, or in the one that the forms spell."""
    entities = find_entities(tags)
    if not entities:
        return []
    if not text or text == EMPTY:
        text = "".join(raw_text([sentence]))
    places = place_words(sentence)
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    records = []
    for first, stop, label in entities:
        start, end = offsets[places[first][0]], offsets[places[stop - 1][1] - 1] + 1
        word_ids = list(range(first + 1, stop + 1))
        records.append(
            {"label": label, "text": text[start:end], "start": start, "end": end, "words": word_ids}
        )
    return records


def _word(row: Row) -> dict[str, Any]:
    values: list[Any] = [None if value == EMPTY else value for value in row]
    values[ID] = int(row[ID])
    values[FORM] = row[FORM]  # which may really be "_"
    if row[HEAD] != EMPTY:
        values[HEAD] = int(row[HEAD])
    return dict(zip(_FIELDS, values, strict=True))
