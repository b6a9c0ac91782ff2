"""What the constraints on some Docs mean for their sentences and their words."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..arrays import Ints
from ..doc import user_data
from ..doc.batch import START, DocBatch
from ..doc.constraints import FixedArc
from ..doc.words import ROOT_LABEL, Words, word_forms
from ..errors import InputError
from ..layers.losses import UNKNOWN_CLASS
from ..transitions.constraints import Conflict, Constraint, FixedHead, Subtree
from ..transitions.state import MAX_WORDS
from ..treebank.sentence import opening_words
from ..trees import NONE, ROOT, shift
from .labels import LabelSet

_MOST_NAMED = 12
_GONE = "a constraint is on a token that is gone: set them anew with constrain"


class ConstraintError(InputError):
    """Some Docs have constraints that cannot be honoured. It reads as the first one's message."""

    def __init__(self, by_doc: dict[int, str]) -> None:
        super().__init__(by_doc)
        self.by_doc = by_doc  # the message for each, by its index among the Docs of the call

    def __str__(self) -> str:
        return self.by_doc[min(self.by_doc)]


class TokenArc(NamedTuple):
    dependent: int
    head: int  # the dependent's own token, if `stored` fixes no head or makes it the root
    stored: FixedArc


def read_constraints(batch: DocBatch) -> "TokenConstraints | None":
    """Find the tokens that the Docs' constraints are about. Return None if there are none."""

    def token_at(doc: int, offset: int) -> int:
        token = batch.token_at_offset(doc, offset)
        if token is None:
            raise ConstraintError({doc: _GONE})
        return token

    found = TokenConstraints(batch)
    for index, doc in enumerate(batch.docs):
        if not doc.user_data:
            continue
        for offset, (arcs, lengths) in user_data.items(doc, user_data.CONSTRAINTS):
            for arc in map(FixedArc._make, arcs):
                head = token_at(index, offset + arc.head_offset)
                found.arcs.append(TokenArc(token_at(index, offset), head, arc))
            for length in lengths:
                found.subtrees.append((token_at(index, offset), token_at(index, offset + length)))
    return found if found.arcs or found.subtrees else None


@dataclass
class TokenConstraints:
    """Constraints on a batch's tokens, before its words and sentences are settled."""

    batch: DocBatch
    arcs: list[TokenArc] = field(default_factory=list)
    subtrees: list[tuple[int, int]] = field(default_factory=list)  # the first token and the last

    def settle_starts(self, odds: np.ndarray) -> None:
        """Change the log odds of a sentence starting at each token, to fit the constraints.

        A sentence starts wherever the odds are above 0. Those of a preset are infinite, and stay.
        Say that "Go" and "Run" must be roots, "home" hangs from "Go", and "!" is labelled punct:

                                       Go    home   Run    !
            the model's odds           inf   1      -2     3
            nothing starts in an arc   inf   -inf   -2     3
            two roots, two sentences   inf   -inf   inf    3
            each sentence has a root   inf   -inf   inf    -inf
        """
        self._forbid_starts_inside(odds)
        self._separate_roots(odds)
        self._join_rootless_sentences(odds)

    def _forbid_starts_inside(self, odds: np.ndarray) -> None:
        spans = [(min(a.dependent, a.head), max(a.dependent, a.head)) for a in self.arcs]
        for first, last in spans + self.subtrees:
            inside = odds[first + 1 : last + 1]
            if (inside == np.inf).any():
                ends = f"{self.batch.form(first)!r} and {self.batch.form(last)!r}"
                message = f"a constraint joins {ends}, but a sentence starts between them"
                raise ConstraintError({int(self.batch.doc_of[first]): message})
            inside[:] = -np.inf

    def _separate_roots(self, odds: np.ndarray) -> None:
        """Start a sentence between each two roots, at the likeliest place that is allowed."""
        roots = sorted({arc.dependent for arc in self.arcs if _is_root(arc.stored)})
        for before, after in pairwise(roots):
            best = before + 1 + odds[before + 1 : after + 1].argmax()
            if odds[best] > -np.inf:
                odds[best] = np.inf

    def _join_rootless_sentences(self, odds: np.ndarray) -> None:
        """Join a sentence in which no word may be the root to a neighbour, at its weaker edge."""
        dependents = {arc.dependent for arc in self.arcs if _is_dependent(arc.stored)}
        edges = np.append(odds, np.inf)
        first = 0
        for stop in np.flatnonzero(edges > 0)[1:].tolist():
            weaker = first if edges[first] <= edges[stop] else stop
            if edges[weaker] < np.inf and dependents.issuperset(range(first, stop)):
                odds[weaker] = -np.inf
                if weaker == stop:
                    continue  # the sentence now runs on, and may still lack a root
            first = stop

    def on_words(self, words: Words, relations: LabelSet) -> "WordConstraints":
        """Restate the constraints for the words that the tokens have turned out to hold."""
        bounds = words.token_bounds.tolist()

        def word_at(token: int, position: int) -> int:
            return min(bounds[token] + position, bounds[token + 1] - 1)

        on_trees: list[Constraint] = [
            Subtree(bounds[first], bounds[last + 1]) for first, last in self.subtrees
        ]
        labels = np.zeros(len(words.token_of), np.uint64)
        upos = np.zeros_like(labels)
        certain = []
        for token, head_token, arc in self.arcs:
            word = word_at(token, arc.position)
            upos[word] = get_string_id(arc.upos)
            has_head = arc.head_position >= 0
            if has_head:
                on_trees.append(FixedHead(word, word_at(head_token, arc.head_position)))
            if _is_root(arc):
                on_trees.append(FixedHead(word, ROOT))
            if arc.label and arc.label.upper() != ROOT_LABEL:
                on_trees.append(FixedHead(word, NONE))  # any head will do, but it must have one
                vocab = self.batch.docs[self.batch.doc_of[token]].vocab
                labels[word] = vocab.strings.add(arc.label)
            if _is_root(arc) or (has_head and arc.label):
                certain.append(word)
        classes = relations.classes(labels)
        classes[(labels != 0) & (classes == UNKNOWN_CLASS)] = len(relations)
        return WordConstraints(self.batch, words, sorted(on_trees), labels, classes, upos, certain)


