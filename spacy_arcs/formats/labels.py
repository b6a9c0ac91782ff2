"""A word's labels, as CoNLL-U spells them and as a Doc holds them."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.vocab import Vocab

from ..arrays import Ints
from ..doc.words import ROOT_LABEL
from ..treebank.sentence import DEPREL, EMPTY, FEATS, HEAD, LEMMA, UPOS, XPOS
from ..unicode import normalize
from .cells import EMPTY_INDEX, Cells

# The column of each of `Words.labels`.
COLUMN_OF = {"deprel": DEPREL, "upos": UPOS, "xpos": XPOS, "feats": FEATS, "lemma": LEMMA}


def label_ids(cells: Cells, get_id: Callable[[str], int]) -> dict[str, Ints]:
    """Turn the cells of words into a Doc's labels, with 0 where it has none."""
    indices = cells.indices

    def ids(values: Ints, spell: Callable[[str], str]) -> Ints:
        return cells.map(lambda value: get_id(spell(value)), values, np.uint64)

    root, unknown = cells.add([ROOT_LABEL, ""])
    # A Doc shows a head by the word's label, so a word with no head has none.
    relations = np.where(cells.map("0".__eq__, indices[:, HEAD], bool), root, indices[:, DEPREL])
    relations[indices[:, HEAD] == EMPTY_INDEX] = unknown
    # Beside a UPOS tag, _ means "no features" rather than "not annotated".
    feats = indices[:, FEATS].copy()
    feats[(indices[:, UPOS] == EMPTY_INDEX) & (feats == EMPTY_INDEX)] = unknown
    return {
        "deprel": ids(relations, str),
        "upos": ids(indices[:, UPOS], lambda upos: upos if upos in UPOS_IDS else ""),
        "xpos": ids(indices[:, XPOS], _unless_empty),
        "feats": ids(feats, _in_spacys_order),
        "lemma": ids(indices[:, LEMMA], _unless_empty),
    }


def cell_of(value: str) -> str:
    """Spell a value as CoNLL-U requires: in NFC, and with single spaces for any whitespace."""
    if value.isascii() and value.isalnum():
        return value
    return normalize("NFC", " ".join(value.split())) or EMPTY


@lru_cache(maxsize=2**14)
def feats_cell_of(feats: str) -> str:
    """Spell features in UD's order, which ignores case. spaCy has "NumType" before "Number"."""
    return "|".join(sorted(cell_of(feats).split("|"), key=str.lower))


def _unless_empty(value: str) -> str:
    return "" if value == EMPTY else value


@lru_cache(maxsize=2**14)
def _in_spacys_order(feats: str) -> str:
    """Return the string under which spaCy stores features, or "" if they are not Name=Value."""
    pairs = [item.split("=") for item in feats.split("|")]
    if feats != EMPTY and not all(len(pair) == 2 and all(pair) for pair in pairs):
        return ""
    return _scratch_vocab().morphology.normalize_features(feats)


@cache
def _scratch_vocab() -> Vocab:
    return Vocab()
