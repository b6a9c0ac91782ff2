"""The cells of many rows as indices into a list of strings, so that compiled code can join them."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..treebank.sentence import COLUMN_NAMES, EMPTY

EMPTY_INDEX = 0  # that of `EMPTY`
NO_ENDING = 0

_LINE_BREAK = ord("\n")
_ROW_ENDINGS = np.array([ord("\t")] * (len(COLUMN_NAMES) - 1) + [_LINE_BREAK], np.uint8)


class Cells:
    """`indices` is (rows, columns), and points into `strings`. No string holds a line break."""

    def __init__(self, n_rows: int) -> None:
        self.strings = [EMPTY]
        self.indices: Ints = np.full((n_rows, len(COLUMN_NAMES)), EMPTY_INDEX, np.int32)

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
        return self.join(rows.ravel(), endings, bounds * len(COLUMN_NAMES))

    def join(self, indices: Ints, endings: Ints, bounds: Ints) -> list[str]:
        """Join the strings of each stretch, each followed by a byte of `endings` or by nothing."""
        joined, places = _join(self._bytes, self._bounds, indices, endings, bounds)
        view = joined.data
        return [str(view[i:j], "utf-8", "surrogatepass") for i, j in pairwise(places.tolist())]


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
