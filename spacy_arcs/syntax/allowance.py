"""A cap on the work that one sentence may cause, since lists that meet multiply."""

import math
from collections import defaultdict

from .tree import Tree


class AllowanceError(Exception):
    """The sentence that holds `word` has used up its allowance."""

    def __init__(self, word: int) -> None:
        super().__init__(word)
        self.word = word


class Allowance:
    """Each sentence of the tree may take this many steps."""

    def __init__(self, tree: Tree, steps: float = math.inf) -> None:
        self._tree = tree
        self._steps = steps
        self._spent: dict[int, int] = defaultdict(int)  # by the sentence's root

    def spend(self, word: int, steps: int) -> None:
        """Count steps against the sentence that holds `word`, before they are taken."""
        root = self._tree.roots[word]
        self._spent[root] += steps
        if self._spent[root] > self._steps:
            raise AllowanceError(word)
