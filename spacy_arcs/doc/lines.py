"""Telling the line breaks that a writer meant from those that only wrap a paragraph."""

import numpy as np

from ..arrays import Ints
from .batch import DocBatch

# What the single line break before a token may mean.
NO_BREAK, AFTER_FULL_LINE, AFTER_SHORT_LINE = range(3)

# A line is full if the next word would take it past this share of the longest. That allows for
# indentation, and for text that was set in a proportional font.
_FULL_SHARE = 0.85
# Prose is wrapped within these widths. A line that is longer was not wrapped at all.
_NARROWEST, _WIDEST = 40, 130
_LONGEST_MARKER = 5  # of an item in a list, as in "(iii)"


def find_breaks(batch: DocBatch) -> Ints:
    """Classify the line break before each token, by the lengths of its paragraph's lines.

    A full line of prose before a word is evidence of nothing, and so counts as `NO_BREAK`. Its
    token is parsed just as if a space stood there:

        Results
        The second batch kept its colour for a week, and     AFTER_SHORT_LINE
        Monday's sample did too. The count had reached       NO_BREAK
        12. That was enough.                                 AFTER_FULL_LINE
    """
    kinds = np.full(len(batch), NO_BREAK)
    if not len(batch.spaces) or 1 not in batch.line_breaks:
        return kinds
    ends = batch.offsets + np.array(list(map(len, batch.forms)))[batch.type_of]
    firsts = batch.line_breaks.nonzero()[0]  # the first token of each line
    widths = ends[np.append(firsts[1:], len(batch)) - 1] - batch.offsets[firsts]
    opens_paragraph = batch.line_breaks[firsts] > 1
    spaced = batch.is_spaced.nonzero()[0]
    first_words = ends[spaced[spaced.searchsorted(firsts)]] - batch.offsets[firsts]
    # A URL, or another run that cannot be broken, says nothing of how wide a line may be.
    is_unbreakable = (first_words == widths) & (widths > _NARROWEST)
    longest = np.maximum.reduceat(np.where(is_unbreakable, 0, widths), opens_paragraph.nonzero()[0])

    lines = (~opens_paragraph).nonzero()[0]
    tokens, width_above, first_words = firsts[lines], widths[lines - 1], first_words[lines]
    room = _FULL_SHARE * longest[opens_paragraph.cumsum()[lines] - 1]
    is_full = (width_above + 1 + first_words > room) & (width_above <= _WIDEST)
    is_full |= is_unbreakable[lines - 1]
    kinds[tokens] = np.where(is_full, AFTER_FULL_LINE, AFTER_SHORT_LINE)
    opens_with_letter = [batch.form(token)[0].isalpha() for token in tokens.tolist()]
    is_word = np.array(opens_with_letter) | (first_words > _LONGEST_MARKER)
    kinds[tokens[is_full & is_word & (width_above >= _NARROWEST)]] = NO_BREAK
    return kinds
