"""A page of trees, with the doubtful arcs marked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..treebank.entities import find_entities, read_tags
from ..treebank.sentence import CONFIDENCE, MISC, Row, Sentence
from .diagram import Bracket, Diagram, Word
from .page import document, legend, scroller, sentence_caption

DOUBTFUL_BELOW = 0.9

_CONFIDENCE_ITEM = re.compile(rf"(?:^|\|){CONFIDENCE}=([01](?:\.[0-9]+)?)(?:\||$)")
_LEGEND = legend(
    {"": f"confidence of {DOUBTFUL_BELOW} or more", "doubtful": "doubtful, with its confidence"}
)


def tree_figures(sentences: Iterable[Sentence], *, entities: bool = False) -> str:
    """Draw a figure for each sentence, with the legend before the first that has confidences.

    With `entities`, those that MISC marks are drawn under their words.
    """
    parts = []
    has_legend = False
    for sentence in sentences:
        confidences = [_confidence(row) for row in sentence.words()]
        if not has_legend and any(confidence is not None for confidence in confidences):
            has_legend = True
            parts.append(_LEGEND)
        parts.append(_figure(sentence, confidences, _entities(sentence) if entities else []))
    return "".join(parts)


def tree_page_around(chunks: Iterable[str]) -> Iterator[str]:
    """Yield the parts of one HTML file that holds these results of `tree_figures`.

    A chunk is read only when its part is asked for.
    """
    return document("Dependency trees", _with_one_legend(chunks))


def _with_one_legend(chunks: Iterable[str]) -> Iterator[str]:
    """Keep the first legend alone. A sentence's text is escaped, so it cannot pass for one."""
    has_legend = False
    for chunk in chunks:
        if has_legend:
            yield chunk.replace(_LEGEND, "")
        elif chunk:
            has_legend = _LEGEND in chunk
            yield chunk


def _figure(sentence: Sentence, confidences: list[float | None], entities: list[Bracket]) -> str:
    diagram = Diagram.of(sentence)
    words = list(map(_with_confidence, diagram.words, confidences))
    svg = diagram._replace(words=words, entities=entities).to_svg()
    direction = diagram.direction()
    return f"<figure>{sentence_caption([sentence], direction)}{scroller(svg, direction)}</figure>\n"


def _entities(sentence: Sentence) -> list[Bracket]:
    tags = read_tags(replace(sentence, has_entities=True))
    return [Bracket(label, first, stop - 1) for first, stop, label in find_entities(tags)]


def _confidence(row: Row) -> float | None:
    match = _CONFIDENCE_ITEM.search(row[MISC])
    return float(match[1]) if match else None


def _with_confidence(word: Word, confidence: float | None) -> Word:
    if confidence is None:
        return word
    word = word._replace(tooltip=f"confidence {confidence:.3f}")
    if confidence >= DOUBTFUL_BELOW:
        return word
    shown = min(confidence, DOUBTFUL_BELOW - 0.01)  # rounding must not contradict the legend
    return word._replace(label=f"{word.label} {shown:.2f}", mark="doubtful")
