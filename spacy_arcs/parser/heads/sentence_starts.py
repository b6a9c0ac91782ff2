"""Where sentences start, judged from each token, the one before it, and the layout around them."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...doc import user_data
from ...doc.batch import FREE, NO_START, START, UNKNOWN_SPACING, DocBatch
from ...doc.lines import AFTER_SHORT_LINE, NO_BREAK, find_breaks
from ...doc.words import Words
from ...layers.affine import Affine
from ...layers.common import Layer
from ...layers.encoder import in_windows
from ...layers.losses import UNKNOWN_CLASS
from ...layers.pair_features import PairFeatures
from ...trees import NONE
from ..targets import Targets
from .base import TokenDraft, TokenHead, Training

_HIDDEN_WIDTH = 32
_SELF_AND_BEFORE = np.array([0, 1])

# A line break tells on its line's first tokens, since a list's marker may be three, as in "(a)".
_BREAK_REACH = 4
# The layout has a row for each spacing, one for no line break, and one for each kind at each place.
_NO_BREAK_ROW = UNKNOWN_SPACING + 1
N_LAYOUTS = _NO_BREAK_ROW + 1 + AFTER_SHORT_LINE * _BREAK_REACH


class SentenceStarts(TokenHead):
    """Its two classes are fixed, so it has no labels to learn: 1 is a start, and 0 is none."""

    name = "sentence_starts"
    loss_weight = 4.0
    is_optional = False

    @property
    def is_idle(self) -> bool:
        return False

    @classmethod
    def build_layers(cls) -> dict[str, Layer]:
        return {
            "starts": Affine(2, _HIDDEN_WIDTH),
            "gaps": PairFeatures(_HIDDEN_WIDTH, N_LAYOUTS),
        }

    def learn(self, training: Training, X: Floats, dX: Floats) -> None:
        classes = start_classes(training.targets)
        tokens = np.flatnonzero(classes != UNKNOWN_CLASS)
        inputs = _gap_inputs(_layout_rows(training.targets.batch), X, tokens)
        features, backprop = training.model.get_ref("gaps").begin_update(inputs)
        dX += backprop(training.classify("starts", features, classes[tokens], self.loss_weight))

    def predict(self, draft: TokenDraft) -> None:
        """Settle each start that the Docs leave free, in a way that fits the constraints."""
        free = (draft.starts == FREE).nonzero()[0]
        if not (len(free) or draft.constraints):
            return
        odds = np.where(draft.starts == START, np.inf, -np.inf)
        layout = _layout_rows(draft.batch)
        for tokens in in_windows(free):
            inputs = _gap_inputs(layout, draft.X, tokens)
            features = draft.model.get_ref("gaps").predict(inputs)
            scores = draft.model.get_ref("starts").predict(features)
            odds[tokens] = scores[:, 1] - scores[:, 0]
        if draft.constraints:
            draft.constraints.settle_starts(odds)
        draft.starts = np.where(odds > 0, START, NO_START).astype(np.int8)


def start_classes(targets: Targets) -> Ints:
    """Return each token's class, or `UNKNOWN_CLASS` if its start is preset or not annotated."""
    gold = targets.reference_words
    is_annotated = _is_annotated(targets.reference, gold)[gold.token_bounds[:-1]]
    has_gold = targets.first_held != NONE
    is_known = has_gold & (targets.batch.starts == FREE)
    is_known[has_gold] &= is_annotated[targets.first_held[has_gold]]
    starts = targets.words.starts[targets.words.token_bounds[:-1]]
    return np.where(is_known, starts == START, UNKNOWN_CLASS)


def _layout_rows(batch: DocBatch) -> list[Ints]:
    """Give each token a row for its spacing, and one for the line break nearest before it."""
    breaks = find_breaks(batch)
    rows = np.full(len(batch), _NO_BREAK_ROW)
    if breaks.any():
        tokens = np.arange(len(batch))
        line_starts = np.maximum.accumulate(np.where(batch.line_breaks > 0, tokens, 0))
        kinds, places = breaks[line_starts], tokens - line_starts
        is_near = (kinds != NO_BREAK) & (places < _BREAK_REACH)
        rows[is_near] += (AFTER_SHORT_LINE * places + kinds)[is_near]
    return [batch.spacing, rows]


def _gap_inputs(layout: list[Ints], X: Floats, tokens: Ints) -> tuple[Floats, Ints, list[Ints]]:
    """Pair each of `tokens`, none of which opens a Doc, with the one before it."""
    return X, tokens[:, None] - _SELF_AND_BEFORE, [rows[tokens] for rows in layout]


def _is_annotated(reference: DocBatch, gold: Words) -> Bools:
    """Tell whether each word's start is annotation.

    In a Doc with some heads missing, spaCy makes up starts from the heads that it has. Those are
    right only inside and between whole trees, unless the Doc came from CoNLL-U.
    """
    from_file = np.array([user_data.has(doc, user_data.WORDS_GIVEN) for doc in reference.docs])
    doc_of = reference.doc_of[gold.token_of]
    has_heads = np.bincount(doc_of[gold.heads != NONE], minlength=len(from_file)) > 0
    sentence_of = np.cumsum(gold.starts == START)
    in_whole_tree = np.bincount(sentence_of, gold.heads == NONE, 1)[sentence_of] == 0
    is_trusted = (from_file | ~has_heads)[doc_of] | (in_whole_tree & np.roll(in_whole_tree, 1))
    return is_trusted & (gold.starts != FREE)
