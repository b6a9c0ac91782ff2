"""A page of gold trees over predicted ones, with the errors marked."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..treebank.alignment import Analysis
from ..treebank.metrics import Comparison
from ..treebank.sentence import ID, Sentence
from ..trees import NONE
from .diagram import Diagram
from .mistakes import (
    NO_SUCH_WORD,
    ONLY_THE_HEAD,
    Confusions,
    Kind,
    Mistake,
    Place,
    mistake_list,
)
from .page import document, legend, scroller, sentence_caption

_WRONG_HEAD, _WRONG_LABEL, _UNMATCHED = "wrong-head", "wrong-label", "unmatched"
_MEANINGS = {
    _WRONG_HEAD: "wrong head",
    _WRONG_LABEL: "right head, wrong label",
    _UNMATCHED: "word that the other side lacks",
}


class _Side(NamedTuple):
    """A figure has a gold side and a predicted one, which cover the same text.

    Where the system has split a gold sentence in two, one side has one sentence and the other two.
    """

    sentences: list[Sentence]
    diagram: Diagram
    start: int  # the index of its first word in the whole file

    def has_errors(self) -> bool:
        return any(word.mark for word in self.diagram.words)

    def places(self) -> dict[int, Place]:
        """Map each word's index in its whole file to its place in this picture."""
        ids = [row[ID] for sentence in self.sentences for row in sentence.words()]
        return {self.start + i: Place(self.diagram.words, ids, i) for i in range(len(ids))}


def error_page(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[str]:
    """Yield the parts of one HTML file, which leaves out the sentences that have no error."""
    return document("Gold and predicted trees", _body(gold, system), script_name="errors.js")


def _body(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[str]:
    comparison = Comparison(gold, system)
    gold_marks, system_marks = _marks(comparison)
    gold_ends = {end for _, end in comparison.gold.sentences}
    system_ends = {end for _, end in comparison.system.sentences}
    shared_ends = sorted(gold_ends & system_ends)
    pairs = zip(
        _sides(gold, comparison.gold, gold_marks, shared_ends),
        _sides(system, comparison.system, system_marks, shared_ends),
        strict=True,
    )
    wrong = [pair for pair in pairs if any(side.has_errors() for side in pair)]
    n_wrong = sum(len(gold_side.sentences) for gold_side, _ in wrong)
    scores = comparison.table()
    yield (
        f"<h1>LAS {100 * scores['LAS'].f1:.2f}, UAS {100 * scores['UAS'].f1:.2f}</h1>\n"
        f"<p>Gold sentences with errors: {n_wrong:,} of "
        f"{len(gold):,}. The others are left out. Relation subtypes are ignored.</p>\n"
    )
    if not wrong:
        return
    mistakes = [_mistakes(comparison, gold_side, system_side) for gold_side, system_side in wrong]
    confusions = Confusions(mistakes)
    yield confusions.to_html()
    counts = {mark: system_marks.count(mark) for mark in _MEANINGS}
    yield legend(
        {mark: f"{text} ({counts[mark]:,} in the prediction)" for mark, text in _MEANINGS.items()}
    )
    for (gold_side, system_side), its_mistakes in zip(wrong, mistakes, strict=True):
        yield _figure(gold_side, system_side, mistake_list(its_mistakes, confusions))


def _marks(comparison: Comparison) -> tuple[list[str], list[str]]:
    """Mark the gold and the system words that the scores count as wrong. The rest get ""."""
    system = np.full(len(comparison.system.words), "", object)
    system[comparison.of_match(comparison.has_arc) & ~comparison.right_arc] = _WRONG_LABEL
    system[comparison.of_match(comparison.has_head) & ~comparison.right_head] = _WRONG_HEAD
    system[~comparison.matched] = _UNMATCHED
    gold = np.full(len(comparison.gold.words), "", object)
    gold[comparison.has_head] = _UNMATCHED
    gold[comparison.matches[comparison.matched]] = system[comparison.matched]
    return gold.tolist(), system.tolist()


def _sides(
    sentences: Sequence[Sentence], analysis: Analysis, marks: list[str], shared_ends: list[int]
) -> Iterator[_Side]:
    """Group one file's sentences into a side for each figure, which ends at a shared end."""
    numbers = (bisect_left(shared_ends, end) for _, end in analysis.sentences)
    start = 0
    for _, group in groupby(zip(numbers, sentences, strict=True), lambda pair: pair[0]):
        members = [sentence for _, sentence in group]
        diagram = Diagram.of(*members)
        words = [word._replace(mark=marks[i]) for i, word in enumerate(diagram.words, start)]
        yield _Side(members, diagram._replace(words=words), start)
        start += len(words)


def _mistakes(comparison: Comparison, gold: _Side, system: _Side) -> list[Mistake]:
    """List a mistake for each marked word or pair of words, in the order of the text."""
    gold_places = gold.places()
    found = []
    for index, place in system.places().items():
        if not place.word.mark:
            continue
        match = comparison.matches[index]
        relation = comparison.system_relations[index]
        if match == NONE:
            mistake = Mistake(Kind(NO_SUCH_WORD, relation), None, place)
        else:
            expected = comparison.gold_relations[match]
            is_confused = comparison.has_arc[match] and relation != expected
            kind = Kind(expected, relation if is_confused else ONLY_THE_HEAD)
            mistake = Mistake(kind, gold_places[match], place)
        found.append((comparison.system.starts[index], mistake))
    for index, place in gold_places.items():
        if place.word.mark == _UNMATCHED:
            kind = Kind(comparison.gold_relations[index], NO_SUCH_WORD)
            found.append((comparison.gold.starts[index], Mistake(kind, place, None)))
    return [mistake for _, mistake in sorted(found, key=lambda item: item[0])]


def _figure(gold: _Side, system: _Side, errors: str) -> str:
    direction = gold.diagram.direction()
    trees = (
        f'<h2>Gold</h2><div class="gold">{gold.diagram.to_svg(in_line_with=system.diagram)}</div>'
        f'<h2>Predicted</h2><div class="system">{system.diagram.to_svg(in_line_with=gold.diagram)}'
        "</div>"
    )
    return (
        f"<figure>{sentence_caption(gold.sentences, direction)}{errors}"
        f"{scroller(trees, direction)}</figure>\n"
    )
