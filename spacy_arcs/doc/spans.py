"""Spans as Docs of their own, for the code that works on whole Docs."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy import attrs
from spacy.tokens import Doc, Span

from ..arrays import Ints
from ..errors import InputError
from . import user_data

_TAGS = [attrs.POS, attrs.TAG, attrs.MORPH, attrs.LEMMA]


class SpanWindow:
    """This shows a Span to a `DocBatch` as if it were a Doc, and copies none of its Tokens.

    Offsets stay those of the whole Doc. A Token whose head is outside the Span shows as a root.
    """

    def __init__(self, span: Span) -> None:
        self.span = span
        self.vocab = span.doc.vocab
        self.user_data = user_data.of_tokens(span.doc, user_data.WORDS, span)

    def __len__(self) -> int:
        return len(self.span)

    def to_array(self, names: list[int]) -> Ints:
        """Return the Tokens' attributes, which must include HEAD."""
        values: Any = self.span.to_array(names)  # type: ignore[attr-defined]
        distances = values[:, names.index(attrs.HEAD)].view(np.int64)
        heads = distances + np.arange(len(values))
        distances[(heads < 0) | (heads >= len(values))] = 0
        return values


def as_docs(subject: Doc | Span | Iterable[Doc | Span]) -> Iterator[Doc]:
    """Yield each Doc as it is, and for each Span the whole sentences that it touches.

    Spans that follow one another in a Doc stay together, so `doc.sents` gives the Doc itself.
    """
    run: Span | None = None  # the Spans that have been joined so far
    items = [subject] if isinstance(subject, Doc | Span) else subject
    for item in items:
        if not isinstance(item, Doc | Span):
            raise InputError(f"expected parsed Docs or Spans, but got {type(item).__name__}")
        if isinstance(item, Span) and not len(item):
            continue
        span = whole_sentences(item) if isinstance(item, Span) else None
        if run and span and span.doc is run.doc and run.start <= span.start <= run.end:
            run = run.doc[run.start : max(run.end, span.end)]
            continue
        if run:
            yield _cut_out(run)
        run = span
        if isinstance(item, Doc):
            yield item
    if run:
        yield _cut_out(run)


def whole_sentences(span: Span) -> Span:
    """Widen a Span to the sentences that it touches."""
    doc = span.doc
    if not doc.has_annotation("SENT_START"):
        return span
    first = span[0].sent
    return first if span.end <= first.end else doc[first.start : span[-1].sent.end]


def _cut_out(span: Span) -> Doc:
    """Copy a Span in time that follows its length. `Span.as_doc` goes through the whole Doc."""
    if len(span) == len(span.doc):
        return span.doc
    words = [token.text for token in span]
    spaces = [bool(token.whitespace_) for token in span]
    doc = Doc(span.doc.vocab, words, spaces)
    annotation = _TAGS
    if any(token.dep for token in span):
        annotation = [*_TAGS, attrs.DEP, attrs.HEAD]
    # spaCy refuses to take sentence starts and heads at once.
    for names in [attrs.SENT_START, attrs.ENT_IOB, attrs.ENT_TYPE], annotation:
        doc.from_array(names, span.to_array(names))  # type: ignore[attr-defined]
    for token in span:
        user_data.copy(span.doc, token.idx, doc, token.idx - span.start_char)
    return doc
