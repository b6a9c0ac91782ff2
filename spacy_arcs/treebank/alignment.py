"""Matching the words of two analyses of one text, as the CoNLL 2018 shared task defines it.

Words match if they cover the same characters. Around a multiword token, whose words have no
characters of their own, they match by the longest common subsequence of their forms.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count, islice
from os.path import commonprefix
from sys import intern
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Ints
from ..errors import InputError
from ..trees import NONE
from .sentence import DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS, Sentence
from .table import Memo, Table, column, text_bounds

# So few that their rows stay in the processor's cache.
_SENTENCES_AT_ONCE = 25
_SCORED = (LEMMA, UPOS, XPOS, FEATS, DEPREL)

# Unicode's space separators (category Zs), which do not count as characters of the text.
_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")


class Column(NamedTuple):
    values: list[str]  # the distinct ones
    codes: Ints  # for each word, an index into `values`

    def map(self, function: Callable[[str], Any], dtype: DTypeLike) -> np.ndarray:
        """`function` of each word's value."""
        return np.array([function(value) for value in self.values], dtype)[self.codes]


class Analysis:
    """Sentences laid end to end, with every unit placed in their text. It keeps no rows.

    `sentences` and `tokens` have a row of (start, end) each. A word has those of its token.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.places: list[tuple[str, int]] = []  # each sentence's file and line
        self.words: list[str] = []  # their forms
        token_forms: list[str] = []
        code_of: dict[int, dict[str, int]] = {i: defaultdict(count().__next__) for i in _SCORED}
        codes: dict[int, list[int]] = {index: [] for index in _SCORED}
        none = np.empty(0, np.int64)
        parts: list[tuple[Ints, Ints, Ints]] = [(none, none, none)]
        strip = Memo(partial(_SPACES.sub, "")).__getitem__
        sentences = iter(sentences)
        while some := list(islice(sentences, _SENTENCES_AT_ONCE)):
            table = Table(some)
            heads = table.heads + (table.heads >= 0) * len(self.words)
            parts.append((heads, table.sizes, np.diff(table.token_bounds)))
            self.places += [(sentence.source, sentence.line) for sentence in some]
            self.words += map(intern, column(table.words, FORM))
            token_forms += map(strip, column(table.tokens, FORM))
            for index in _SCORED:
                codes[index] += map(code_of[index].__getitem__, column(table.words, index))
        self.columns = {i: Column([*code_of[i]], np.array(codes[i], np.int32)) for i in _SCORED}
        # `sizes` counts the words in each token, and `lengths` the tokens in each sentence.
        self.heads, sizes, lengths = map(np.concatenate, zip(*parts, strict=True))
        self.text, edges = "".join(token_forms), text_bounds(token_forms)
        self.sentences = _spans(edges[np.append(0, lengths.cumsum())])
        self.tokens = _spans(edges)
        # Lists, since the alignment reads them an item at a time.
        self.starts, self.ends = self.tokens.repeat(sizes, axis=0).T.tolist()
        self.in_multiword: list[bool] = (sizes > 1).repeat(sizes).tolist()
        self.sentence_of: Ints = np.arange(len(lengths)).repeat(lengths).repeat(sizes)

    def quote(self, position: int) -> str:
        if position >= len(self.text):
            return "ends"
        source, line = self.places[self.sentences[:, 0].searchsorted(position, "right") - 1]
        place = f" ({source}, in the sentence at line {line})" if source else ""
        return f"goes on {self.text[position : position + 20]!r}{place}"


def align_words(gold: Analysis, system: Analysis) -> Ints:
    """For each word of `system`, the index of the gold word that it matches, or `NONE`."""
    if gold.text != system.text and gold.text.lower() != system.text.lower():
        position = len(commonprefix([gold.text, system.text]))  # noqa: RUF071
        raise InputError(
            f"the two texts differ: after {position} characters the gold text "
            f"{gold.quote(position)}, but the system's {system.quote(position)}"
        )
    matches = [NONE] * len(system.words)
    g = s = 0
    n_gold, n_system = len(gold.words), len(system.words)
    while g < n_gold and s < n_system:
        if gold.in_multiword[g] or system.in_multiword[s]:
            in_gold, in_system = _multiword_stretch(gold, system, g, s)
            pairs = _common_subsequence(_forms(gold, in_gold), _forms(system, in_system))
            for i, j in pairs:
                matches[in_system[j]] = in_gold[i]
            g, s = in_gold.stop, in_system.stop
        elif gold.starts[g] == system.starts[s] and gold.ends[g] == system.ends[s]:
            matches[s] = g
            g, s = g + 1, s + 1
        elif gold.starts[g] <= system.starts[s]:
            g += 1
        else:
            s += 1
    return np.array(matches, np.int64)


def _spans(bounds: Ints) -> Ints:
    return np.column_stack([bounds[:-1], bounds[1:]])


def _multiword_stretch(gold: Analysis, system: Analysis, g: int, s: int) -> tuple[range, range]:
    """The words, on each side, of the shortest stretch that cuts through no multiword token."""
    sides, cursors = (gold, system), [g, s]

    def start(side: int) -> float:
        starts = sides[side].starts
        return starts[cursors[side]] if cursors[side] < len(starts) else float("inf")

    def is_inside(side: int) -> bool:
        if start(side) >= end:
            return False
        return sides[side].in_multiword[cursors[side]] or sides[side].ends[cursors[side]] <= end

    opener = 0 if gold.in_multiword[g] else 1
    other = 1 - opener
    end = sides[opener].ends[cursors[opener]]
    if not sides[other].in_multiword[cursors[other]] and start(other) < start(opener):
        cursors[other] += 1
    firsts = cursors.copy()
    while is_inside(0) or is_inside(1):
        side = 0 if start(0) <= start(1) else 1
        if sides[side].in_multiword[cursors[side]]:
            end = max(end, sides[side].ends[cursors[side]])
        cursors[side] += 1
    return range(firsts[0], cursors[0]), range(firsts[1], cursors[1])


def _forms(analysis: Analysis, words: range) -> list[str]:
    forms = ((analysis.words[i].lower(), analysis.in_multiword[i]) for i in words)
    return [form if in_multiword else _SPACES.sub("", form) for form, in_multiword in forms]


def _common_subsequence(gold: list[str], system: list[str]) -> list[tuple[int, int]]:
    """Index pairs of a longest common subsequence. A tie goes to skipping the gold word."""
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for i in range(len(gold) - 1, -1, -1):
        for j in range(len(system) - 1, -1, -1):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if gold[i] == system[j] else skipping
    pairs, i, j = [], 0, 0
    while i < len(gold) and j < len(system):
        if gold[i] == system[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
    return pairs
