"""Entities for silver data, which any spaCy pipeline finds among the teacher's tokens."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.kept_entities import finds_entities
from ..corpus.parsing import bare_docs
from ..errors import InputError
from ..pipeline.loading import load_pipeline
from ..treebank.entities import BEGIN, INSIDE, OUTSIDE, place_words, write_tags
from ..treebank.sentence import DEPREL, FORM, Row, Sentence
from ..treebank.spacing import without_spaces

_SENTENCES_AT_ONCE = 24
_POSSESSIVES = ("'s", "’s", "'", "’")


def load_recognizer(name: str) -> Language:
    nlp = load_pipeline(name)
    if not finds_entities(nlp):
        raise InputError(f"the pipeline {name!r} finds no entities: it holds {nlp.pipe_names}")
    return nlp


def add_entities(recognizer: Language, sentences: Sequence[Sentence]) -> None:
    """Mark each word of these parsed sentences as inside or outside an entity."""
    # A transformer pads each sentence to the longest of its batch.
    by_length = sorted(sentences, key=lambda x: sum(len(row[FORM]) + 1 for row in x.rows))
    docs = bare_docs(recognizer, by_length, keeps_sources=False).docs
    found = recognizer.pipe(docs, batch_size=_SENTENCES_AT_ONCE)
    for sentence, doc in zip(by_length, found, strict=True):
        write_tags(sentence, _read_tags(doc, sentence))


def _read_tags(doc: Doc, sentence: Sentence) -> list[str]:
    """Match entities to words by their characters, since the pipeline may have merged Tokens."""
    rows, places, text = sentence.words(), place_words(sentence), doc.text
    tags = [OUTSIDE] * len(rows)
    for entity in doc.ents:
        start = len(without_spaces(text[: entity.start_char]))
        stop = len(without_spaces(text[: entity.end_char]))
        words = [word for word, (first, _) in enumerate(places) if start <= first < stop]
        if words and _is_possessive(rows[words[-1]]):
            words.pop()
        for word in words:
            tags[word] = (BEGIN if word == words[0] else INSIDE) + entity.label_
    return tags


def _is_possessive(row: Row) -> bool:
    return row[DEPREL] == "case" and row[FORM].lower() in _POSSESSIVES
