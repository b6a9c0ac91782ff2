"""Units, the stretches of text that a tokenizer should find.

A multiword token is several units if its words spell it, and otherwise one.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Ints, bounds_of
from .sentence import FORM, Token
from .table import Table, column


class Units:
    """Those of a `Table`, whose sentences `bounds` places among them."""

    def __init__(self, table: Table) -> None:
        token_bounds = np.append(0, table.sizes.cumsum())
        texts = np.array(column(table.words, FORM), object)
        opens_unit = np.ones(len(texts), bool)
        for index in np.flatnonzero(table.sizes > 1).tolist():
            first, stop = token_bounds[index : index + 2].tolist()
            token = Token(table.tokens[index], table.words[first:stop])
            if not token.is_spelled_by_words():
                texts[first], opens_unit[first + 1 : stop] = token.row[FORM], False
        self.texts: np.ndarray = texts[opens_unit]
        self.word_bounds: Ints = bounds_of(opens_unit)
        self.sizes: Ints = np.diff(self.word_bounds)
        self.bounds: Ints = np.searchsorted(self.word_bounds, table.bounds)
        self.ends_token: Bools = np.zeros(len(self.texts), bool)
        self.ends_token[self.word_bounds.searchsorted(token_bounds[1:]) - 1] = True
        self._words = table.words

    def fused_forms(self) -> dict[int, Sequence[str]]:
        """The words of each unit that has several."""
        return {
            unit: column(self._words[slice(*self.word_bounds[unit : unit + 2])], FORM)
            for unit in np.flatnonzero(self.sizes > 1).tolist()
        }
