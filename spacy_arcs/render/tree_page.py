"""A page of trees, with the doubtful arcs marked."""

import re
from collections.abc import Iterable, Iterator

from ..treebank.sentence import CONFIDENCE, MISC, Row, Sentence
from .diagram import Diagram, Word
from .page import document, legend, scroller, sentence_caption

DOUBTFUL_BELOW = 0.9

_CONFIDENCE_ITEM = re.compile(rf"(?:^|\|){CONFIDENCE}=([01](?:\.[0-9]+)?)(?:\||$)")
_LEGEND = {
    "": f"confidence of {DOUBTFUL_BELOW} or more",
    "doubtful": "doubtful, with its confidence",
}


def tree_page(sentences: Iterable[Sentence]) -> Iterator[str]:
    """The pieces of one HTML file. A sentence is read only when its piece is asked for."""
    return document("Dependency trees", _figures(sentences))


def _figures(sentences: Iterable[Sentence]) -> Iterator[str]:
    explained = False
    for sentence in sentences:
        diagram = Diagram.of(sentence)
        confidences = [_confidence(row) for row in sentence.words()]
        if not explained and any(confidence is not None for confidence in confidences):
            explained = True
            yield legend(_LEGEND)
        svg = diagram._replace(words=[*map(_with_confidence, diagram.words, confidences)]).to_svg()
        direction = diagram.direction()
        yield (
            f"<figure>{sentence_caption([sentence], direction)}"
            f"{scroller(svg, direction)}</figure>\n"
        )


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
