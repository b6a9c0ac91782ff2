"""A linear classifier that decides, before each character, whether a word begins there."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .boundary_features import N_FEATURES, find_features
from .characters import LINE_BREAK, MARK, SPACE, read_characters
from .glyphs import PADDING, Glyph, Glyphs, is_gap, read_glyphs
from .hashing import bucket
from .known_words import count_words, doubt_split_words, mark_known_words

# What begins at a character: nothing, a token, or a later word of a multiword token.
INSIDE, TOKEN, WORD = range(3)
UNDECIDED = -1
UNDECIDED_BYTE = np.int8(UNDECIDED).tobytes()

# A text, and the (start, stop, label) of each of its words.
SplitText = tuple[str, Sequence[tuple[int, int, int]]]

_START, _STOP, _LABEL = range(3)  # the columns of what `Segmenter.split` returns
_ALL_FEATURES = -1  # a mask with every bit set
_N_WEIGHTS, _N_COUNTS = 2**19, 2**19
_EPOCHS = 12
_MARGIN = 12.0


class Segmenter(NamedTuple):
    weights: Floats  # (features, 2): the scores of TOKEN and WORD, against 0 for INSIDE
    counts: Ints  # the known words; see `count_words`
    joins_spaces: bool  # whether a word may hold a space

    @classmethod
    def untrained(cls) -> "Segmenter":
        """Make a segmenter that splits at whitespace alone."""
        return cls(np.zeros((1, 2), np.float32), np.zeros(1, np.uint16), False)

    def split(self, text: str, labels: Ints) -> Ints:
        """Return a row for each word: its start and stop in `text`, and its label, TOKEN or WORD.

        `labels` is as for `decide`.
        """
        if UNDECIDED_BYTE in labels.tobytes():  # which is quicker to search than an array
            self.decide(text, labels)
        words = np.empty((len(text), 3), np.int64)
        count = _collect_words(read_characters(text).kinds, labels, words)
        return words[:count]

    def decide(self, text: str, labels: Ints) -> None:
        """Fill in `labels`, an int8 for each character, where a glyph begins and is UNDECIDED."""
        glyphs = read_glyphs(text)
        mark_known_words(glyphs, self.counts)
        _decide(glyphs, self.weights, self.joins_spaces, labels, np.empty(N_FEATURES, np.uint64))

    def knows(self, word: str) -> bool:
        """Say whether training met this word."""
        glyphs = read_glyphs(word)
        mark_known_words(glyphs, self.counts)
        n_atoms = len(np.unique(glyphs["atom_start"][PADDING:-PADDING]))
        return bool(glyphs["known_after"][PADDING] == n_atoms)


class _GoldText(NamedTuple):
    """A training text, with two numbers for each of its glyphs."""

    text: str
    labels: Ints
    stops: Ints  # where the word that starts at the glyph stops, or 0

    @classmethod
    def of(cls, split_text: SplitText) -> "_GoldText":
        text, words = split_text
        starts, stops, labels = np.array(words).T
        glyphs = read_glyphs(text)
        offsets = glyphs["offset"][PADDING:]
        firsts = offsets.searchsorted(starts) + PADDING
        gold = cls(text, np.full(len(glyphs), INSIDE, np.int8), np.zeros(len(glyphs), np.int32))
        gold.labels[firsts] = labels
        gold.stops[firsts] = offsets.searchsorted(stops) + PADDING
        return gold

    def glyphs(self) -> Glyphs:
        glyphs = read_glyphs(self.text)
        glyphs["gold_stop"] = self.stops
        return glyphs

    def has_space_in_word(self) -> bool:
        is_space = self.glyphs()["kind"] == SPACE
        return bool((is_space[:-1] & (self.labels[1:] == INSIDE)).any())


def train_segmenter(
    texts: Sequence[SplitText], find_cores: Callable[[SplitText], Iterable[SplitText]], whole: bool
) -> Segmenter:
    """Learn from texts, each with its words as `Segmenter.split` should return them.

    `find_cores` gives the parts of a text that will be shown to the classifier alone. It learns
    from the texts themselves too if `whole` is set, or if their words hold spaces.
    """
    copies = []
    if not any(map(_has_touching_tokens, texts)):
        copies = [_close_up(text) for text in texts for _ in range(3)]
    all_texts = [*texts, *copies]
    golds = [_GoldText.of(text) for text in all_texts]

    counts = np.zeros(_N_COUNTS, np.uint16)
    for gold in golds[: len(texts)]:  # since a copy would vouch for its original's words
        count_words(gold.glyphs(), counts)
    for gold in golds:
        doubt_split_words(gold.glyphs(), counts)
    joins_spaces = any(gold.has_space_in_word() for gold in golds)

    lessons = golds if whole or joins_spaces else []
    cores = Counter((core, tuple(words)) for x in all_texts for core, words in find_cores(x))
    for core, count in cores.items():
        # A common core needs few lessons, though more than a rare way to cut the same text.
        lessons += [_GoldText.of(core)] * count.bit_length()
    return Segmenter(_train_weights(lessons, counts, joins_spaces), counts, joins_spaces)


def _train_weights(golds: list[_GoldText], counts: Ints, joins_spaces: bool) -> Floats:
    """Train an averaged perceptron with a margin (Collins 2002). Most weights stay at zero."""
    random = np.random.default_rng(np.random.randint(2**31))
    weights = np.zeros((_N_WEIGHTS, 2), np.float32)
    lag = np.zeros_like(weights)
    features = np.empty(N_FEATURES, np.uint64)
    n_steps = _EPOCHS * len(golds)
    for step, index in enumerate(random.permutation(n_steps) % max(len(golds), 1)):
        gold = golds[index]
        glyphs = read_glyphs(_vary_case(gold.text, random))
        if len(glyphs) != len(gold.labels):
            continue
        glyphs["gold_stop"] = gold.stops
        mark_known_words(glyphs, counts)
        # A bit is set in either of two random masks three times in four.
        masks = random.integers(2**N_FEATURES, size=(2, len(glyphs)))
        kept = masks[0] | masks[1]
        _learn(glyphs, gold.labels, joins_spaces, kept, step / n_steps, features, weights, lag)
    # The weights are saved in half precision, and must split alike before and after.
    return (weights - lag).astype(np.float16).astype(np.float32)


def _vary_case(text: str, random: np.random.Generator) -> str:
    """Lower one text in ten and capitalize another, so that the tokens do not hang on case."""
    draw = random.integers(10)
    if draw > 1:
        return text
    recased = text.lower() if draw == 0 else text.upper()
    return recased if len(recased) == len(text) else text


def _has_touching_tokens(split_text: SplitText) -> bool:
    _, words = split_text
    return any(
        stop == start and label == TOKEN for (_, stop, _), (start, _, label) in pairwise(words)
    )


def _close_up(split_text: SplitText) -> SplitText:
    """Drop most spaces beside punctuation, for a treebank that has a space after every token."""
    spaced, spaced_words = split_text
    text = ""
    words = []
    last_stop = 0
    for start, stop, label in spaced_words:
        if (text[-1:] + spaced[start]).isalnum() or np.random.random() < 0.3:
            text += spaced[last_stop:start]
        words.append((len(text), len(text) + stop - start, label))
        text += spaced[start:stop]
        last_stop = stop
    return text, words


@kernel
def _may_continue(previous: Glyph, joins_spaces: bool) -> bool:
    """Say whether a word may go on after this glyph."""
    return not is_gap(previous) or (joins_spaces and previous.kind == SPACE)


@kernel
def _score(weights: Floats, features: Ints, kept: int) -> tuple[float, float, float]:
    """Score INSIDE, TOKEN and WORD, from the features whose bits are set in `kept`."""
    token = word = 0.0
    for k in range(N_FEATURES):
        if kept >> k & 1:
            row = bucket(features[k], len(weights))
            token += weights[row, 0]
            word += weights[row, 1]
    return 0.0, token, word


@kernel
def _decide(
    glyphs: Glyphs, weights: Floats, joins_spaces: bool, labels: Ints, features: Ints
) -> None:
    for i in range(PADDING, len(glyphs) - PADDING):
        glyph = glyphs[i]
        if is_gap(glyph) or labels[glyph.offset] != UNDECIDED:
            continue
        if not _may_continue(glyphs[i - 1], joins_spaces):
            label = TOKEN
        elif glyph.is_settled:
            label = INSIDE
        else:
            find_features(glyphs, i, features)
            inside, token, word = _score(weights, features, _ALL_FEATURES)
            if inside >= max(token, word):
                label = INSIDE
            elif token >= word:
                label = TOKEN
            else:
                label = WORD
        labels[glyph.offset] = label


@kernel
def _collect_words(kinds: Ints, labels: Ints, words: Ints) -> int:
    """Fill in the rows of `words` from the characters' labels, and return their number."""
    count = 0
    after_gap = True
    has_space = False  # whether the word so far holds one
    for i in range(len(kinds)):
        if kinds[i] == SPACE or kinds[i] == LINE_BREAK:
            after_gap = True
            continue
        label = INSIDE if kinds[i] == MARK and not after_gap else int(labels[i])
        if count == 0:
            label = TOKEN
        # A multiword token holds no space.
        if label == WORD and (after_gap or has_space):
            label = TOKEN
        if label == INSIDE and after_gap and words[count - 1, _LABEL] == WORD:
            label = TOKEN
        has_space = label == INSIDE and (has_space or after_gap)
        if label != INSIDE:
            words[count, _START] = i
            words[count, _LABEL] = label
            count += 1
        words[count - 1, _STOP] = i + 1
        after_gap = False
    return count


@kernel
def _learn(
    glyphs: Glyphs,
    labels: Ints,
    joins_spaces: bool,
    kept: Ints,
    progress: float,
    features: Ints,
    weights: Floats,
    lag: Floats,
) -> None:
    """Wherever the gold label does not beat a rival by the margin, move weight from rival to gold.

    `kept` has a mask of the features to use at each glyph. `lag` gathers each change times the
    share of training that went before it, so that `weights - lag` is the average over time.
    """
    for i in range(PADDING, len(glyphs) - PADDING):
        if is_gap(glyphs[i]) or not _may_continue(glyphs[i - 1], joins_spaces):
            continue
        find_features(glyphs, i, features)
        scores = _score(weights, features, kept[i])
        gold = labels[i]
        for rival in range(3):
            if rival == gold or scores[gold] > scores[rival] + _MARGIN:
                continue
            for k in range(N_FEATURES):
                if kept[i] >> k & 1:
                    row = bucket(features[k], len(weights))
                    # INSIDE has no column: its score is always 0.
                    if gold != INSIDE:
                        weights[row, gold - 1] += 1
                        lag[row, gold - 1] += progress
                    if rival != INSIDE:
                        weights[row, rival - 1] -= 1
                        lag[row, rival - 1] -= progress
