"""Scoring one file against another, with the breakdowns that explain a score."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import InputError
from ..files import DEFAULT_ENCODING
from ..host import collecting_rarely
from ..trees import NONE
from .alignment import Analysis
from .entities import has_copied_marks
from .metrics import Comparison, Score
from .reader import Source, read_sentences
from .sentence import EMPTY, Sentence

_LENGTH_NAMES = ("root", "1", "2", "3-6", "7-14", "15+")
_LENGTH_FLOORS = (1, 2, 3, 7, 15)
_RESAMPLES = 10_000


@collecting_rarely()
def evaluate(
    gold: Source,
    system: Source,
    *,
    by_relation: bool = False,
    by_length: bool = False,
    confusions: int = 0,
    against: "Source | None" = None,
    encoding: str = DEFAULT_ENCODING,
) -> dict[str, Any]:
    """Score a system's CoNLL-U against the gold, by every CoNLL 2018 metric.

    The result is `{"LAS": {"precision": ..., "recall": ..., "f1": ...}, ...}`. Each option adds a
    key under its own name: LAS for each relation, LAS by the length of the arc, so many of the
    commonest confusions of relations, and a paired bootstrap test against another system.

    If the gold has entities, there are also the keys "Entities" and "by_entity_type".
    """
    return score(
        Analysis(read_gold(gold, encoding)),
        Analysis(read_system(system, encoding)),
        by_relation=by_relation,
        by_length=by_length,
        confusions=confusions,
        against=None if against is None else Analysis(read_system(against, encoding)),
    )


def read_pair(gold: Source, system: Source, encoding: str) -> tuple[list[Sentence], list[Sentence]]:
    return list(read_gold(gold, encoding)), list(read_system(system, encoding))


def read_gold(source: Source, encoding: str) -> Iterator[Sentence]:
    """Yield the gold sentences, and refuse them at the end if none had an arc or entities."""
    name = None
    is_annotated = False
    for sentence in read_sentences(source, encoding=encoding, entities=True):
        name = name or sentence.source
        is_annotated = is_annotated or sentence.has_entities or max(sentence.heads()) != NONE
        yield sentence
    if not is_annotated:
        raise InputError(f"{name or _describe(source)}: there are no gold arcs to score against")


def _describe(source: Source) -> str:
    return ", ".join(map(str, source)) if isinstance(source, list) and source else str(source)


def read_system(source: Source, encoding: str) -> Iterator[Sentence]:
    """Read what a system has predicted, less any column that it only copied from its input.

    Its forms answer to the gold text, whatever its own `# text` lines say.
    """
    for sentence in read_sentences(source, encoding=encoding, trust_text=True, entities=True):
        if sentence.has_entities and has_copied_marks(sentence):
            sentence.has_entities = False
        for column in sentence.copied_columns():
            for row in sentence.rows:
                row[column] = EMPTY
        yield sentence


def score(
    gold: Analysis,
    system: Analysis,
    *,
    by_relation: bool,
    by_length: bool,
    confusions: int,
    against: Analysis | None,
) -> dict[str, Any]:
    """Do as `evaluate`, on analyses that are already read."""
    comparison = Comparison(gold, system)
    result: dict[str, Any] = {name: x.to_dict() for name, x in comparison.table().items()}
    if gold.entities:
        by_type = comparison.by_entity_type()
        result["Entities"] = Score(*map(sum, zip(*by_type.values(), strict=True))).to_dict()
        result["by_entity_type"] = _with_counts(by_type)
    if by_relation:
        result["by_relation"] = _with_counts(comparison.by_relation())
    if by_length:
        scores = comparison.las_by(_lengths(comparison.gold), _lengths(comparison.system))
        result["by_length"] = _with_counts({x: scores[x] for x in _LENGTH_NAMES if x in scores})
    if confusions:
        result["confusions"] = _confusions(comparison, confusions)
    if against is not None:
        result["against"] = _paired_bootstrap(comparison, Comparison(gold, against))
    return result


def _with_counts(scores: dict[str, Score]) -> dict[str, dict[str, float]]:
    return {name: {**s.to_dict(), "gold": s.gold, "system": s.system} for name, s in scores.items()}


def _lengths(analysis: Analysis) -> np.ndarray:
    """Name the range in which the length of each word's arc lies."""
    heads = analysis.heads
    distances = np.where(heads >= 0, abs(heads - np.arange(len(heads))), 0)
    return np.array(_LENGTH_NAMES, object)[np.searchsorted(_LENGTH_FLOORS, distances, "right")]


def _confusions(comparison: Comparison, count: int) -> list[dict[str, Any]]:
    words = comparison.of_match(comparison.has_arc)
    gold = comparison.gold_relations[comparison.matches[words]]
    pairs = Counter(zip(gold, comparison.system_relations[words], strict=True))
    wrong = [{"gold": a, "system": b, "count": n} for (a, b), n in pairs.most_common() if a != b]
    return wrong[:count]


def _paired_bootstrap(first: Comparison, second: Comparison) -> dict[str, float]:
    """Resample the gold sentences (Koehn 2004), to see how far the difference in LAS can stray.

    The p-value is two-sided: twice the share of resamples in which the loser does not lose.
    """
    counts = np.hstack([_counts_by_sentence(first), _counts_by_sentence(second)])

    def las(totals: np.ndarray) -> tuple[float, float]:
        first_totals, second_totals = totals.reshape(2, -1)
        return Score(*first_totals).f1, Score(*second_totals).f1

    random = np.random.default_rng(0)
    n_sentences = len(counts)
    differences = np.empty(_RESAMPLES)
    for index in range(_RESAMPLES):
        drawn = random.integers(n_sentences, size=n_sentences)
        ours, other = las(np.bincount(drawn, minlength=n_sentences) @ counts)
        differences[index] = ours - other
    ours, other = las(counts.sum(axis=0))
    reversals = min((differences <= 0).sum(), (differences >= 0).sum())
    low, high = np.quantile(differences, [0.025, 0.975])
    values = {"las": ours, "other_las": other, "difference": ours - other, "low": low, "high": high}
    values["p_value"] = min(1, 2 * (reversals + 1) / (_RESAMPLES + 1))
    return {key: float(value) for key, value in values.items()}


def _counts_by_sentence(comparison: Comparison) -> np.ndarray:
    """Count the correct, gold and system arcs within each gold sentence's stretch of text."""
    starts = comparison.gold.sentences[:, 0]
    owner = starts.searchsorted(comparison.system.starts, "right") - 1
    columns = [
        owner[comparison.right_arc & comparison.of_match(comparison.has_arc)],
        comparison.gold.sentence_of[comparison.has_arc],
        owner[~comparison.of_match(~comparison.has_arc)],
    ]
    return np.stack([np.bincount(c, minlength=len(starts)) for c in columns], axis=1).astype(float)
