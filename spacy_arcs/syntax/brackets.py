"""Which brackets and quotation marks pair up, so that no stretch of words holds half a pair."""

from bisect import bisect_left
from collections.abc import Sequence

from ..trees import NONE

Stretch = tuple[int, int]  # the first word, and the last word + 1

_BRACKETS = "() [] {} （） ［］ 【】 「」 『』 《》 〈〉 «» »« ‹› ›‹"
_QUOTES = """"" "” “” “" „“ „” ”” '' '’ ‘’ ‘' ‚‘"""
_PAIRS = frozenset(map(tuple, f"{_BRACKETS} {_QUOTES}".split())) | {("``", "''")}
_OPENERS = frozenset(opener for opener, _ in _PAIRS)
_MARKS = frozenset(mark for pair in _PAIRS for mark in pair)
_ALSO_WORDS = frozenset("'’\"")  # as a possessive, or as feet and inches


class Brackets:
    """`partners` maps each mark to the other of its pair, or to NONE if it has none."""

    def __init__(self, forms: Sequence[str], upos: Sequence[str], roots: Sequence[int]) -> None:
        """Pair the marks within each sentence. `roots` tells the sentences apart."""
        self.partners: dict[int, int] = {}
        unclosed: list[int] = []
        marks = [word for word, form in enumerate(forms) if form in _MARKS]
        for word in marks:
            form = forms[word]
            if form in _ALSO_WORDS and upos[word] != "PUNCT":
                continue
            if unclosed and roots[unclosed[-1]] != roots[word]:
                unclosed.clear()
            if unclosed and (forms[unclosed[-1]], form) in _PAIRS:
                opener = unclosed.pop()
                self.partners[opener] = word
                self.partners[word] = opener
            else:
                self.partners[word] = NONE
                if form in _OPENERS:
                    unclosed.append(word)
        # A lone mark after a number stands for feet or inches.
        for mark, partner in list(self.partners.items()):
            follows_number = mark > 0 and upos[mark - 1] == "NUM"
            if partner == NONE and follows_number and forms[mark] in _ALSO_WORDS:
                del self.partners[mark]
        self._marks = list(self.partners)

    def narrow(self, word: int, first: int, stop: int) -> Stretch:
        """Return the longest stretch around `word`, within these bounds, that is balanced.

        Around "firm", the bounds `a ( small ) firm ) grew` narrow to `a ( small ) firm`.
        """
        partners = self.partners
        low, high = word, word + 1
        while True:
            # Step over each plain word, and over each whole pair, to the left and to the right.
            while low > first:
                opener = partners.get(low - 1, low - 1)
                if not first <= opener < low:
                    break
                low = opener
            while high < stop:
                closer = partners.get(high, high)
                if not high <= closer < stop:
                    break
                high = closer + 1
            is_enclosed = low > first and high < stop and partners[low - 1] == high
            if not is_enclosed:
                return low, high
            low, high = low - 1, high + 1

    def widen(self, first: int, stop: int) -> Stretch:
        """Return the shortest stretch that holds this one, and the partner of each mark in it."""
        for mark in self._within(first, stop):
            partner = self.partners[mark]
            if partner != NONE:
                first, stop = min(first, partner), max(stop, partner + 1)
        return first, stop

    def _within(self, first: int, stop: int) -> list[int]:
        return self._marks[bisect_left(self._marks, first) : bisect_left(self._marks, stop)]
