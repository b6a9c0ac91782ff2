"""The metrics of the CoNLL 2018 shared task: punctuation counts, and relation subtypes do not."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from ..trees import NONE, renumber
from .alignment import Analysis, align_words
from .sentence import DEPREL, EMPTY, FEATS, LEMMA, UPOS, XPOS, Sentence

CONTENT_RELATIONS = frozenset(
    """acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed
    flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative
    xcomp""".split()  # noqa: SIM905
)
FUNCTION_RELATIONS = frozenset({"aux", "case", "cc", "clf", "cop", "det", "mark"})
UNIVERSAL_FEATURES = frozenset(
    """Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person
    Polarity Polite Poss PronType Reflex Tense VerbForm Voice""".split()  # noqa: SIM905
)


class Score(NamedTuple):
    correct: int
    gold: int
    system: int

    @property
    def precision(self) -> float:
        return self.correct / self.system if self.system else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.system) if self.correct else 0.0

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


class Comparison:
    """This holds a system's analysis of a text against the gold one.

    Arrays of flags have one item for each of the system's words. A gold word with no HEAD is
    left out of the attachment scores, as is the system's word that matches it.
    """

    def __init__(
        self, gold: Analysis | Iterable[Sentence], system: Analysis | Iterable[Sentence]
    ) -> None:
        self.gold = gold if isinstance(gold, Analysis) else Analysis(gold)
        self.system = system if isinstance(system, Analysis) else Analysis(system)
        self.matches = align_words(self.gold, self.system)
        self.matched = self.matches != NONE
        self.gold_relations = self.gold.columns[DEPREL].map(_relation, object)
        self.system_relations = self.system.columns[DEPREL].map(_relation, object)
        self.has_head = self.gold.heads != NONE
        self.has_arc = self.has_head & ~_has_relation(self.gold, {EMPTY})

    def table(self) -> dict[str, Score]:
        """Return every metric under its official name."""
        upos, xpos = self.agree(UPOS), self.agree(XPOS)
        feats = self.agree(FEATS, _universal_features)
        lemmas = self.agree(LEMMA) | self.of_match(~self.has_value(LEMMA))
        gold_content = _has_relation(self.gold, CONTENT_RELATIONS)
        system_content = _has_relation(self.system, CONTENT_RELATIONS)

        def on_content(correct: Bools) -> Score:
            return self.score(correct, self.has_arc, gold_content, system_content)

        return {
            "Tokens": _span_score(self.gold.tokens, self.system.tokens),
            "Sentences": self.sentence_score(),
            "Words": self.score(self.matched),
            "UPOS": self.score(upos),
            "XPOS": self.score(xpos),
            "UFeats": self.score(feats),
            "AllTags": self.score(upos & xpos & feats),
            "Lemmas": self.score(lemmas),
            "UAS": self.score(self.right_head, self.has_head),
            "LAS": self.score(self.right_arc, self.has_arc),
            "CLAS": on_content(self.right_arc),
            "MLAS": on_content(self._with_function_words(self.right_arc & upos & feats)),
            "BLEX": on_content(self.right_arc & lemmas),
        }

    def sentence_score(self) -> Score:
        return _span_score(self.gold.sentences, self.system.sentences)

    def by_relation(self) -> dict[str, Score]:
        return self.las_by(self.gold_relations, self.system_relations)

    def by_entity_type(self) -> dict[str, Score]:
        """Count the entities with just the right characters and type, where the gold knows them."""
        knows = self.gold.knows_entities
        judged = {x for x in self.system.entities if knows[x.start : x.stop].all()}
        gold = Counter(entity.type for entity in self.gold.entities)
        system = Counter(entity.type for entity in judged)
        correct = Counter(entity.type for entity in judged & self.gold.entities)
        return {
            name: Score(correct[name], gold[name], system[name]) for name in sorted(gold | system)
        }

    def las_by(self, gold_classes: np.ndarray, system_classes: np.ndarray) -> dict[str, Score]:
        """Find the LAS of each class of words, given the class of every word on either side."""
        gold = Counter(gold_classes[self.has_arc])
        system = Counter(system_classes[~self.of_match(~self.has_arc)])
        right = self.right_arc & self.of_match(self.has_arc)
        correct = Counter(gold_classes[self.matches[right]])
        return {
            name: Score(correct[name], gold[name], system[name]) for name in sorted(gold | system)
        }

    def score(
        self,
        correct: Bools,
        annotated: Bools | None = None,
        gold_counts: Bools | bool = True,
        system_counts: Bools | bool = True,
    ) -> Score:
        """Count over the gold words that are `annotated`, and over the words that count."""
        if annotated is None:
            annotated = np.ones(len(self.gold.words), bool)
        return Score(
            int((correct & self.of_match(annotated & gold_counts)).sum()),
            int((annotated & gold_counts).sum()),
            int((~self.of_match(~annotated) & system_counts).sum()),
        )

    def of_match(self, gold_flags: Bools) -> Bools:
        """Give each system word the flag of its gold match, or false if it has none."""
        flags = self.matched.copy()
        flags[self.matched] = gold_flags[self.matches[self.matched]]
        return flags

    def has_value(self, column: int) -> Bools:
        """Flag the gold words that have a value in this column."""
        return self.gold.columns[column].map(lambda value: value != EMPTY, bool)

    def agree(self, column: int, key: Callable[[str], Hashable] = str) -> Bools:
        """Flag the words whose value in a column has the same `key` as their match's."""
        numbers: dict[Hashable, int] = {}

        def number(value: str) -> int:
            return numbers.setdefault(key(value), len(numbers))

        gold_numbers = self.gold.columns[column].map(number, np.int32)
        system_numbers = self.system.columns[column].map(number, np.int32)
        return self._equal(gold_numbers, system_numbers)

    @cached_property
    def right_head(self) -> Bools:
        heads = renumber(self.system.heads, self.matches)
        return self._equal(self.gold.heads, heads) & (heads != NONE)

    @cached_property
    def right_arc(self) -> Bools:
        return self.right_head & self.agree(DEPREL, _relation)

    def _equal(self, gold_values: np.ndarray, system_values: np.ndarray) -> Bools:
        flags = self.matched.copy()
        flags[self.matched] = gold_values[self.matches[self.matched]] == system_values[self.matched]
        return flags

    def _with_function_words(self, correct: Bools) -> Bools:
        """Keep those `correct` words whose function words are the gold ones, and correct too."""

        def count(analysis: Analysis, only: Bools | bool) -> np.ndarray:
            is_function = _has_relation(analysis, FUNCTION_RELATIONS)
            heads = analysis.heads[is_function & (analysis.heads >= 0) & only]
            return np.bincount(heads, minlength=len(analysis.words))

        expected = count(self.gold, True)
        found = count(self.system, True)
        right = count(self.system, correct)
        return correct & (found == right) & self._equal(expected, right)


def _span_score(gold: Ints, system: Ints) -> Score:
    # A span is never empty, so no two on one side have the same start.
    _, i, j = np.intersect1d(gold[:, 0], system[:, 0], assume_unique=True, return_indices=True)
    return Score(int((gold[i, 1] == system[j, 1]).sum()), len(gold), len(system))


def _relation(deprel: str) -> str:
    return deprel.partition(":")[0]


def _has_relation(analysis: Analysis, relations: Container[str]) -> Bools:
    return analysis.columns[DEPREL].map(lambda deprel: _relation(deprel) in relations, bool)


def _universal_features(feats: str) -> tuple[str, ...]:
    items = sorted(feats.split("|"))
    return tuple(item for item in items if item.partition("=")[0] in UNIVERSAL_FEATURES)
