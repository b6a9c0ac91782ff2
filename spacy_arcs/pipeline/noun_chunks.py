"""Noun chunks by UD labels, for any language."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ..graph.phrases import find_chunks
from .doc_trees import read_tree


def noun_chunks(doclike: Doc | Span) -> list[Span]:
    """Each noun or pronoun with its determiners, adjectives, possessors, compounds and flat names.

    Chunks never overlap, and hold no preposition, conjunct or clause of their root's.
    """
    chunks = iterate_chunks(doclike)
    return [Span(doclike.doc, start, end, label) for start, end, label in chunks]


def iterate_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """The same, as spaCy's `doc.noun_chunks` wants it."""
    tree, tokens, _ = read_tree(doclike, needs_lemmas=False)
    span, label = doclike[:], doclike.vocab.strings.add("NP")
    for first, stop in find_chunks(tree):
        if span.start <= tokens[first] and tokens[stop - 1] < span.end:
            yield tokens[first], tokens[stop - 1] + 1, label
