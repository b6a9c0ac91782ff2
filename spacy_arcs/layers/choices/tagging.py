"""Choosing a word's tags together, among the combinations that training saw.

Each tag is the best of those that have occurred with the ones chosen before it. That keeps a word's
tags consistent, and scores a few classes for each word where a full product would score hundreds.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...jit import borrowing_kernel
from ..common import Layer, param
from ..losses import UNKNOWN_CLASS
from .margins import choose


class Combinations(NamedTuple):
    """The tags that may go together, sorted so that those with the same first tags are adjacent.

    For example:

        classes           stops
        NOUN  NN   Sing   2 1 1
        NOUN  NNS  Plur   2 2 2
        VERB  VB   Inf    3 3 3      firsts  0 2
    """

    classes: Ints  # (combinations, tags), in sorted order; UNKNOWN_CLASS for a tag that is missing
    stops: Ints  # the same shape: the next row that differs in this tag or an earlier one
    firsts: Ints  # the first row with each value of the first tag

    @classmethod
    def of(cls, classes: Ints) -> "Combinations":
        changed = np.logical_or.accumulate(classes[1:] != classes[:-1], axis=1)
        rows = np.arange(1, len(classes) + 1)[:, None]
        stops = np.where(np.vstack([changed, np.ones_like(classes[:1], bool)]), rows, len(classes))
        firsts = np.flatnonzero(np.diff(classes[:, 0], prepend=UNKNOWN_CLASS))
        return cls(classes, np.minimum.accumulate(stops[::-1])[::-1].copy(), firsts)


def fill_gaps(seen: Iterable[tuple[str, ...]]) -> set[tuple[str, str, str]]:
    """List the (UPOS, XPOS, FEATS) that may be predicted, from those seen with "" for a gap.

    A missing tag restricts no other: what was seen without a UPOS may go with any UPOS, and
    features seen without an XPOS may go with any XPOS of their UPOS. A gap stays only where that
    UPOS has never had that kind of tag.
    """
    seen = set(seen)
    every_upos = {upos for upos, _, _ in seen if upos} or {""}
    feats_by_tags: dict[str, dict[str, set[str]]] = {upos: defaultdict(set) for upos in every_upos}
    for upos, xpos, feats in seen:
        for its_upos in [upos] if upos else every_upos:
            feats_by_tags[its_upos][xpos].add(feats)
    filled: set[tuple[str, str, str]] = set()
    for upos, feats_by_xpos in feats_by_tags.items():
        every_feats = set().union(*feats_by_xpos.values()) - {""}
        without_xpos = feats_by_xpos.pop("", set())
        for xpos, with_xpos in (feats_by_xpos or {"": set()}).items():
            choices = (with_xpos | without_xpos) - {""} or every_feats or {""}
            filled.update((upos, xpos, feats) for feats in choices)
    return filled


def best_combinations(
    layers: Sequence[Layer], combinations: Combinations, X: Floats, given: Ints | None = None
) -> tuple[Ints, Floats]:
    """Choose a row of `combinations` for each word, and return the margin of its first tag.

    `layers` has an `Affine` for each tag. `given` fixes some words' first tag, by its class.
    """
    first, *others = layers
    # The first tag has few classes and all are open, so a product is the quickest way to it.
    chosen: Ints
    rows = combinations.firsts
    if not len(rows):
        chosen, margins = np.zeros(len(X), np.int64), np.full(len(X), np.inf, np.float32)
    else:
        classes = combinations.classes[rows, 0]
        if given is not None:
            given = np.where(np.isin(given, classes), classes.searchsorted(given), UNKNOWN_CLASS)
        best, margins = choose(first.predict(X).take(classes, axis=1), given)
        chosen = rows[best]
    for tag, layer in enumerate(others, 1):
        _narrow(
            X,
            param(layer, "W"),
            param(layer, "b"),
            combinations.classes,
            combinations.stops,
            tag,
            chosen,
        )
    return chosen, margins


@borrowing_kernel
def _narrow(
    X: Floats, W: Floats, b: Floats, classes: Ints, stops: Ints, tag: int, chosen: Ints
) -> None:
    """Move each word, among the rows that share its earlier tags, to the first with its best."""
    for i in range(len(X)):
        row = chosen[i]
        stop = stops[row, tag - 1]
        if stops[row, tag] == stop:
            continue  # there is only one choice
        top = np.float32(-np.inf)
        while row < stop:
            candidate = classes[row, tag]
            if candidate != UNKNOWN_CLASS:
                score = b[candidate]
                for j in range(X.shape[1]):
                    score += W[candidate, j] * X[i, j]
                if score > top:
                    chosen[i], top = row, score
            row = stops[row, tag]
