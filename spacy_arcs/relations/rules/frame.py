"""What a rule finds."""

from collections.abc import Sequence
from typing import NamedTuple

from ...trees import NONE


class Frame(NamedTuple):
    """A frame is a predicate with its arguments, each by the index of its head word.

    "Quorna was bought by Veltrix in March" has a frame with the rule "passive", the predicate
    "buy", the subject Veltrix, the object Quorna and the oblique March.
    """

    rule: str
    predicate: str
    word: int  # whose dependents hold the predicate's other words
    subjects: Sequence[int]
    objects: Sequence[int]
    obliques: Sequence[int] = ()
    clauses: Sequence[int] = ()
    clause: int = NONE  # the one whose stance applies, if any
    by_name_only: bool = False  # it is found only if its predicate is asked for
    retells: str = ""  # a predicate that, if it is asked for too, finds the same
