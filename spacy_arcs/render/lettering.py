"""What a layout must know of text before a browser has set it: its width and its direction."""

import math
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import bidirectional, category, east_asian_width


def text_width(text: str, font_size: int) -> int:
    """Estimate the width in pixels, generously, since the reader's fonts are unknown."""
    return math.ceil(font_size * sum(map(_ems, text)))


def direction(words: Iterable[str]) -> str:
    """Return "rtl" if most of the words that have letters run right to left, or else "ltr"."""
    balance = 0
    for word in words:
        for kind in map(bidirectional, word):
            if kind in ("L", "R", "AL"):  # the word's first letter decides
                balance += -1 if kind == "L" else 1
                break
    return "rtl" if balance > 0 else "ltr"


@lru_cache(maxsize=2**12)
def _ems(character: str) -> float:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    if east_asian_width(character) in ("W", "F"):
        return 1.25  # an emoji is wider than an ideograph
    if character in " !'(),-./:;I[]fijlrt|":
        return 0.4
    if character in "%@MWmw—…":
        return 1
    return 0.62 if character.isascii() and not character.isupper() else 0.8
