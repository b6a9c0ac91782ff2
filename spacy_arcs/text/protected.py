"""Stretches that stay whole whatever the treebank says: URLs, addresses, numbers and emoji."""

import re
from collections.abc import Iterator

import numpy as np

from ..arrays import Ints
from .segmenter import INSIDE, TOKEN, UNDECIDED

# No pattern here can backtrack far.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_URL_OPENING = re.compile(r"(?:(?:https?|ftp)://|(?<![A-Z])www\.)(?=\w)", re.I)
# The middle of a Markdown link, a footnote mark, or a possessive.
_AFTER_URL = r"\]\(|(?<=[.,])\[|['’]s(?![\w/-])"
# Chinese or Korean text may follow with no space, and only a change of script shows where.
_URL_BODY = re.compile(
    f"(?:(?!{_AFTER_URL})"
    f'(?:(?<![A-Za-z0-9)])[{_UNSPACED}]|[^\\s<>`¹²³⁰-⁹"“”«»–—…\u3000-\u303f\uff00-\uffef{_UNSPACED}]))*+'
)
_AFTER_AT = re.compile(rf"@(?:(?:[^\W{_UNSPACED}]|-)++\.)+[A-Za-z]{{2,}}")
# Matched against the reversed text. Archives shorten a mailbox with three stops.
_BEFORE_AT = re.compile(rf"(?:\.\.(?=\.))?(?:[.%+'’-]?[^\W{_UNSPACED}])+")
_NUMBER = re.compile(r"\d(?:[.,]?\d)+")
_PICTURE = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55\u231a\u231b\u23e9-\u23fa]"
_MODIFIERS = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_EMOJI = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f?\u20e3"
    f"|{_PICTURE}{_MODIFIERS}(?:\u200d[^\\s\\w]{_MODIFIERS})*"
)

_LONGEST_MAILBOX = 64
_CLOSERS = {")": "(", "]": "[", "}": "{"}


def protect(text: str) -> Ints:
    """Make the `forced` argument of `Segmenter.split`, with one item to spare."""
    forced = np.empty(len(text) + 1, np.int8)
    forced.fill(UNDECIDED)
    # A number may be part of a longer token, such as "1990s".
    for match in _NUMBER.finditer(text):
        forced[match.start() + 1 : match.end()] = INSIDE
    for start, stop in protected_spans(text):
        force_token(forced, start, stop)
    return forced


def protected_spans(text: str) -> list[tuple[int, int]]:
    """Find the emoji, the addresses and then the URLs. A later span may cover an earlier one."""
    # Most texts hold none of these, and looking costs more than these tests do.
    spans = [] if text.isascii() else [match.span() for match in _EMOJI.finditer(text)]
    if "@" in text:
        spans += _addresses(text)
    if "://" in text or "ww." in text or "WW." in text:
        spans += _urls(text)
    return spans


def force_token(forced: Ints, start: int, stop: int) -> None:
    forced[start + 1 : stop] = INSIDE
    forced[start] = forced[stop] = TOKEN


def _addresses(text: str) -> Iterator[tuple[int, int]]:
    for domain in _AFTER_AT.finditer(text):
        at = domain.start()
        before = text[max(0, at - _LONGEST_MAILBOX) : at]
        if mailbox := _BEFORE_AT.match(before[::-1]):
            yield at - mailbox.end(), domain.end()


def _urls(text: str) -> Iterator[tuple[int, int]]:
    stop = 0
    while opening := _URL_OPENING.search(text, stop):
        body = _URL_BODY.match(text, opening.end())
        assert body is not None
        start, stop = opening.start(), body.end()
        # Leave out the sentence's own punctuation, and brackets that the URL did not open.
        unopened = {
            closer: body[0].count(closer) - body[0].count(opener)
            for closer, opener in _CLOSERS.items()
        }
        while text[stop - 1] in ".,;:!?'’…*" or unopened.get(text[stop - 1], 0) > 0:
            stop -= 1
            if text[stop] in unopened:
                unopened[text[stop]] -= 1
        yield start, stop
