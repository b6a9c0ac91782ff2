"""A linear classifier that decides, before each character, whether a word begins there."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .boundary_features import (
    COUNT,
    KIND,
    MATCH,
    N_FEATURES,
    OFFSET,
    PADDING,
    SETTLED,
    UNSETTLE,
    find_features,
    match_known_words,
    read_units,
)
from .characters import LINE_BREAK, SPACE
from .hashing import bucket

# What begins at a character: nothing, a token, or a later word of a multiword token.
INSIDE, TOKEN, WORD = range(3)
UNDECIDED = -1

Passage = tuple[str, Sequence[tuple[int, int, int]]]

_N_WEIGHTS, _N_COUNTS = 2**19, 2**19
_EPOCHS = 12
_MARGIN = 12.0


class Segmenter(NamedTuple):
    weights: Floats  # (features, 2): the scores of TOKEN and WORD, against 0 for INSIDE
    counts: Ints  # the known words; see `match_known_words`
    joins_spaces: bool  # whether a word may hold a space

    @classmethod
    def untrained(cls) -> "Segmenter":
        """One that splits at whitespace alone."""
        return cls(np.zeros((1, 2), np.float32), np.zeros(1, np.uint16), False)

    def split(self, text: str, forced: Ints) -> Ints:
        """(words, 3): each word's start and stop in `text`, and whether it is a TOKEN or a WORD.

        `forced` is an int8 for each character, which settles what begins there unless UNDECIDED.
        """
        table, places = read_units(text)
        match_known_words(table, places, self.counts, np.zeros(len(places), np.int32), MATCH)
        words, features = np.empty((len(places), 3), np.int64), np.empty(N_FEATURES, np.uint64)
        return words[
            : _split(table, places, self.weights, self.joins_spaces, forced, features, words)
        ]


def train_segmenter(passages: Sequence[Passage]) -> Segmenter:
    """Learn from texts, each with its words as `Segmenter.split` should return them.

    It is an averaged perceptron with a margin (Collins 2002), which leaves most weights at zero.
    """
    n_original = len(passages)
    if not any(a[1] == b[0] and b[2] == TOKEN for _, words in passages for a, b in pairwise(words)):
        passages = [*passages, *(_close_up(passage) for passage in passages for _ in range(3))]
    counts = np.zeros(_N_COUNTS, np.uint16)
    data: list[tuple[str, Ints, Ints]] = []
    joins_spaces = False
    for text, words in passages:
        starts, stops, kinds = np.array(words).T
        table, places = read_units(text)
        offsets = places[PADDING:, OFFSET]
        labels, gold_stops = np.zeros(len(places), np.int8), np.zeros(len(places), np.int32)
        firsts = offsets.searchsorted(starts) + PADDING
        labels[firsts], gold_stops[firsts] = kinds, offsets.searchsorted(stops) + PADDING
        joins_spaces |= bool(((places[:-1, KIND] == SPACE) & (labels[1:] == INSIDE)).any())
        if len(data) < n_original:  # or a copy would vouch for its original's words
            match_known_words(table, places, counts, gold_stops, COUNT)
        data.append((text, labels, gold_stops))
    for text, _, its_stops in data:
        match_known_words(*read_units(text), counts, its_stops, UNSETTLE)

    random = np.random.default_rng(np.random.randint(2**31))
    weights, lag = np.zeros((2, _N_WEIGHTS, 2), np.float32)
    features, schedule = np.empty(N_FEATURES, np.uint64), np.arange(_EPOCHS * len(data))
    for step, index in enumerate(random.permutation(schedule) % len(data)):
        text, labels, gold_stops = data[index]
        # A tenth of the time in each other case, so that the tokens do not hang on it.
        recased = (text.lower(), text.upper(), *[text] * 8)[random.integers(10)]
        table, places = read_units(recased if len(recased) == len(text) else text)
        if len(places) == len(labels):
            match_known_words(table, places, counts, gold_stops, MATCH)
            kept = np.bitwise_or(*random.integers(2**N_FEATURES, size=(2, len(places))))
            progress = step / len(schedule)
            _learn(table, places, labels, joins_spaces, kept, progress, features, weights, lag)
    return Segmenter((weights - lag).astype(np.float16).astype(np.float32), counts, joins_spaces)


def _close_up(passage: Passage) -> Passage:
    """Drop most spaces beside punctuation, for a treebank that has a space after every token."""
    old, old_words = passage
    text, words, end = "", [], 0
    for start, stop, kind in old_words:
        if (text[-1:] + old[start]).isalnum() or np.random.random() < 0.3:
            text += old[end:start]
        words.append((len(text), len(text) + stop - start, kind))
        text, end = text + old[start:stop], stop
    return text, words


@kernel
def _is_open(places: Ints, unit: int, joins_spaces: bool) -> bool:
    """Whether a unit that is no gap might either continue the word before it or start one."""
    return places[unit - 1, KIND] > LINE_BREAK or (joins_spaces and places[unit - 1, KIND] == SPACE)


@kernel
def _score(weights: Floats, features: Ints, kept: int) -> tuple[float, float, float]:
    """The scores of INSIDE, TOKEN and WORD, from the features whose bits are set in `kept`."""
    token = word = 0.0
    for k in range(N_FEATURES):
        if kept >> k & 1:
            row = bucket(features[k], len(weights))
            token, word = token + weights[row, 0], word + weights[row, 1]
    return 0.0, token, word


@kernel
def _split(
    table: Ints,
    places: Ints,
    weights: Floats,
    joins_spaces: bool,
    forced: Ints,
    features: Ints,
    words: Ints,
) -> int:
    count, has_space = 0, False
    for unit in range(PADDING, len(places) - PADDING):
        if places[unit, KIND] <= LINE_BREAK:
            continue
        label, after_gap = (
            int(forced[places[unit, OFFSET]]),
            places[unit - 1, KIND] <= LINE_BREAK,
        )
        if not _is_open(places, unit, joins_spaces) and (label != INSIDE or count == 0):
            label = TOKEN
        elif label == UNDECIDED and places[unit, SETTLED]:
            label = INSIDE
        elif label == UNDECIDED:
            find_features(table, places, unit, features)
            inside, token, word = _score(weights, features, -1)
            label = INSIDE if inside >= max(token, word) else TOKEN if token >= word else WORD
        # A multiword token holds no space.
        if label == WORD and (after_gap or has_space):
            label = TOKEN
        if label == INSIDE and after_gap and words[count - 1, 2] == WORD:
            label = TOKEN
        has_space = label == INSIDE and (has_space or after_gap)
        if label != INSIDE:
            words[count, 0], words[count, 2] = places[unit, OFFSET], label
            count += 1
        words[count - 1, 1] = places[unit + 1, OFFSET]
    return count


@kernel
def _learn(
    table: Ints,
    places: Ints,
    labels: Ints,
    joins_spaces: bool,
    kept: Ints,
    progress: float,
    features: Ints,
    weights: Floats,
    lag: Floats,
) -> None:
    """`kept` drops a random quarter of the features. `weights - lag` is the running average."""
    for unit in range(PADDING, len(places) - PADDING):
        if places[unit, KIND] <= LINE_BREAK or not _is_open(places, unit, joins_spaces):
            continue
        find_features(table, places, unit, features)
        scores, gold = _score(weights, features, kept[unit]), labels[unit]
        for rival in range(3):
            if rival == gold or scores[gold] > scores[rival] + _MARGIN:
                continue
            for k in range(N_FEATURES):
                row = bucket(features[k], len(weights))
                for column in range(2):
                    change = ((gold == column + 1) * 1 - (rival == column + 1)) * (
                        kept[unit] >> k & 1
                    )
                    weights[row, column] += change
                    lag[row, column] += change * progress
