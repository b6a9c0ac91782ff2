"""What the constraints on some Docs mean for their sentences and their words."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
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
from ..trees import NONE, ROOT
from .inventory import Inventory

_MOST_NAMED = 12
_GONE = "a constraint is on a token that is gone: set them anew with constrain"


class ConstraintError(InputError):
    """Some Docs have constraints that cannot be honoured. It reads as the first one's message."""

    def __init__(self, by_doc: dict[int, str]) -> None:
        super().__init__(by_doc)
        self.by_doc = by_doc  # the message for each, by its index among the Docs of the call

    def __str__(self) -> str:
        return self.by_doc[min(self.by_doc)]


def read_constraints(batch: DocBatch) -> "TokenConstraints | None":
    found = TokenConstraints(batch, [], [])
    for number, doc in enumerate(batch.docs):
        for offset, (arcs, spans) in (
            user_data.items(doc, user_data.CONSTRAINTS) if doc.user_data else ()
        ):

            def token(distance: int, number: int = number, offset: int = offset) -> int:
                if (at := batch.token_at_offset(number, offset + distance)) is None:
                    raise ConstraintError({number: _GONE})
                return at

            found.arcs.extend((token(0), token(arc[1]), FixedArc(*arc)) for arc in arcs)
            found.subtrees.extend((token(0), token(length)) for length in spans)
    return found if found.arcs or found.subtrees else None


class TokenConstraints(NamedTuple):
    batch: DocBatch
    arcs: list[tuple[int, int, FixedArc]]  # with the dependent's token and the head's
    subtrees: list[tuple[int, int]]  # the first token and the last

    def settle_starts(self, odds: np.ndarray) -> None:
        """Make the log odds of a sentence starting at each token fit. Presets are infinite."""
        for first, last in [sorted(arc[:2]) for arc in self.arcs] + [*map(list, self.subtrees)]:
            if (odds[first + 1 : last + 1] == np.inf).any():
                ends = " and ".join(repr(self.batch.form(token)) for token in (first, last))
                message = f"a constraint joins {ends}, but a sentence starts between them"
                raise ConstraintError({int(self.batch.doc_of[first]): message})
            odds[first + 1 : last + 1] = -np.inf
        roots = sorted(token for token, _, arc in self.arcs if _is_root(arc))
        for before, after in pairwise(dict.fromkeys(roots)):
            best = before + 1 + odds[before + 1 : after + 1].argmax()
            odds[best] = np.inf if odds[best] > -np.inf else odds[best]
        # A sentence in which no word may be the root joins a neighbour, across its weaker edge.
        dependents = {token for token, _, arc in self.arcs if _is_dependent(arc)}
        edges, first = np.append(odds, np.inf), 0
        for stop in np.flatnonzero(edges > 0)[1:].tolist():
            weaker = min(first, stop, key=edges.__getitem__)
            if edges[weaker] < np.inf and dependents.issuperset(range(first, stop)):
                odds[weaker] = -np.inf
                first = first if weaker == stop else stop
            else:
                first = stop

    def on_words(self, words: Words, inventory: Inventory) -> "Fixed":
        firsts = words.token_bounds.tolist()

        def word_at(token: int, position: int) -> int:
            return min(firsts[token] + position, firsts[token + 1] - 1)

        constraints: list[Constraint] = [
            Subtree(firsts[a], firsts[b + 1]) for a, b in self.subtrees
        ]
        (labels, upos), is_whole = np.zeros((2, len(words.token_of)), np.uint64), []
        for token, head_token, arc in self.arcs:
            word = word_at(token, arc.position)
            upos[word] = get_string_id(arc.upos)
            if arc.head_position >= 0:
                constraints.append(FixedHead(word, word_at(head_token, arc.head_position)))
            if _is_root(arc):
                constraints.append(FixedHead(word, ROOT))
            if arc.label and arc.label.upper() != ROOT_LABEL:
                constraints.append(FixedHead(word, NONE))
                labels[word] = self.batch.docs[self.batch.doc_of[token]].vocab.strings.add(
                    arc.label
                )
            is_whole += [word] * (_is_root(arc) or (arc.head_position >= 0 and bool(arc.label)))
        relations, forms = inventory.sets["deprel"], word_forms(self.batch, words)
        classes, tags = relations.classes(labels), inventory.sets["upos"].classes(upos)
        classes[(labels != 0) & (classes == UNKNOWN_CLASS)] = len(relations)
        constraints.sort()
        return Fixed(constraints, labels, classes, tags, is_whole, forms, words, self.batch)


class Fixed(NamedTuple):
    """Constraints on a batch's words."""

    constraints: list[Constraint]  # by their first word
    labels: Ints  # string ids; 0 where free
    classes: Ints  # UNKNOWN_CLASS where free, and past the last for a label that the model lacks
    upos: Ints  # classes too
    certain: list[int]  # the words whose head and label are both fixed
    forms: list[str]
    words: Words
    batch: DocBatch

    def within(self, bounds: Ints) -> dict[int, list[Constraint]]:
        """Those of each of these sentences that has any, counted from its first word."""
        found = defaultdict(list)
        low, high = (bisect_left(self.constraints, (word,)) for word in bounds[[0, -1]])
        for constraint in self.constraints[low:high]:
            sentence = int(bounds.searchsorted(constraint[0], "right")) - 1
            first, stop = bounds[sentence : sentence + 2].tolist()
            if (self.words.starts[first : stop + 1 : stop - first] != START).any():
                raise self._error(
                    first,
                    f"constraints need a sentence of at most {MAX_WORDS:,} words, and the one with "
                    f"{opening_words(self.forms[first:stop])} is longer",
                )
            found[sentence].append(type(constraint)(*(x - first * (x >= 0) for x in constraint)))
        return found

    def impose(self, labels: Ints) -> None:
        np.copyto(labels, self.labels, where=self.labels != 0)

    def refusal(self, conflict: Conflict, first: int) -> InputError:
        """For a conflict in the sentence that begins at word `first`."""

        def name(word: int) -> str:
            return f"{self.forms[first + word]!r} (word {word + 1})"

        def describe(constraint: Constraint) -> str:
            if isinstance(constraint, Subtree):
                return f"{opening_words(self.forms[first:][slice(*constraint)])} is one subtree"
            word, head = constraint
            if head >= 0:
                return f"the head of {name(word)} is {name(head)}"
            return f"{name(word)} " + (
                "is the root" if head == ROOT else "has a label other than root"
            )

        cause = "no tree can honour these constraints together"
        if conflict.needs_crossing:
            cause = "these constraints need crossing arcs, which only a system with SWAP can build"
        named = [*map(describe, conflict.constraints)]
        more = [f"and {len(named) - _MOST_NAMED} more"] * (len(named) > _MOST_NAMED)
        stop = first + 1 + np.append(self.words.starts[first + 1 :] == START, True).argmax()
        place = f"in {opening_words(self.forms[first:stop])}"
        return self._error(first, f"{place}, {cause}: {'; '.join(named[:_MOST_NAMED] + more)}")

    def _error(self, word: int, message: str) -> ConstraintError:
        return ConstraintError({int(self.batch.doc_of[self.words.token_of[word]]): message})


def _is_root(arc: FixedArc) -> bool:
    return arc.head_position == ROOT or arc.label.upper() == ROOT_LABEL


def _is_dependent(arc: FixedArc) -> bool:
    return not _is_root(arc) and (arc.head_position >= 0 or bool(arc.label))
