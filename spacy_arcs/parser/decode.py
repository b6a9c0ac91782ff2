"""From word vectors to labelled trees: by greedy search, or ranked by a beam."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, pack, ranges
from ..errors import InputError
from ..layers.choices.margins import choose
from ..layers.encoder import WINDOW, in_windows
from ..layers.losses import UNKNOWN_CLASS, log_softmax
from ..text.hashing import distinct
from ..transitions.beam import beam_search
from ..transitions.constraints import Constraint, honours
from ..transitions.forest import Forest
from ..transitions.state import MAX_WORDS
from ..transitions.steering import SentenceConflict, repair, steer
from ..trees import ROOT, shift
from .arc_model import ArcModel
from .constraints import WordConstraints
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
    """Chooses the search for a batch, and runs it on a window of sentences at a time."""

    arcs: ArcModel
    constraints: WordConstraints | None

    def decode(self, bounds: Ints, width: int, k: int | None) -> list[Trees]:
        """Find the `k` best trees of each sentence in `bounds`, with a beam of this `width`.

        If `k` is None, find just the best by the quickest way.
        """
        if (width > 1 or k) and not self.arcs.scores_moves:
            raise InputError("this architecture has no beam search, and so no k best trees")
        is_steered = self.constraints is not None and self.arcs.scores_moves
        needs_beam = width > 1 or k or is_steered
        sections = cut_long_sentences(bounds)
        windows = []
        for first, last in pack(sections, WINDOW):
            window = sections[first : last + 1]
            if needs_beam:
                windows.append(self._beam(window, width, k or 1))
            else:
                windows.append([self._greedy(window)])
        ranks = windows[0] if len(windows) == 1 else list(map(_join, zip(*windows, strict=True)))
        if len(sections) > len(bounds):
            for trees in ranks:
                _join_sections(trees.heads, sections, bounds)
        return ranks

    def choose_relations(self, trees: Trees) -> tuple[Ints, Floats]:
        """Return each word's class and its margin. A root has `UNKNOWN_CLASS`, beyond doubt."""
        layer = self.arcs.model.get_ref("deprel")
        classes = np.full(len(trees.heads), UNKNOWN_CLASS)
        margins = np.full(len(trees.heads), np.inf, np.float32)
        for words in in_windows((trees.heads != ROOT).nonzero()[0]):
            features = self.arcs.arc_features(words, trees.heads[words])
            given = None if trees.classes is None else trees.classes[words]
            classes[words], margins[words] = choose(layer.predict(features), given)
        return classes, margins

    def _greedy(self, bounds: Ints) -> Trees:
        heads, evidence = self.arcs.best(bounds)
        if self.constraints is None:
            return Trees(heads, evidence)
        # This model has no moves to steer, so all that is left is to repair its trees.
        for sentence, constraints in self.constraints.by_sentence(bounds).items():
            first, stop = bounds[sentence : sentence + 2]
            rows = slice(first - bounds[0], stop - bounds[0])
            free = shift(heads[rows], -first)
            with self._refusing_conflicts(bounds):
                repaired = repair(sentence, free, constraints, crossing=True)[-1]
            evidence[rows][free != repaired] = 0
            heads[rows] = shift(repaired, first)
        return Trees(heads, evidence)

    def _beam(self, bounds: Ints, width: int, k: int) -> list[Trees]:
        """Search freely, and then again, steered, in the sentences whose constraints need it."""
        system = self.arcs.system
        scorer_for = self.arcs.scorers(bounds)
        lengths = np.diff(bounds)
        forest = beam_search(system, scorer_for(np.arange(len(lengths))), lengths, width)
        if self.constraints is None:
            return self._rank(forest, bounds, k, None)
        if constraints := self.constraints.by_sentence(bounds):
            (free,) = self._rank(forest, bounds, 1, None)
            assert free.forest is not None
            free_trees = dict(enumerate(free.forest.each_tree()))
            if k == 1:  # to confirm an arc changes nothing
                constraints = self._broken_by(free, free_trees, constraints, bounds)
            if constraints:
                width = max(width, _STEERING_WIDTH)
                with self._refusing_conflicts(bounds):
                    steered = steer(system, scorer_for, constraints, free_trees, width)
                forest = _swap_in(forest, steered, constraints)
        return self._rank(forest, bounds, k, self.constraints.classes)

    def _broken_by(
        self,
        free: Trees,
        free_trees: dict[int, Ints],
        constraints: dict[int, list[Constraint]],
        bounds: Ints,
    ) -> dict[int, list[Constraint]]:
        """Keep the constraints of the sentences whose free tree has a wrong head or label."""
        assert self.constraints is not None
        wanted = self.constraints.classes[bounds[0] : bounds[-1]]
        differs = (wanted != UNKNOWN_CLASS) & (wanted != free.classes)
        is_mislabelled = np.logical_or.reduceat(differs, bounds[:-1] - bounds[0])
        return {
            sentence: its_constraints
            for sentence, its_constraints in constraints.items()
            if is_mislabelled[sentence] or not honours(free_trees[sentence], its_constraints)
        }

    @contextmanager
    def _refusing_conflicts(self, bounds: Ints) -> Iterator[None]:
        try:
            yield
        except SentenceConflict as error:
            assert self.constraints is not None
            raise self.constraints.refusal(error.conflict, bounds[error.sentence]) from None

    def _rank(self, forest: Forest, bounds: Ints, k: int, fixed: Ints | None) -> list[Trees]:
        """Label a beam's trees, and return the `k` best labelled trees of each sentence.

        The trees of a beam share most of their arcs, so each distinct arc is scored once. Say
        that the beam has two trees for "Owls hunt mice", which differ in the head of "Owls":

            words   0  1     2    0  1     2
            heads   1  ROOT  1    2  ROOT  1
            arc_of  0  1     2    3  1     2

        Four arcs get a log probability for each label. A labelled tree adds those of its labels
        to that of its moves, so the second best may be the other tree, or the first one with one
        label changed. `fixed` gives the class that each word of the batch must have, if any.
        """
        firsts = bounds[forest.sentences]
        words = ranges(firsts, forest.n_words)
        heads = shift(forest.heads, firsts.repeat(forest.n_words))
        arc_keys = words * (len(self.arcs.X) + 1) + heads
        sample, arc_of = distinct(arc_keys.view(np.uint64))
        log_probs = self._label_log_probs(words[sample], heads[sample], fixed)
        ranks = []
        for rank in best_labellings(forest, log_probs, arc_of, k):
            chosen = forest.take(rank.trees)._replace(log_probs=rank.log_probs)
            evidence = chosen.evidence(self.arcs.system)
            ranks.append(Trees(heads[forest.words_of(rank.trees)], evidence, rank.classes, chosen))
        return ranks

    def _label_log_probs(self, words: Ints, heads: Ints, fixed: Ints | None) -> Floats:
        """Score each label for each arc, with minus infinity for those that it may not have."""
        features = self.arcs.arc_features(words, heads)
        log_probs = log_softmax(self.arcs.model.get_ref("deprel").predict(features))
        n_classes = log_probs.shape[1]
        required = np.full(len(words), UNKNOWN_CLASS) if fixed is None else fixed[words]
        # A root has no choice of label, and nor has a word whose label the model does not know.
        # For these, class 0 stands in at no cost.
        has_no_class = (heads == ROOT) | (required >= n_classes)
        log_probs[has_no_class] = 0
        required[has_no_class] = 0
        is_other = required[:, None] != np.arange(n_classes)
        log_probs[is_other & (required != UNKNOWN_CLASS)[:, None]] = -np.inf
        return log_probs


