"""Pictures of trees, derivations and errors, for a file or a notebook."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..files import DEFAULT_ENCODING
from ..formats.to_conllu import to_sentences
from ..transitions.trace import Trace
from ..treebank.evaluation import read_pair
from ..treebank.reader import Source
from .error_page import error_page
from .page import Page
from .trace_page import trace_page
from .tree_page import tree_figures, tree_page_around


def draw(
    subject: Doc | Span | Trace | Iterable[Doc] | Iterable[Span] | Iterable[Trace],
    *,
    entities: bool = False,
) -> Page:
    """Draw the trees of Docs or of the sentences that Spans touch, or the steps of Traces.

    With `entities`, the Docs' entities are drawn under their trees.
    """
    is_many = isinstance(subject, Iterable) and not isinstance(subject, Doc | Span)
    items: list[Any] = list(subject) if is_many else [subject]  # type: ignore[arg-type]

    def all_are(kind: type) -> bool:
        return all(isinstance(item, kind) for item in items)

    if all_are(Doc) or all_are(Span):
        sentences = to_sentences(items, confidence=True, entities=entities)
        parts = tree_page_around([tree_figures(sentences, entities=entities)])
    elif all_are(Trace):
        if entities:
            raise InputError("a Trace has no entities to draw: give Docs or Spans")
        parts = trace_page(items)
    else:
        found = " and ".join(sorted({type(item).__name__ for item in items}))
        raise InputError(f"draw takes Docs, Spans or Traces, all of one kind, but got {found}")
    return Page("".join(parts))


def draw_errors(gold: Source, system: Source, *, encoding: str = DEFAULT_ENCODING) -> Page:
    """Draw each gold tree over the system's, wherever `evaluate` counts an attachment error."""
    gold_sentences, system_sentences = read_pair(gold, system, encoding)
    return Page("".join(error_page(gold_sentences, system_sentences)))
