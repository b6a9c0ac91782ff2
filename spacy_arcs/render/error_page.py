"""A page of gold trees over predicted ones, with the errors marked."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..treebank.alignment import Analysis
from ..treebank.metrics import Comparison
from ..treebank.sentence import Sentence
from .diagram import Diagram
from .page import document, legend, scroller, sentence_caption

_WRONG_HEAD, _WRONG_LABEL, _UNMATCHED = "wrong-head", "wrong-label", "unmatched"
_MEANINGS = {
    _WRONG_HEAD: "wrong head",
    _WRONG_LABEL: "right head, wrong label",
    _UNMATCHED: "word that the other side lacks",
}


class _Stretch(NamedTuple):
    """One side's sentences, from one boundary that both sides have to the next."""

    sentences: list[Sentence]
    diagram: Diagram


def error_page(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[str]:
    """The pieces of one HTML file, which leaves out the sentences that have no error."""
    return document("Gold and predicted trees", _body(gold, system))


def _body(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[str]:
    comparison = Comparison(gold, system)
    gold_marks, system_marks = _marks(comparison)
    ends = [{end for _, end in side.sentences} for side in (comparison.gold, comparison.system)]
    shared_ends = sorted(set.intersection(*ends))
    pairs = zip(
        _stretches(gold, comparison.gold, gold_marks, shared_ends),
        _stretches(system, comparison.system, system_marks, shared_ends),
        strict=True,
    )
    wrong = [pair for pair in pairs if any(w.mark for side in pair for w in side.diagram.words)]
    scores = comparison.table()
    yield (
        f"<h1>LAS {100 * scores['LAS'].f1:.2f}, UAS {100 * scores['UAS'].f1:.2f}</h1>\n"
        f"<p>Gold sentences with errors: {sum(len(pair[0].sentences) for pair in wrong):,} of "
        f"{len(gold):,}. The others are left out. Relation subtypes are ignored.</p>\n"
    )
    counts = {mark: system_marks.count(mark) for mark in _MEANINGS}
    yield legend(
        {mark: f"{text} ({counts[mark]:,} in the prediction)" for mark, text in _MEANINGS.items()}
    )
    for pair in wrong:
        yield _figure(*pair)


def _marks(comparison: Comparison) -> tuple[list[str], list[str]]:
    """A mark for each word that the scores count as wrong, and "" for the rest, on either side."""
    system = np.full(len(comparison.system.words), "", object)
    system[comparison.of_match(comparison.has_arc) & ~comparison.right_arc] = _WRONG_LABEL
    system[comparison.of_match(comparison.has_head) & ~comparison.right_head] = _WRONG_HEAD
    system[~comparison.matched] = _UNMATCHED
    gold = np.full(len(comparison.gold.words), "", object)
    gold[comparison.has_head] = _UNMATCHED
    gold[comparison.matches[comparison.matched]] = system[comparison.matched]
    return gold.tolist(), system.tolist()


def _stretches(
    sentences: Sequence[Sentence], analysis: Analysis, marks: list[str], shared_ends: list[int]
) -> Iterator[_Stretch]:
    numbers = (bisect_left(shared_ends, end) for _, end in analysis.sentences)
    remaining = iter(marks)
    for _, group in groupby(zip(numbers, sentences, strict=True), lambda pair: pair[0]):
        members = [sentence for _, sentence in group]
        diagram = Diagram.of(*members)
        words = [word._replace(mark=next(remaining)) for word in diagram.words]
        yield _Stretch(members, diagram._replace(words=words))


def _figure(gold: _Stretch, system: _Stretch) -> str:
    direction = gold.diagram.direction()
    trees = (
        f'<h2>Gold</h2><div class="gold">{gold.diagram.to_svg(in_line_with=system.diagram)}</div>'
        f'<h2>Predicted</h2><div class="system">{system.diagram.to_svg(in_line_with=gold.diagram)}'
        "</div>"
    )
    return (
        f"<figure>{sentence_caption(gold.sentences, direction)}"
        f"{scroller(trees, direction)}</figure>\n"
    )