def cut_long_sentences(bounds: Ints) -> Ints:
    """Add bounds that cut each sentence too long for the parser's state into *sections*."""
    if bounds[-1] <= MAX_WORDS:
        return bounds
    too_long = np.flatnonzero(np.diff(bounds) > MAX_WORDS)
    cuts = [np.arange(bounds[i] + MAX_WORDS, bounds[i + 1], MAX_WORDS) for i in too_long]
    return np.sort(np.concatenate([bounds, *cuts]))


def _join_sections(heads: Ints, sections: Ints, bounds: Ints) -> None:
    """Hang the roots of a sentence's later sections from that of its first."""
    roots = np.flatnonzero(heads == ROOT)  # one for each section
    sentence_of = bounds.searchsorted(roots, "right") - 1
    first_roots = roots[sections.searchsorted(bounds[sentence_of])]
    heads[roots] = np.where(first_roots == roots, ROOT, first_roots)


def _swap_in(forest: Forest, steered: Forest, sentences: Iterable[int]) -> Forest:
    """Put the steered trees of these sentences in place of the free ones, each tree once."""
    kept: dict[tuple[int, bytes], int] = {}
    trees = steered.each_tree()
    for tree in np.argsort(-steered.log_probs).tolist():
        kept.setdefault((steered.sentences[tree], trees[tree].tobytes()), tree)
    others = np.flatnonzero(~np.isin(forest.sentences, list(sentences)))
    return Forest.join([forest.take(others), steered.take(np.array(list(kept.values())))])


def _join(windows: Sequence[Trees]) -> Trees:
    heads = np.concatenate([trees.heads for trees in windows])
    evidence = np.concatenate([trees.evidence for trees in windows])
    forests = [trees.forest for trees in windows if trees.forest is not None]
    if not forests:
        return Trees(heads, evidence)
    classes = np.concatenate([trees.classes for trees in windows if trees.classes is not None])
    return Trees(heads, evidence, classes, Forest.join(forests))
