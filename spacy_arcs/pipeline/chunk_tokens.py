"""Remembering the tokens of each chunk, so that most words of a text take no Python."""

import re
from itertools import chain
from typing import Any

from spacy.vocab import Vocab

from ..text.cutter import LONGEST_REMEMBERED, MOST_REMEMBERED, Cutter
from ..text.segmenter import WORD

# Three lists with an item for each Token: its text or that text's id, whether a space follows it,
# and whether it continues a multiword token.
Tokens = tuple[list[Any], list[bool], list[bool]]
# The same for a few Tokens, with the three items of each in turn.
_Items = tuple[Any, ...]

_LONE_SPACE = re.compile(r" (?=\S)(?<=\S )")
_WHITESPACE = re.compile(r"(\s+)")


class ChunkTokens(dict[str, _Items]):
    """This maps a stretch of text to its tokens, as they are when one space follows it.

    A Doc is made twice as fast from ids as from strings. But a memory zone frees the strings that
    it has brought, so a chunk that is first met in one is remembered by its strings.
    """

    def __init__(self, cutter: Cutter, vocab: Vocab) -> None:
        self.cutter = cutter
        self.vocab: Any = vocab

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave what is remembered out of a pickle."""
        return ChunkTokens, (self.cutter, self.vocab)

    def split(self, text: str) -> Tokens:
        """Find the Tokens of a text whose chunks can each be cut alone."""
        items = list(chain.from_iterable(map(self.__getitem__, _LONE_SPACE.split(text))))
        words, spaces, joined = as_columns(items)
        if text and not text[-1].isspace():
            spaces[-1] = False
        return words, spaces, joined

    def __missing__(self, stretch: str) -> _Items:
        if stretch.split() != [stretch]:
            return self._join_chunks(stretch)
        items = self._cut(stretch)
        if len(stretch) <= LONGEST_REMEMBERED:
            if len(self) >= MOST_REMEMBERED:
                self.clear()
            self[stretch] = items
        return items

    def _join_chunks(self, stretch: str) -> _Items:
        """As in spaCy's tokenizer, one space belongs to the token before, and more is a Token."""
        first, *others = _WHITESPACE.split(stretch)
        items = list(self[first]) if first else []
        for gap, chunk in zip(others[::2], others[1::2], strict=True):
            if items:
                items[-2] = gap.startswith(" ")
                gap = gap.removeprefix(" ")
            if gap:
                items += gap, False, False
            if chunk:
                items += self[chunk]
        return tuple(items)

    def _cut(self, chunk: str) -> _Items:
        keep: Any = str if self.vocab.in_memory_zone else self.vocab.strings.add
        items: list[Any] = []
        start = 0
        for labels in self.cutter.find_words(chunk):
            stop = start + len(labels)
            items += keep(chunk[start:stop]), stop == len(chunk), labels[0] == WORD and start > 0
            start = stop
        return tuple(items)


def as_columns(items: list[Any]) -> Tokens:
    """Sort the three items of each Token into three lists."""
    return items[0::3], items[1::3], items[2::3]
