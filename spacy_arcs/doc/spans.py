"""Spans as Docs of their own, for the code that works on whole Docs."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy import attrs
from spacy.tokens import Doc, Span

from ..errors import InputError
from . import user_data

_TAGS = [attrs.POS, attrs.TAG, attrs.MORPH, attrs.LEMMA]


def as_docs(subject: Doc | Span | Iterable[Doc | Span]) -> Iterator[Doc]:
    """Give each Doc as it is, and for each Span the whole sentences that it touches.

    Spans that follow one another in a Doc stay together, so `doc.sents` gives the Doc itself.
    """
    run: Span | None = None
    for item in [subject] if isinstance(subject, Doc | Span) else subject:
        if not isinstance(item, Doc | Span):
            raise InputError(f"expected parsed Docs or Spans, but got {type(item).__name__}")
        if isinstance(item, Span) and not len(item):
            continue
        span = _whole_sentences(item) if isinstance(item, Span) else None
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


def _whole_sentences(span: Span) -> Span:
    if not span.doc.has_annotation("SENT_START"):
        return span
    return span.doc[span[0].sent.start : span[-1].sent.end]


def _cut_out(span: Span) -> Doc:
    """Copy a Span in time that follows its length. `Span.as_doc` goes through the whole Doc."""
    if len(span) == len(span.doc):
        return span.doc
    doc = Doc(span.doc.vocab, [x.text for x in span], [bool(x.whitespace_) for x in span])
    for names in [attrs.SENT_START], [*_TAGS, attrs.DEP, attrs.HEAD]:
        values: Any = span.to_array(names)  # type: ignore[attr-defined]
        if attrs.HEAD in names and not any(token.dep for token in span):
            names, values = _TAGS, values[:, : len(_TAGS)]
        doc.from_array(names, values)
    for token in span:
        user_data.copy(span.doc, token.idx, doc, token.idx - span.start_char)
    return doc
