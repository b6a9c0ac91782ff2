"""Noun chunks by UD labels, for any language."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from spacy import attrs
from spacy.errors import Errors
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..syntax.phrases import find_chunks
from . import user_data
from .syntax_trees import NOT_UD, read_tree

Chunks = Iterator[tuple[int, int, int]]

# UD's relations, by whether spaCy's English pipelines have a label of the same name.
_SHARED = {
    *("ROOT", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "compound"),
    *("conj", "csubj", "dep", "det", "expl", "mark", "nmod", "nsubj", "nummod", "parataxis"),
    *("punct", "xcomp"),
}
_UD_ONLY = {
    *("clf", "cop", "discourse", "dislocated", "fixed", "flat", "goeswith", "iobj", "list", "obj"),
    *("obl", "orphan", "reparandum", "root", "vocative"),
}


def noun_chunks(doclike: Doc | Span) -> list[Span]:
    """Each noun or pronoun with its determiners, adjectives, possessors, compounds and flat names.

    Chunks never overlap, and hold no preposition, conjunct or clause of their root's.
    """
    chunks = iterate_chunks(doclike)
    return [Span(doclike.doc, start, end, label) for start, end, label in chunks]


def iterate_chunks(doclike: Doc | Span) -> Chunks:
    """The same, as spaCy's `doc.noun_chunks` wants it."""
    tree, tokens, _ = read_tree(doclike, needs_lemmas=False)
    span, label = doclike[:], doclike.vocab.strings.add("NP")
    for first, stop in find_chunks(tree):
        if span.start <= tokens[first] and tokens[stop - 1] < span.end:
            yield tokens[first], tokens[stop - 1] + 1, label


def follow_ud_labels(vocab: Vocab) -> None:
    """Make `doc.noun_chunks` follow UD in each Doc of this vocabulary that has UD labels.

    Other Docs keep the chunks that they had. It holds for the Docs that are made from now on.
    """
    if not follows_ud_labels(vocab):
        vocab.get_noun_chunks = _ChunksByLabels(vocab.get_noun_chunks)  # type: ignore[assignment,arg-type]


def follows_ud_labels(vocab: Vocab) -> bool:
    return isinstance(vocab.get_noun_chunks, _ChunksByLabels)


class _ChunksByLabels(NamedTuple):
    earlier: Callable[[Doc | Span], Chunks] | None

    def __call__(self, doclike: Doc | Span) -> Chunks:
        if _is_ud(doclike.doc, if_unclear=self.earlier is None):
            return iterate_chunks(doclike)
        if self.earlier is None:
            raise NotImplementedError(Errors.E894.format(lang=doclike.vocab.lang))
        return self.earlier(doclike)


def _is_ud(doc: Doc, *, if_unclear: bool) -> bool:
    """Judge by the labels. Where they fit either scheme, judge by the Doc's origin or its arcs."""
    table: Any = doc.to_array([attrs.DEP, attrs.HEAD])
    ids = set(table[:, 0].tolist()) - {0}
    if ids & NOT_UD:
        return False
    if user_data.has_any(doc, user_data.CONFIDENCES) or user_data.has_any(doc, user_data.SOURCE):
        return True
    labels = {doc.vocab.strings[key] for key in ids}
    if not {label.partition(":")[0] for label in labels} <= _SHARED | _UD_ONLY:
        return False
    # In spaCy's scheme, a possessive ending and a conjunction come after their head.
    before_head = set(table[table[:, 1].view(np.int64) > 0, 0].tolist())
    has_ud_order = any(doc.vocab.strings[name] in before_head for name in ("case", "cc"))
    return bool(labels - _SHARED) or has_ud_order or if_unclear
