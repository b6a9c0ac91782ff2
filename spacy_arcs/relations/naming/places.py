"""Where a Doc stands in a text that was parsed a paragraph at a time."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span


class Position(NamedTuple):
    """This says where a Doc's text was taken from."""

    start: int = 0
    continues: bool = False  # whether it goes on from the Doc before, and so may refer to that
    # The line breaks, counted as `start` is, that had two characters before they were read.
    wide_breaks: Sequence[int] = ()


_ALONE = Position()


class Place:
    """This is a Doc with its position, and with the place of any Doc that it goes on from."""

    def __init__(
        self, doc: Doc, position: Position = _ALONE, earlier: "Place | None" = None
    ) -> None:
        self.doc = doc
        self.position = position
        self.earlier = earlier

    def find(self, start: int, end: int, text: str) -> Span | None:
        """Return the Span at these offsets, if it has this text. Those below 0 are before it."""
        place = self
        while start < 0 and place.earlier:
            distance = place.position.start - place.earlier.position.start
            start, end, place = start + distance, end + distance, place.earlier
        span = place.doc.char_span(start, end, alignment_mode="expand") if start >= 0 else None
        return span if span and span.text.startswith(text, start - span.start_char) else None

    def offsets(self, span: Span | None) -> list[int] | None:
        """Return where a Span, of this Doc or an earlier one, begins and ends in the whole text."""
        if span is None:
            return None
        place = self
        while place.doc is not span.doc and place.earlier:
            place = place.earlier
        origin, _, wide_breaks = place.position
        start, end = origin + span.start_char, origin + span.end_char
        return [start + bisect_left(wide_breaks, start), end + bisect_left(wide_breaks, end)]
