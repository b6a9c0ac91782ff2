"""Sentences laid end to end, for work on whole columns with little Python for each word."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Bools, Ints, bounds_from_sizes, bounds_of
from ..trees import shift
from .sentence import COLUMN_NAMES, FORM, HEAD, ID, Row, Sentence, Token, head_index, token_size


class Units(NamedTuple):
    """The stretches of text that become spaCy's Tokens.

    A multiword token is a unit for each word if those spell it ("do", "n't"), and otherwise it is
    one unit, which is called *fused* (French "du", for "de" and "le").
    """

    texts: np.ndarray
    word_bounds: Ints  # these place the units among the words
    bounds: Ints  # and these the sentences among the units
    ends_token: Bools
    fused_forms: dict[int, Sequence[str]]  # the words of each fused unit


class Table:
    """Sentences, by their words, their tokens and their units.

    `bounds` places the sentences among the `words`, and `token_bounds` among the `tokens`.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        words = list(map(Sentence.words, sentences))
        tokens = list(map(Sentence.token_rows, sentences))
        self.words: list[Row] = list(chain.from_iterable(words))
        self.tokens: list[Row] = list(chain.from_iterable(tokens))
        self.bounds = bounds_from_sizes(list(map(len, words)))
        self.token_bounds = bounds_from_sizes(list(map(len, tokens)))

    @cached_property
    def cells(self) -> np.ndarray:
        """The words' strings, as (words, columns)."""
        size = len(self.words) * len(COLUMN_NAMES)
        cells = np.fromiter(chain.from_iterable(self.words), object, size)
        return cells.reshape(-1, len(COLUMN_NAMES))

    @cached_property
    def sizes(self) -> Ints:
        """The number of words in each token."""
        sizes = np.ones(len(self.tokens), np.int64)
        for index in np.flatnonzero(np.diff(self.bounds - self.token_bounds)).tolist():
            first, stop = self.token_bounds[index : index + 2].tolist()
            sizes[first:stop] = [token_size(row[ID]) for row in self.tokens[first:stop]]
        return sizes

    @cached_property
    def heads(self) -> Ints:
        local = map_distinct(head_index, column(self.words, HEAD), np.int64)
        return shift(local, self.bounds[:-1].repeat(np.diff(self.bounds)))

    @cached_property
    def units(self) -> Units:
        first_words = bounds_from_sizes(self.sizes)
        texts = np.array(column(self.words, FORM), object)
        opens_unit = np.ones(len(texts), bool)
        fused_at = {}  # by the first word
        for index in np.flatnonzero(self.sizes > 1).tolist():
            first, stop = first_words[index : index + 2].tolist()
            token = Token(self.tokens[index], self.words[first:stop])
            if not token.is_spelled_by_words():
                texts[first] = token.row[FORM]
                opens_unit[first + 1 : stop] = False
                fused_at[first] = column(token.words, FORM)
        word_bounds = bounds_of(opens_unit)
        unit_of = opens_unit.cumsum() - 1
        ends_token = np.zeros(len(word_bounds) - 1, bool)
        ends_token[unit_of[first_words[1:] - 1]] = True
        return Units(
            texts=texts[opens_unit],
            word_bounds=word_bounds,
            bounds=word_bounds.searchsorted(self.bounds),
            ends_token=ends_token,
            fused_forms={int(unit_of[word]): forms for word, forms in fused_at.items()},
        )


class Memo(dict[Any, Any]):
    """A function's results by argument. A hit costs half as much as with `functools.cache`."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        result = self[key] = self._function(key)
        return result


def column(rows: Sequence[Row], index: int) -> list[str]:
    return [row[index] for row in rows]


def map_distinct(
    function: Callable[[str], Any], values: Collection[str], dtype: DTypeLike
) -> np.ndarray:
    """Make an array of `function` of each value, with one call for each distinct value."""
    return np.fromiter(map(Memo(function).__getitem__, values), dtype, len(values))


def text_bounds(strings: Collection[str]) -> Ints:
    """Return where each string begins if they are joined, and then the length of the whole."""
    return bounds_from_sizes(np.fromiter(map(len, strings), np.int64, len(strings)))
