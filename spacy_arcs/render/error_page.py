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
    ConfusionTable,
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


class _Stretch(NamedTuple):
    """One side's sentences, from one boundary that both sides have to the next."""

    sentences: list[Sentence]
    diagram: Diagram
    start: int  # of its words, among all those of its side

    def places(self) -> dict[int, Place]:
        """Each word's place, by its index among all those of its side."""
        ids = [row[ID] for sentence in self.sentences for row in sentence.words()]
        return {self.start + i: Place(self.diagram.words, ids, i) for i in range(len(ids))}


def error_page(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[str]:
    """The pieces of one HTML file, which leaves out the sentences that have no error."""
    return document("Gold and predicted trees", _body(gold, system), script_name="errors.js")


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
    if not wrong:
        return
    mistakes = [_mistakes(comparison, *pair) for pair in wrong]
    table = ConfusionTable(mistakes)
    yield table.to_html()
    counts = {mark: system_marks.count(mark) for mark in _MEANINGS}
    yield legend(
        {mark: f"{text} ({counts[mark]:,} in the prediction)" for mark, text in _MEANINGS.items()}
    )
    for (gold_side, system_side), some in zip(wrong, mistakes, strict=True):
        yield _figure(gold_side, system_side, mistake_list(some, table))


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
    start = 0
    for _, group in groupby(zip(numbers, sentences, strict=True), lambda pair: pair[0]):
        members = [sentence for _, sentence in group]
        diagram = Diagram.of(*members)
        words = [word._replace(mark=marks[i]) for i, word in enumerate(diagram.words, start)]
        yield _Stretch(members, diagram._replace(words=words), start)
        start += len(words)


def _mistakes(comparison: Comparison, gold: _Stretch, system: _Stretch) -> list[Mistake]:
    """One for each marked word or pair of words, in the order of the text."""
    gold_places, found = gold.places(), []
    for index, place in system.places().items():
        if not place.word.mark:
            continue
        match, relation = comparison.matches[index], comparison.system_relations[index]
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


def _figure(gold: _Stretch, system: _Stretch, errors: str) -> str:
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
