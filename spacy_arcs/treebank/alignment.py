"""Matching the words of two analyses of one text, as the CoNLL 2018 shared task defines it.

Words match if they cover the same characters. Around a multiword token, whose words have no
characters of their own, they match by the longest common subsequence of their forms.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from os.path import commonprefix
from sys import intern
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Bools, Ints, bounds_from_sizes
from ..errors import InputError
from ..trees import NONE, shift
from .entities import UNKNOWN, Entity, find_entities, place_words, read_tags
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
        """Return `function` of each word's value, calling it once for each distinct value."""
        return np.array([function(value) for value in self.values], dtype)[self.codes]


class Analysis:
    """This lays sentences end to end and places each token in their text. It keeps no rows.

    `sentences` and `tokens` have a row of (start, end) each. A word has those of its token.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.places: list[tuple[str, int]] = []  # each sentence's file and line
        self.words: list[str] = []  # their forms
        token_forms: list[str] = []
        entities: list[tuple[int, Entity]] = []  # each with its sentence
        annotated: list[tuple[int, int, int]] = []
        # A value gets the next free code when it is first looked up.
        code_of: dict[int, dict[str, int]] = {i: defaultdict(count().__next__) for i in _SCORED}
        codes: dict[int, list[int]] = {index: [] for index in _SCORED}
        none = np.empty(0, np.int64)
        parts: list[tuple[Ints, Ints, Ints]] = [(none, none, none)]
        strip = Memo(partial(_SPACES.sub, "")).__getitem__
        sentences = iter(sentences)
        while some := list(islice(sentences, _SENTENCES_AT_ONCE)):
            table = Table(some)
            heads = shift(table.heads, len(self.words))
            parts.append((heads, table.sizes, np.diff(table.token_bounds)))
            for index, sentence in enumerate(some, len(self.places)):
                if sentence.has_entities:
                    found, stretches = _place_entities(sentence)
                    entities += [(index, entity) for entity in found]
                    annotated += [(index, *stretch) for stretch in stretches]
            self.places += [(sentence.source, sentence.line) for sentence in some]
            self.words += map(intern, column(table.words, FORM))
            token_forms += map(strip, column(table.tokens, FORM))
            for index in _SCORED:
                codes[index] += map(code_of[index].__getitem__, column(table.words, index))
        self.columns = {i: Column([*code_of[i]], np.array(codes[i], np.int32)) for i in _SCORED}
        # `sizes` counts the words in each token, and `lengths` the tokens in each sentence.
        self.heads, sizes, lengths = map(np.concatenate, zip(*parts, strict=True))
        self.text = "".join(token_forms)
        edges = text_bounds(token_forms)
        self.sentences = _spans(edges[bounds_from_sizes(lengths)])
        self.tokens = _spans(edges)
        origins = self.sentences[:, 0].tolist()
        self.entities = {
            Entity(origins[index] + start, origins[index] + stop, label)
            for index, (start, stop, label) in entities
        }
        # For each character: whether it is known to be inside or outside an entity.
        self.knows_entities: Bools = np.zeros(len(self.text), bool)
        for index, start, stop in annotated:
            self.knows_entities[origins[index] + start : origins[index] + stop] = True
        # Lists, since the alignment reads them an item at a time.
        self.starts, self.ends = self.tokens.repeat(sizes, axis=0).T.tolist()
        self.in_multiword: list[bool] = (sizes > 1).repeat(sizes).tolist()
        self.sentence_of: Ints = np.arange(len(lengths)).repeat(lengths).repeat(sizes)

    def quote(self, position: int) -> str:
        """Say how the text goes on from a position, for a message."""
        if position >= len(self.text):
            return "ends"
        source, line = self.places[self.sentences[:, 0].searchsorted(position, "right") - 1]
        place = f" ({source}, in the sentence at line {line})" if source else ""
        return f"goes on {self.text[position : position + 20]!r}{place}"


def align_words(gold: Analysis, system: Analysis) -> Ints:
    """Return the index of the gold word that each word of `system` matches, or `NONE`."""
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


def _place_entities(sentence: Sentence) -> tuple[list[Entity], list[tuple[int, int]]]:
    """Find a sentence's entities by their characters, and the stretches that have known tags."""
    tags, places = read_tags(sentence), place_words(sentence)
    entities = [
        Entity(places[first][0], places[stop - 1][1], label)
        for first, stop, label in find_entities(tags)
    ]
    if UNKNOWN not in tags:
        return entities, [(0, places[-1][1])]
    return entities, [place for place, tag in zip(places, tags, strict=True) if tag != UNKNOWN]


def _spans(bounds: Ints) -> Ints:
    return np.column_stack([bounds[:-1], bounds[1:]])


@dataclass
class _Cursor:
    """This points at a word of one side, or just past the last."""

    side: Analysis
    word: int

    @property
    def start(self) -> float:
        return self.side.starts[self.word] if self.word < len(self.side.starts) else math.inf

    @property
    def end(self) -> int:
        return self.side.ends[self.word]

    @property
    def in_multiword(self) -> bool:
        return self.side.in_multiword[self.word]

    def is_within(self, end: int) -> bool:
        return self.start < end and (self.in_multiword or self.end <= end)


def _multiword_stretch(gold: Analysis, system: Analysis, g: int, s: int) -> tuple[range, range]:
    """Find the words, on each side, of the shortest stretch that cuts through no multiword token.

    One of the words `g` and `s` opens a multiword token. If the gold has [ab] [cd] and the system
    a [bc] d, then [ab] draws in a and [bc], which draws in [cd], which draws in d.
    """
    in_gold, in_system = _Cursor(gold, g), _Cursor(system, s)
    opener, other = (in_gold, in_system) if in_gold.in_multiword else (in_system, in_gold)
    end = opener.end
    if not other.in_multiword and other.start < opener.start:
        other.word += 1
    first_gold, first_system = in_gold.word, in_system.word
    while in_gold.is_within(end) or in_system.is_within(end):
        earlier = in_gold if in_gold.start <= in_system.start else in_system
        if earlier.in_multiword:
            end = max(end, earlier.end)
        earlier.word += 1
    return range(first_gold, in_gold.word), range(first_system, in_system.word)


def _forms(analysis: Analysis, words: range) -> list[str]:
    forms = ((analysis.words[i].lower(), analysis.in_multiword[i]) for i in words)
    return [form if in_multiword else _SPACES.sub("", form) for form, in_multiword in forms]


def _common_subsequence(gold: list[str], system: list[str]) -> list[tuple[int, int]]:
    """List the index pairs of a longest common subsequence. A tie skips the gold word."""
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for i in range(len(gold) - 1, -1, -1):
        for j in range(len(system) - 1, -1, -1):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if gold[i] == system[j] else skipping
    pairs = []
    i = j = 0
    while i < len(gold) and j < len(system):
        if gold[i] == system[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
    return pairs
