"""Matching the words of two analyses of one text, as the CoNLL 2018 shared task defines it.

Words match if they cover the same characters. Around a multiword token, whose words have no
characters of their own, they match by the longest common subsequence of their forms.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from os.path import commonprefix

import numpy as np

from ..errors import InputError
from ..trees import NONE, Ints
from .sentence import FORM, Row, Sentence

Span = tuple[int, int]

# Unicode's space separators (category Zs), which do not count as characters of the text.
_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")


class Analysis:
    """Sentences laid end to end, with every unit placed in their text."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences: list[Span] = []
        self.places: list[tuple[str, int]] = []  # each sentence's file and line
        self.tokens: list[Span] = []
        # One item for each word:
        self.words: list[Row] = []
        self.spans: list[Span] = []  # that of its token
        self.in_multiword: list[bool] = []
        heads, sentence_of, forms, end = [], [], [], 0
        for sentence in sentences:
            begin, offset = end, len(self.words)
            for row, words in sentence.tokens():
                forms.append(row[FORM] if row[FORM].isalnum() else _SPACES.sub("", row[FORM]))
                span = end, end + len(forms[-1])
                end = span[1]
                self.tokens.append(span)
                self.words += words
                self.spans += [span] * len(words)
                self.in_multiword += [len(words) > 1] * len(words)
            heads += [head + offset if head >= 0 else head for head in sentence.heads()]
            sentence_of += [len(self.sentences)] * (len(self.words) - offset)
            self.sentences.append((begin, end))
            self.places.append((sentence.source, sentence.line))
        self.text = "".join(forms)
        self.heads: Ints = np.array(heads, np.int64)
        self.sentence_of: Ints = np.array(sentence_of, np.int64)

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.words]

    def quote(self, position: int) -> str:
        if position >= len(self.text):
            return "ends"
        source, line = self.places[bisect_right(self.sentences, (position, len(self.text))) - 1]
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
    while g < len(gold.words) and s < len(system.words):
        if gold.in_multiword[g] or system.in_multiword[s]:
            in_gold, in_system = _multiword_stretch(gold, system, g, s)
            pairs = _common_subsequence(_forms(gold, in_gold), _forms(system, in_system))
            for i, j in pairs:
                matches[in_system[j]] = in_gold[i]
            g, s = in_gold.stop, in_system.stop
        elif gold.spans[g] == system.spans[s]:
            matches[s] = g
            g, s = g + 1, s + 1
        elif gold.spans[g][0] <= system.spans[s][0]:
            g += 1
        else:
            s += 1
    return np.array(matches, np.int64)


def _multiword_stretch(gold: Analysis, system: Analysis, g: int, s: int) -> tuple[range, range]:
    """The words, on each side, of the shortest stretch that cuts through no multiword token."""
    sides, cursors = (gold, system), [g, s]

    def start(side: int) -> float:
        spans = sides[side].spans
        return spans[cursors[side]][0] if cursors[side] < len(spans) else float("inf")

    def is_inside(side: int) -> bool:
        if start(side) >= end:
            return False
        return sides[side].in_multiword[cursors[side]] or sides[side].spans[cursors[side]][1] <= end

    opener = 0 if gold.in_multiword[g] else 1
    other = 1 - opener
    end = sides[opener].spans[cursors[opener]][1]
    if not sides[other].in_multiword[cursors[other]] and start(other) < start(opener):
        cursors[other] += 1
    firsts = cursors.copy()
    while is_inside(0) or is_inside(1):
        side = 0 if start(0) <= start(1) else 1
        if sides[side].in_multiword[cursors[side]]:
            end = max(end, sides[side].spans[cursors[side]][1])
        cursors[side] += 1
    return range(firsts[0], cursors[0]), range(firsts[1], cursors[1])


def _forms(analysis: Analysis, words: range) -> list[str]:
    forms = ((analysis.words[i][FORM].lower(), analysis.in_multiword[i]) for i in words)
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
