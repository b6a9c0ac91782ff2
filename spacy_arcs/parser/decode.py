"""From word vectors to labelled trees: by greedy search, or ranked by a beam."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, pack, ranges
from ..errors import InputError
from ..layers.encoder import WINDOW
from ..layers.losses import UNKNOWN_CLASS, log_softmax
from ..text.hashing import distinct
from ..transitions.beam import beam_search
from ..transitions.constraints import honours
from ..transitions.forest import Forest
from ..transitions.state import MAX_WORDS
from ..transitions.steering import SentenceConflict, repair, steer
from ..trees import ROOT
from .arc_model import ArcModel
from .constraints import Fixed
from .labellings import best_labellings

# A constraint leaves the model's favourite path behind, where greedy search goes astray.
_STEERING_WIDTH = 8


class Trees(NamedTuple):
    """A tree for each sentence. The arrays have an item for each word."""

    heads: Ints
    evidence: Floats
    # From a beam only, which chooses the relations too. The forest's `log_probs` count those, and
    # are -inf where a sentence has run out of trees.
    classes: Ints | None = None
    forest: Forest | None = None


@dataclass
class Decoder:
    arcs: ArcModel
    fixed: Fixed | None

    def decode(self, bounds: Ints, width: int, k: int | None) -> list[Trees]:
        """The `k` best for each sentence in `bounds`. With None, the best by the quickest way."""
        if (width > 1 or k) and not self.arcs.scores_moves:
            raise InputError("this architecture has no beam search, and so no k best trees")
        is_greedy = width == 1 and not k and not (self.fixed and self.arcs.scores_moves)
        pieces, windows = cut_long_sentences(bounds), []
        for first, last in pack(pieces, WINDOW):
            window = pieces[first : last + 1]
            if is_greedy:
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

    def _greedy(self, bounds: Ints) -> Trees:
        heads, evidence = self.arcs.best(bounds)
        # With no moves to steer, all that is left is to repair.
        for sentence, constraints in self.fixed.within(bounds).items() if self.fixed else ():
            first, stop = bounds[sentence : sentence + 2]
            rows = slice(first - bounds[0], stop - bounds[0])
            free = np.maximum(heads[rows] - first, ROOT)
            with self._refusing(bounds):
                repaired = repair(sentence, free, constraints, True)[-1]
            evidence[rows][free != repaired] = 0
            heads[rows] = np.where(repaired == ROOT, ROOT, repaired + first)
        return Trees(heads, evidence)

    def _ranked(self, bounds: Ints, width: int, k: int) -> list[Trees]:
        system, scorer_for, lengths = self.arcs.system, self.arcs.scorers(bounds), np.diff(bounds)
        forest = beam_search(system, scorer_for(np.arange(len(lengths))), lengths, width)
        if self.fixed and (constraints := self.fixed.within(bounds)):
            (free,) = self._rank(forest, bounds, 1, None)
            assert free.forest is not None
            trees = dict(enumerate(free.forest.each_tree()))
            wanted = self.fixed.classes[bounds[0] : bounds[-1]]
            differs = (wanted != UNKNOWN_CLASS) & (wanted != free.classes)
            relabelled = np.logical_or.reduceat(differs, bounds[:-1] - bounds[0])
            # To confirm an arc changes nothing.
            constraints = {
                i: its
                for i, its in constraints.items()
                if k > 1 or relabelled[i] or not honours(trees[i], its)
            }
            if constraints:
                with self._refusing(bounds):
                    width = max(width, _STEERING_WIDTH)
                    steered = steer(system, scorer_for, constraints, trees, width)
                forest = _replace(forest, steered, constraints)
        return self._rank(forest, bounds, k, self.fixed)

    @contextmanager
    def _refusing(self, bounds: Ints) -> Iterator[None]:
        try:
            yield
        except SentenceConflict as error:
            assert self.fixed
            raise self.fixed.refusal(error.conflict, bounds[error.sentence]) from None

    def _rank(self, forest: Forest, bounds: Ints, k: int, fixed: Fixed | None) -> list[Trees]:
        """Label the trees, and put each sentence's in order."""
        firsts = bounds[forest.sentences]
        words = ranges(firsts, forest.n_words)
        heads = np.where(forest.heads == ROOT, ROOT, forest.heads + firsts.repeat(forest.n_words))
        # The trees of a beam share most of their arcs.
        sample, arc_of = distinct((words * (len(self.arcs.X) + 1) + heads).view(np.uint64))
        features = self.arcs.arc_features(words[sample], heads[sample])
        log_probs = log_softmax(self.arcs.model.get_ref("deprel").predict(features))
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
            evidence = chosen.evidence(self.arcs.system)
            ranks.append(Trees(heads[forest.words_of(trees)], evidence, classes, chosen))
        return ranks


def cut_long_sentences(bounds: Ints) -> Ints:
    """Bounds with further ones added, so that no piece is longer than the parser's state."""
    if bounds[-1] <= MAX_WORDS:
        return bounds
    too_long = np.flatnonzero(np.diff(bounds) > MAX_WORDS)
    cuts = [np.arange(bounds[i] + MAX_WORDS, bounds[i + 1], MAX_WORDS) for i in too_long]
    return np.sort(np.concatenate([bounds, *cuts]))


def _replace(forest: Forest, steered: Forest, sentences: Mapping[int, object]) -> Forest:
    """With the steered trees of these sentences in place of the free ones, each tree once."""
    kept: dict[tuple[int, bytes], int] = {}
    trees = steered.each_tree()
    for tree in np.argsort(-steered.log_probs).tolist():
        kept.setdefault((steered.sentences[tree], trees[tree].tobytes()), tree)
    others = np.flatnonzero(~np.isin(forest.sentences, [*sentences]))
    return Forest.join([forest.take(others), steered.take(np.array([*kept.values()]))])


def _join(parts: tuple[Trees, ...]) -> Trees:
    if len(parts) == 1:
        return parts[0]
    heads, evidence, classes, forests = zip(*parts, strict=True)
    from_beam = (np.concatenate(classes), Forest.join(forests)) if forests[0] else (None, None)
    return Trees(np.concatenate(heads), np.concatenate(evidence), *from_beam)
