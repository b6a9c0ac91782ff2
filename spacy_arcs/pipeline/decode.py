"""From word vectors to labelled trees: by greedy search, or ranked by a beam."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..model.common import Layer
from ..model.encoder import WINDOW
from ..model.labellings import best_labellings
from ..model.losses import UNKNOWN_CLASS, log_softmax
from ..transitions.beam import beam_search, table_scorer
from ..transitions.constraints import honours
from ..transitions.forest import Forest
from ..transitions.greedy import greedy_search
from ..transitions.state import MAX_WORDS
from ..transitions.steering import SentenceConflict, steer
from ..transitions.systems import System
from ..trees import ROOT, Floats, Ints, pack, ranges
from .constraints import Fixed

# A constraint leaves the model's favourite path behind, where greedy search goes astray.
_STEERING_WIDTH = 8


class Trees(NamedTuple):
    """A tree for each sentence. The arrays have an item for each word."""

    heads: Ints
    classes: Ints  # of the relations; UNKNOWN_CLASS where the best is meant
    evidence: Floats
    # From a beam only. Its `log_probs` count the labels, and are -inf where the trees have run out.
    forest: Forest | None = None


@dataclass
class Decoder:
    model: Layer
    system: System
    X: Floats
    fixed: Fixed | None

    def decode(self, bounds: Ints, width: int, k: int | None) -> list[Trees]:
        """The `k` best for each sentence in `bounds`. With None, the best by the quickest way."""
        pieces, windows = cut_long_sentences(bounds), []
        for first, last in pack(pieces, WINDOW):
            window = pieces[first : last + 1]
            if width == 1 and not k and not self.fixed:
                windows.append([self._greedy(window)])
            else:
                windows.append(self._ranked(window, width, k or 1))
        ranks = [_join(parts) for parts in zip(*windows, strict=True)]
        for trees in ranks if len(pieces) > len(bounds) else ():
            # The root of a sentence's first piece adopts those of its other pieces.
            roots = np.flatnonzero(trees.heads == ROOT)
            chief = roots[pieces.searchsorted(bounds[bounds.searchsorted(roots, "right") - 1])]
            trees.heads[roots] = np.where(chief == roots, ROOT, chief)
        return ranks

    def score_relations(self, dependents: Ints, heads: Ints) -> Floats:
        features = self.model.get_ref("arcs").predict(arc_inputs(self.X, dependents, heads))
        return self.model.get_ref("deprel").predict(features)

    def _greedy(self, bounds: Ints) -> Trees:
        start = bounds[0]
        weights = self.model.get_ref("moves").predict(self.X[start : bounds[-1]])
        heads, evidence = greedy_search(self.system, weights, bounds - start)
        heads = np.where(heads == ROOT, ROOT, heads + start) if start else heads
        return Trees(heads, np.full(len(heads), UNKNOWN_CLASS), evidence)

    def _ranked(self, bounds: Ints, width: int, k: int) -> list[Trees]:
        weights = self.model.get_ref("moves").predict(self.X[bounds[0] : bounds[-1]])
        firsts = bounds - bounds[0]
        forest = beam_search(self.system, table_scorer(weights, firsts), np.diff(bounds), width)
        if self.fixed and (constraints := self.fixed.within(bounds)):
            (free,) = self._rank(forest, bounds, 1, None)
            assert free.forest is not None
            trees = dict(enumerate(free.forest.each_tree()))
            wanted = self.fixed.classes[bounds[0] : bounds[-1]]
            relabelled = np.add.reduceat((wanted >= 0) & (wanted != free.classes), firsts[:-1])
            # To confirm an arc changes nothing.
            constraints = {
                i: its
                for i, its in constraints.items()
                if k > 1 or relabelled[i] or not honours(trees[i], its)
            }
            if constraints:
                try:
                    steered = steer(
                        self.system,
                        lambda sentences: table_scorer(weights, firsts[sentences]),
                        constraints,
                        trees,
                        max(width, _STEERING_WIDTH),
                    )
                except SentenceConflict as error:
                    raise self.fixed.refusal(error.conflict, bounds[error.sentence]) from None
                forest = _replace(forest, steered, constraints)
        return self._rank(forest, bounds, k, self.fixed)

    def _rank(self, forest: Forest, bounds: Ints, k: int, fixed: Fixed | None) -> list[Trees]:
        """Label the trees, and put each sentence's in order."""
        firsts = bounds[forest.sentences]
        words = ranges(firsts, forest.n_words)
        heads = np.where(forest.heads == ROOT, ROOT, forest.heads + firsts.repeat(forest.n_words))
        # The trees of a beam share most of their arcs.
        _, sample, arc_of = np.unique(words * (len(self.X) + 1) + heads, True, True)
        log_probs = log_softmax(self.score_relations(words[sample], heads[sample]))
        only = np.where(heads[sample] == ROOT, 0, UNKNOWN_CLASS)
        if fixed:
            only = np.maximum(only, fixed.classes[words[sample]])
        # A root has no choice of label, and nor has a word whose label the model does not know.
        is_free = (heads[sample] != ROOT) & (only < log_probs.shape[1])
        log_probs[~is_free], only[~is_free] = 0, 0
        others = (only[:, None] != UNKNOWN_CLASS) & (only[:, None] != np.arange(log_probs.shape[1]))
        log_probs[others] = -np.inf
        ranks = []
        for trees, totals, classes in best_labellings(forest, log_probs, arc_of, k):
            chosen = forest.take(trees)._replace(log_probs=totals)
            evidence = chosen.evidence(self.system)
            ranks.append(Trees(heads[forest.words_of(trees)], classes, evidence, chosen))
        return ranks


def arc_inputs(X: Floats, dependents: Ints, heads: Ints) -> tuple[Floats, Ints, None]:
    return X, np.array([dependents, heads]).T, None


def cut_long_sentences(bounds: Ints) -> Ints:
    """Bounds with further ones added, so that no piece is longer than the parser's state."""
    if bounds[-1] <= MAX_WORDS:
        return bounds
    too_long = np.flatnonzero(np.diff(bounds) > MAX_WORDS)
    cuts = [np.arange(bounds[i] + MAX_WORDS, bounds[i + 1], MAX_WORDS) for i in too_long]
    return np.sort(np.concatenate([bounds, *cuts]))


def _replace(forest: Forest, steered: Forest, sentences: Mapping[int, object]) -> Forest:
    """With the steered trees of these sentences in place of the free ones, each tree once."""
    distinct: dict[tuple[int, bytes], int] = {}
    trees = steered.each_tree()
    for tree in np.argsort(-steered.log_probs).tolist():
        distinct.setdefault((steered.sentences[tree], trees[tree].tobytes()), tree)
    others = np.flatnonzero(~np.isin(forest.sentences, [*sentences]))
    return Forest.join([forest.take(others), steered.take(np.array([*distinct.values()]))])


def _join(parts: tuple[Trees, ...]) -> Trees:
    if len(parts) == 1:
        return parts[0]
    heads, classes, evidence, forests = zip(*parts, strict=True)
    forest = forests[0] and Forest.join(forests)
    return Trees(np.concatenate(heads), np.concatenate(classes), np.concatenate(evidence), forest)
