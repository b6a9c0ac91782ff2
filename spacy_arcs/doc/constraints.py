"""Constraints on a Doc's next parse: how a user sets them, and how the Doc keeps them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import index
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..errors import InputError
from ..treebank.sentence import EMPTY
from ..trees import NONE, ROOT
from . import user_data


class FixedArc(NamedTuple):
    """A constraint on one word, as a Doc stores it on that word's token."""

    position: int  # which word of that token
    head_offset: int  # in characters, from that token to the head's
    head_position: int  # which word of the head's token; or ROOT, or NONE if the head is free
    label: str  # "" if it is free
    upos: str = ""  # that the other tags and the lemma are to fit


def constrain(
    doc: Doc,
    *,
    heads: Mapping[Any, Token | int | None] | None = None,
    labels: Mapping[Any, str] | None = None,
    subtrees: Span | Iterable[Span | tuple[int, int]] = (),
) -> Doc:
    """Fix part of the Doc's next parse, in place of any earlier constraints. Return the Doc.

    Words are Tokens or their indices. A root's head is itself, or None.
    """

    def find(word: Any) -> Token:
        i = word.i if isinstance(word, Token) else index(word)
        if not 0 <= i < len(doc) or doc[i].is_space:
            raise InputError(f"token {i} is not a word of this Doc, which has {len(doc)} tokens")
        if isinstance(word, Token) and (word.text, word.idx) != (doc[i].text, doc[i].idx):
            raise InputError(f"the token {word.text!r} belongs to another Doc")
        return doc[i]

    arcs: dict[int, FixedArc] = defaultdict(lambda: FixedArc(0, 0, NONE, ""))
    for word, head in (heads or {}).items():
        token = find(word)
        distance = 0 if head is None else find(head).idx - token.idx
        arcs[token.idx] = FixedArc(0, distance, 0 if distance else ROOT, "")
    for word, label in (labels or {}).items():
        if not isinstance(label, str) or label.split() != [label] or label == EMPTY:
            raise InputError(f"{label!r} is no label for {find(word).text!r}")
        arcs[find(word).idx] = arcs[find(word).idx]._replace(label=label)
    spans = defaultdict(list)
    if isinstance(subtrees, Span):
        subtrees = [subtrees]
    for span in subtrees:
        start, end = (span.start, span.end) if isinstance(span, Span) else span
        tokens = [token for token in doc[start:end] if not token.is_space]
        if not (tokens and 0 <= start < end <= len(doc)):
            raise InputError(f"the span {start}:{end} is not a stretch of this Doc's words")
        spans[tokens[0].idx].append(tokens[-1].idx - tokens[0].idx)
    user_data.clear(doc, user_data.CONSTRAINTS)
    for offset in {*arcs, *spans}:
        store_constraints(doc, offset, [arcs[offset]] if offset in arcs else [], spans[offset])
    return doc


def store_constraints(
    doc: Doc, offset: int, arcs: Iterable[FixedArc], subtrees: Iterable[int] = ()
) -> None:
    """Store the constraints of the token at `offset`.

    Each of `subtrees` runs from that token to the one that begins that many characters on.
    """
    user_data.put(doc, user_data.CONSTRAINTS, offset, tuple(map(tuple, arcs)), tuple(subtrees))
