"""A stance, and the stances that a word has above it."""

from typing import NamedTuple

from ...syntax.enhanced import Graph
from .cues import MODAL, REPORTED
from .negation import has_negative_subject


class Stance(NamedTuple):
    negated: bool
    modality: str | None  # why the clause is not asserted


PLAIN = Stance(False, None)
UNSETTLED = Stance(False, MODAL)


class Context(NamedTuple):
    """A context is the place of a word in its tree, with the stances above it."""

    place: int  # the word, or the first of its conjuncts
    head: int
    of_head: Stance
    clause: int  # the head, or else the nearest clause above that
    of_clause: Stance

    @property
    def unreality(self) -> str | None:
        """Give the clause's modality, unless that is only hearsay.

        Whoever reports "it grew after buying Quorna" takes the purchase for granted.
        """
        return None if self.of_clause.modality == REPORTED else self.of_clause.modality


def is_denied(graph: Graph, context: Context) -> bool:
    """Say whether the clause above is negated, if only by its subject: "nobody confirmed it"."""
    return context.of_clause.negated or has_negative_subject(graph, context.clause)
