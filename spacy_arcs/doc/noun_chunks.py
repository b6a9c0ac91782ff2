"""Noun chunks by UD labels, for any language."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from spacy import attrs
from spacy.errors import Errors
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..syntax.phrases import find_chunks
from ..syntax.tree import without_subtype
from ..trees import ROOT
from . import user_data
from .syntax_trees import NOT_UD, TreeReader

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
    """Return each noun or pronoun with its determiners, adjectives, possessors and name parts.

    Chunks never overlap, and hold no preposition, conjunct or clause of their root's. They are
    made of whole Tokens, so French "au port" has the chunk "port".
    """
    chunks = iterate_chunks(doclike)
    return [Span(doclike.doc, start, end, label) for start, end, label in chunks]


def iterate_chunks(doclike: Doc | Span) -> Chunks:
    """Yield each chunk's start, end and label, as spaCy's `doc.noun_chunks` wants them."""
    doc_tree = TreeReader([doclike], ("deprel", "upos")).tree(0)
    tree, tokens = doc_tree.tree, doc_tree.tokens
    label = doclike.vocab.strings.add("NP")
    first_free = doclike.start if isinstance(doclike, Span) else 0
    limit = first_free + len(doclike)
    for word, (first, stop) in sorted(find_chunks(tree).items()):
        head = tree.heads[word]
        if head > ROOT and tokens[head] == tokens[word]:  # a pronoun inside its verb's Token
            continue
        first, stop = doc_tree.whole_tokens(word, first, stop)
        start, end = tokens[first], tokens[stop - 1] + 1
        if first_free <= start and end <= limit:
            yield start, end, label
            first_free = end  # two pronouns may share a Token, as in Italian "glielo"


def follow_ud_labels(vocab: Vocab) -> None:
    """Make `doc.noun_chunks` follow UD in each Doc of this vocabulary that has UD labels.

    Other Docs keep the chunks that they had. It holds for the Docs that are made from now on.
    """
    if not follows_ud_labels(vocab):
        vocab.get_noun_chunks = _ChunksByLabels(vocab.get_noun_chunks)  # type: ignore[assignment,arg-type]


def follows_ud_labels(vocab: Vocab) -> bool:
    return isinstance(vocab.get_noun_chunks, _ChunksByLabels)


class _ChunksByLabels(NamedTuple):
    """This picks the UD chunks, or the vocabulary's earlier kind, for each Doc."""

    earlier: Callable[[Doc | Span], Chunks] | None

    def __call__(self, doclike: Doc | Span) -> Chunks:
        if _is_ud(doclike.doc, if_unclear=self.earlier is None):
            return iterate_chunks(doclike)
        if self.earlier is None:
            raise NotImplementedError(Errors.E894.format(lang=doclike.vocab.lang))
        return self.earlier(doclike)


def _is_ud(doc: Doc, *, if_unclear: bool) -> bool:
    """Judge by the labels. Where they fit either scheme, judge by the Doc's origin or its arcs."""
    label_ids, distances = doc.to_array([attrs.DEP, attrs.HEAD]).T
    labels = {doc.vocab.strings[key] for key in set(label_ids.tolist()) - {0}}
    if labels & NOT_UD:
        return False
    if user_data.has_any(doc, user_data.CONFIDENCES) or user_data.has_any(doc, user_data.SOURCE):
        return True
    if not set(map(without_subtype, labels)) <= _SHARED | _UD_ONLY:
        return False
    # In spaCy's scheme, a possessive ending and a conjunction come after their head.
    before_head = set(label_ids[distances.view(np.int64) > 0].tolist())
    has_ud_order = any(doc.vocab.strings[name] in before_head for name in ("case", "cc"))
    return bool(labels - _SHARED) or has_ud_order or if_unclear