@dataclass
class WordConstraints:
    """Constraints on a batch's words."""

    batch: DocBatch
    words: Words
    on_trees: list[Constraint]  # in the order of their first words
    labels: Ints  # the string id of each word's relation; 0 where it is free
    classes: Ints  # UNKNOWN_CLASS where it is free, and past the last if the model lacks the label
    upos: Ints  # the string id of the UPOS that each word's other tags are to fit, or 0
    certain: list[int]  # the words whose head and label are both fixed

    def by_sentence(self, bounds: Ints) -> dict[int, list[Constraint]]:
        """Group the constraints within `bounds` by sentence, each counted from its first word."""
        low = bisect_left(self.on_trees, bounds[0], key=_first_word)
        high = bisect_left(self.on_trees, bounds[-1], key=_first_word)
        edges = bounds.tolist()

        def sentence_of(constraint: Constraint) -> int:
            return bisect_right(edges, _first_word(constraint)) - 1

        found = {}
        for sentence, group in groupby(self.on_trees[low:high], sentence_of):
            self._require_whole(edges[sentence], edges[sentence + 1])
            constraints = list(group)
            # Both fields of either kind are words, or else ROOT or NONE, as in a head array.
            local = shift(np.array(constraints), -edges[sentence]).tolist()
            found[sentence] = [
                type(constraint)(*fields)
                for constraint, fields in zip(constraints, local, strict=True)
            ]
        return found

    def refusal(self, conflict: Conflict, first: int) -> ConstraintError:
        """Describe a conflict in the sentence that begins at word `first`."""
        bounds = self.words.sentence_bounds()
        stop = bounds[bounds.searchsorted(first, "right")]
        forms = word_forms(self.batch, self.words)[first:stop]
        if conflict.needs_crossing:
            cause = "these constraints need crossing arcs, which only a system with SWAP can build"
        else:
            cause = "no tree can honour these constraints together"
        named = [_describe(constraint, forms) for constraint in conflict.constraints[:_MOST_NAMED]]
        if len(conflict.constraints) > _MOST_NAMED:
            named.append(f"and {len(conflict.constraints) - _MOST_NAMED} more")
        return self._error(first, f"in {opening_words(forms)}, {cause}: {'; '.join(named)}")

    def _require_whole(self, first: int, stop: int) -> None:
        """Refuse constraints on words that are only a section of a long sentence."""
        starts = self.words.starts
        if starts[first] != START or (stop < len(starts) and starts[stop] != START):
            forms = word_forms(self.batch, self.words)[first:stop]
            raise self._error(
                first,
                f"constraints need a sentence of at most {MAX_WORDS:,} words, and the one with "
                f"{opening_words(forms)} is longer",
            )

    def _error(self, word: int, message: str) -> ConstraintError:
        return ConstraintError({int(self.batch.doc_of[self.words.token_of[word]]): message})


def _first_word(constraint: Constraint) -> int:
    return constraint.first if isinstance(constraint, Subtree) else constraint.word


def _describe(constraint: Constraint, forms: list[str]) -> str:
    """Put a constraint on the sentence with these forms into words."""

    def name(word: int) -> str:
        return f"{forms[word]!r} (word {word + 1})"

    if isinstance(constraint, Subtree):
        return f"{opening_words(forms[constraint.first : constraint.stop])} is one subtree"
    if constraint.head == ROOT:
        return f"{name(constraint.word)} is the root"
    if constraint.head == NONE:
        return f"{name(constraint.word)} has a label other than root"
    return f"the head of {name(constraint.word)} is {name(constraint.head)}"


def _is_root(arc: FixedArc) -> bool:
    return arc.head_position == ROOT or arc.label.upper() == ROOT_LABEL


def _is_dependent(arc: FixedArc) -> bool:
    return not _is_root(arc) and (arc.head_position >= 0 or bool(arc.label))
