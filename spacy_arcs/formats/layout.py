"""Where the units of CoNLL-U sentences, and the whitespace between them, lie as spaCy's Tokens."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, bounds_from_sizes
from ..treebank.spacing import gaps_around
from ..treebank.table import Table, text_bounds

# Each unit has three slots, of which it always fills the second.
_BEFORE, _UNIT, _AFTER = _SLOTS = range(3)


class Layout(NamedTuple):
    """The Tokens of several Docs, end to end."""

    texts: list[str]
    spaces: list[bool]  # whether one space follows
    doc_bounds: Ints
    positions: Ints  # the Token of each unit
    offsets: Ints  # where each unit begins in its Doc's text


def lay_out(table: Table, doc_bounds: Ints) -> Layout:
    """Make the Tokens of the Docs that `doc_bounds` places among the table's sentences.

    As in spaCy's tokenizer, one space belongs to the Token before it, and any other whitespace is
    a Token. So the text "\\nOwls  don't" fills its units' slots like this:

        before  unit    after
        "\\n"    "Owls"  " "      and a space follows "Owls"
                "do"
                "n't"

    The slots that are filled, read in order, are the Tokens.
    """
    units = table.units
    unit_bounds = units.bounds[doc_bounds]
    leading, gaps = _whitespace(table, doc_bounds)
    last_units = unit_bounds[1:] - 1
    gaps[last_units[gaps[last_units] == " "]] = ""  # CoNLL-U implies that space, but a Doc has none

    texts = np.empty((len(gaps), len(_SLOTS)), object)
    is_filled, spaces = np.zeros((2, *texts.shape), bool)
    texts[:, _UNIT] = units.texts
    is_filled[:, _UNIT] = True
    spaces[:, _UNIT] = gaps == " "
    texts[unit_bounds[:-1], _BEFORE] = leading
    is_filled[unit_bounds[:-1], _BEFORE] = list(map(bool, leading))
    for unit in np.flatnonzero(~spaces[:, _UNIT] & gaps.astype(bool)).tolist():
        spaces[unit, _UNIT] = gaps[unit].startswith(" ")
        texts[unit, _AFTER] = gaps[unit].removeprefix(" ")
        is_filled[unit, _AFTER] = True

    tokens_before = bounds_from_sizes(is_filled.ravel())  # for each slot
    token_bounds = tokens_before[len(_SLOTS) * unit_bounds]
    positions = tokens_before[_UNIT :: len(_SLOTS)]
    token_texts, token_spaces = texts[is_filled].tolist(), spaces[is_filled]
    starts = text_bounds(token_texts) + bounds_from_sizes(token_spaces)
    offsets = starts[positions] - starts[token_bounds[:-1]].repeat(np.diff(unit_bounds))
    return Layout(token_texts, token_spaces.tolist(), token_bounds, positions, offsets)


def _whitespace(table: Table, doc_bounds: Ints) -> tuple[list[str], np.ndarray]:
    """Return the whitespace before each Doc, and that after each unit."""
    leading: list[str] = []
    after_tokens: list[str] = []
    opens_doc = set(doc_bounds.tolist())
    for index, (first, stop) in enumerate(pairwise(table.token_bounds.tolist())):
        before, *after = gaps_around(table.sentences[index], table.tokens[first:stop])
        if index in opens_doc:
            leading.append(before)
        else:
            after_tokens[-1] += before
        after_tokens += after
    after_units = np.full(len(table.units.texts), "", object)
    after_units[table.units.ends_token] = after_tokens
    return leading, after_units
