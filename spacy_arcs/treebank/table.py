"""Sentences laid end to end, for work on whole columns with little Python for each word."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Ints
from .sentence import HEAD, ID, Row, Sentence, head_index, token_size


class Table:
    """`bounds` and `token_bounds` place the sentences among the `words` and the `tokens`."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words: list[Row] = []
        self.tokens: list[Row] = []
        bounds = [(0, 0)]
        for sentence in sentences:
            words = sentence.words()
            self.words += words
            self.tokens += words if len(words) == len(sentence.rows) else sentence.token_rows()
            bounds.append((len(self.words), len(self.tokens)))
        self.bounds: Ints = np.array(bounds)[:, 0]
        self.token_bounds: Ints = np.array(bounds)[:, 1]
        self.sizes: Ints = map_distinct(token_size, column(self.tokens, ID), np.int64)

    @cached_property
    def heads(self) -> Ints:
        heads = map_distinct(head_index, column(self.words, HEAD), np.int64)
        return heads + (heads >= 0) * self.bounds[:-1].repeat(np.diff(self.bounds))


class Memo(dict[Any, Any]):
    """A function's results by argument. A hit costs half as much as with `functools.cache`."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        result = self[key] = self._function(key)
        return result


def column(rows: Sequence[Row], index: int) -> list[str]:
    return list(map(itemgetter(index), rows))


def map_distinct(
    function: Callable[[str], Any], values: Collection[str], dtype: DTypeLike
) -> np.ndarray:
    """An array of `function` of each value, with one call for each distinct value."""
    return np.fromiter(map(Memo(function).__getitem__, values), dtype, len(values))


def text_bounds(strings: Collection[str]) -> Ints:
    """Where each string begins if they are joined, followed by the length of the whole."""
    return np.append(0, np.fromiter(map(len, strings), np.int64, len(strings)).cumsum())
