"""The cells of many rows as indices into a list of strings, so that no Python runs for each."""

from collections.abc import Callable, Iterable
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Ints
from ..jit import borrowing_kernel, kernel
from ..text.hashing import bucket, mix
from ..treebank.sentence import COLUMN_NAMES, EMPTY
from ..treebank.table import map_distinct

EMPTY_INDEX = 0  # that of `EMPTY`
NO_ENDING = 0

_N_SLOTS = 2**15
_N_COLUMNS = len(COLUMN_NAMES)
_TAB, _LINE_BREAK, _ZERO, _NINE, _EMPTY_BYTE = f"\t\n09{EMPTY}".encode()
_ROW_ENDINGS = np.array([_TAB] * (_N_COLUMNS - 1) + [_LINE_BREAK], np.uint8)


class Cells:
    """`indices` is (rows, columns), and points into `strings`. No string holds a line break."""

    def __init__(self, n_rows: int) -> None:
        self.strings = [EMPTY]
        self.indices: Ints = np.full((n_rows, _N_COLUMNS), EMPTY_INDEX, np.int32)

    @classmethod
    def of_words(cls, text: str, n_words: int) -> "Cells":
        """Split the rows of the words, in text from `Sentence.to_text`."""
        cells = cls(n_words)
        # The kernel counts on a line break at the end.
        data = np.frombuffer(f"{text}\n".encode(errors="surrogatepass"), np.uint8)
        strings, n_rows = _split_words(data, cells.indices)
        if n_rows != n_words:
            raise ValueError(f"expected {n_words} rows of words, each with {_N_COLUMNS} cells")
        cells.add(str(strings.data, "utf-8", "surrogatepass").split("\n")[:-1])
        return cells

    @classmethod
    def from_array(cls, values: np.ndarray) -> "Cells":
        """Undo `to_array`."""
        cells = cls(len(values))
        is_filled = values != EMPTY
        cells.indices[is_filled] = cells.add(values[is_filled])
        return cells

    def to_array(self) -> np.ndarray:
        """Return the strings themselves, as (rows, columns)."""
        return np.array(self.strings, object)[self.indices]

    def add(self, strings: Iterable[str]) -> Ints:
        """Append strings, and return their indices."""
        first = len(self.strings)
        self.strings.extend(strings)
        return np.arange(first, len(self.strings), dtype=np.int32)

    def fill(self, column: int, strings: Iterable[str], index_of: Ints) -> None:
        """Give each row the one of these strings that `index_of` names."""
        self.indices[:, column] = self.add(strings)[index_of]

    def map(self, function: Callable[[str], Any], indices: Ints, dtype: DTypeLike) -> np.ndarray:
        """Make an array of `function` of each index's string, with one call for each string."""
        is_used = np.zeros(len(self.strings), bool)
        is_used[indices] = True
        values = np.zeros(len(self.strings), dtype)
        used = list(compress(self.strings, is_used.tolist()))
        values[is_used] = map_distinct(function, used, dtype)
        return values[indices]


class Joiner:
    """This joins cells, once all their strings have been added."""

    def __init__(self, cells: Cells) -> None:
        text = "\n".join([*cells.strings, ""])
        self._bytes = np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
        self._bounds = np.append(0, np.flatnonzero(self._bytes == _LINE_BREAK) + 1)
        if len(self._bounds) != len(cells.strings) + 1:
            raise ValueError("a cell of CoNLL-U cannot hold a line break")

    def lines(self, rows: Ints, bounds: Ints) -> list[str]:
        """Return the lines of each stretch of the rows, as one string."""
        endings = np.tile(_ROW_ENDINGS, len(rows))
        return self.join(rows.ravel(), endings, bounds * _N_COLUMNS)

    def join(self, indices: Ints, endings: Ints, bounds: Ints) -> list[str]:
        """Join the strings of each stretch, each followed by a byte of `endings` or by nothing."""
        joined, places = _join(self._bytes, self._bounds, indices, endings, bounds)
        view = joined.data
        return [str(view[i:j], "utf-8", "surrogatepass") for i, j in pairwise(places.tolist())]


@kernel
def _split_words(data: Ints, indices: Ints) -> tuple[Ints, int]:
    """Number the different cells of the words from 1, and fill in `indices` with those numbers.

    Returns those cells, each with a line break after it, and the number of rows that were whole.
    """
    strings = np.empty(len(data), np.uint8)
    bounds = np.zeros(indices.size + 1, np.int64)  # of the strings
    slots = np.zeros(_N_SLOTS, np.int32)
    start = row = n_strings = 0
    while start < len(data) and row < len(indices):
        stop = start
        while _ZERO <= data[stop] <= _NINE:
            stop += 1
        if stop == start or data[stop] != _TAB:  # the line is not a word's
            while data[start] != _LINE_BREAK:
                start += 1
            start += 1
            continue
        for column in range(_N_COLUMNS):
            stop, state = start, np.uint64(0)
            while data[stop] != _TAB and data[stop] != _LINE_BREAK:
                state = mix(state, np.uint64(data[stop]))
                stop += 1
            if data[stop] != _ROW_ENDINGS[column]:
                return strings[:0], row
            if stop != start + 1 or data[start] != _EMPTY_BYTE:
                # A string pushes out any other in its slot, which then gets a second number.
                slot = bucket(state, _N_SLOTS)
                number = slots[slot]
                if number == 0 or not _is_same(strings, bounds, number, data, start, stop):
                    number = slots[slot] = n_strings = n_strings + 1
                    bounds[number] = bounds[number - 1] + stop - start + 1
                    strings[bounds[number - 1] : bounds[number] - 1] = data[start:stop]
                    strings[bounds[number] - 1] = _LINE_BREAK
                indices[row, column] = number
            start = stop + 1
        row += 1
    return strings[: bounds[n_strings]], row


@borrowing_kernel
def _is_same(strings: Ints, bounds: Ints, number: int, data: Ints, start: int, stop: int) -> bool:
    first = bounds[number - 1]
    if bounds[number] - 1 - first != stop - start:
        return False
    differences = 0
    for i in range(stop - start):
        differences |= strings[first + i] ^ data[start + i]
    return differences == 0


@kernel
def _join(
    strings: Ints, string_bounds: Ints, indices: Ints, endings: Ints, bounds: Ints
) -> tuple[Ints, Ints]:
    """Return the joined bytes, and the bounds of the stretches among those."""
    most_bytes = 0
    for index in indices:
        most_bytes += string_bounds[index + 1] - string_bounds[index]
    joined = np.empty(most_bytes, np.uint8)
    places = np.zeros(len(bounds), np.int64)
    size = np.uint64(0)  # Unsigned indices need no check for a negative value.
    for stretch in range(len(bounds) - 1):
        for i in range(bounds[stretch], bounds[stretch + 1]):
            source = np.uint64(string_bounds[indices[i]])
            while strings[source] != _LINE_BREAK:
                joined[size] = strings[source]
                size += np.uint64(1)
                source += np.uint64(1)
            joined[size] = endings[i]
            size += np.uint64(endings[i] != NO_ENDING)
        places[stretch + 1] = size
    return joined, places
