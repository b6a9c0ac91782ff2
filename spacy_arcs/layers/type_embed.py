"""An embedding that is computed once for each distinct word of a batch.

A word's vector is the sum of a row for the lower-cased word, if training saw it, and of hashed
rows for its pieces.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Ints
from ..cache_lines import empty_rows
from ..jit import borrowing_kernel
from ..lanes import load, steps, store
from ..text.pieces import NO_PIECE, hash_pieces
from .affine import Affine
from .common import CPU, Backprop, Layer, add_row, param, scatter_add, set_param
from .dropout import dropout, random_mask
from .normalize import normalize

NAME = "type_embed"
_UNKNOWN_WORD = 0
_INITIAL_SCALE = 0.05
# A treebank shares its rows with pieces of words, and so has several: no one piece can pass for it.
_TREEBANK_ROWS = 4


class WordTypes(NamedTuple):
    """A run of words, as its distinct types."""

    forms: Sequence[str]
    type_of: Ints  # (words,) an index into the types
    treebank_of: Ints | None = None  # (words,) in training: 0 for the first treebank, 1 and so on


def TypeEmbed(width: int, *, embed_width: int, piece_rows: int, min_count: int) -> Layer:
    """Map `WordTypes` to (words, width)."""
    return Model(
        NAME,
        forward,
        init=init,
        layers=[Affine(width, embed_width)],
        dims={"nO": width, "embed_width": embed_width, "piece_rows": piece_rows},
        params={"words": None, "pieces": None},
        # Row i + 1 of "words" belongs to keys[i], a word that training saw counts[i] times.
        attrs={"dropout_rate": 0.0, "min_count": min_count, "keys": None, "counts": None},
        ops=CPU,
    )


def forward(model: Layer, types: WordTypes, is_train: bool) -> tuple[Floats, Backprop]:
    keys, pieces = hash_pieces(types.forms, model.get_dim("piece_rows"))
    words = _find_words(model, keys)
    if is_train:
        # Each occurrence gets its own noise, so here nothing can be shared.
        words, pieces = words[types.type_of], pieces[types.type_of]
        if model.attrs["dropout_rate"]:
            _drop_features(model, words, pieces)
        if types.treebank_of is not None and types.treebank_of.any():
            pieces = np.hstack([pieces, _treebank_pieces(model, types.treebank_of)])
    word_table = param(model, "words")
    summed = empty_rows(len(words), word_table.shape[1], word_table)
    _sum_rows(word_table, words, param(model, "pieces"), pieces, summed)
    dropped, backprop_dropout = dropout(model, summed, is_train)
    normalized, backprop_normalize = normalize(dropped)
    Y, backprop_affine = model.layers[0](normalized, is_train)

    def backprop(dY: Floats) -> None:
        d_summed = backprop_dropout(backprop_normalize(backprop_affine(dY)))
        scatter_add(_gradient(model, "words"), words, d_summed)
        _spread_to_pieces(d_summed, pieces, _gradient(model, "pieces"))

    return Y if is_train else Y.take(types.type_of, axis=0), backprop


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    width = model.get_dim("embed_width")
    model.attrs.update(keys=np.zeros(0, np.uint64), counts=np.zeros(0, np.uint8))
    for name, n_rows in ("words", 1), ("pieces", model.get_dim("piece_rows")):
        set_param(model, name, np.random.normal(0, _INITIAL_SCALE, (n_rows, width)))
    model.layers[0].initialize()


def learn_words(model: Layer, forms: Sequence[str], counts: Sequence[int]) -> None:
    """Give each word that is frequent enough a row, in place of those known so far.

    The rows start as that of the unknown word. Call it before the optimizer's first step.
    """
    hashes = hash_pieces(forms, 1).keys
    keys, key_of = np.unique(hashes, return_inverse=True)
    totals = np.bincount(key_of, counts, len(keys))
    frequent = totals >= model.attrs["min_count"]
    model.attrs.update(keys=keys[frequent], counts=totals[frequent].clip(0, 255).astype(np.uint8))
    unknown = param(model, "words")[_UNKNOWN_WORD]
    set_param(model, "words", np.tile(unknown, (frequent.sum() + 1, 1)))


def _find_words(model: Layer, keys: Ints) -> Ints:
    """Return the row of "words" for each hashed word."""
    known = model.attrs["keys"]
    if not len(known):
        return np.full(len(keys), _UNKNOWN_WORD)
    rows = known.searchsorted(keys, "right")
    return np.where(known[rows - 1] == keys, rows, _UNKNOWN_WORD)


def _drop_features(model: Layer, words: Ints, pieces: Ints) -> None:
    """Hide words, the rare ones most often (Kiperwasser and Goldberg 2016), and pieces.

    Now and then all but the shape is hidden, so that the context has to do the work.
    """
    rate = model.attrs["dropout_rate"]
    counts = np.append(0, model.attrs["counts"])[words]
    words[np.random.random(len(words)) < 0.05 + 2.5 * rate / (2.5 * rate + counts)] = _UNKNOWN_WORD
    affixes = pieces[:, 1:]  # the shape always stays: nothing else tells of case
    affixes[~random_mask(affixes.shape, 0.1 + 0.4 * rate)] = NO_PIECE
    blanked = np.random.random(len(words)) < rate / 4
    words[blanked], affixes[blanked] = _UNKNOWN_WORD, NO_PIECE


def _treebank_pieces(model: Layer, treebank_of: Ints) -> Ints:
    """Return the rows that mark each word's treebank (Stymne et al. 2018). The first has none."""
    numbers = treebank_of[:, None]
    rows = (numbers * _TREEBANK_ROWS + np.arange(_TREEBANK_ROWS)) % model.get_dim("piece_rows")
    return np.where(numbers > 0, rows, NO_PIECE).astype(np.int32)


def _gradient(model: Layer, name: str) -> Any:
    """Return a table's running gradient. Adding to it in place saves an array for each batch."""
    table = param(model, name)
    if not model.has_grad(name) or model.get_grad(name).shape != table.shape:
        model.set_grad(name, np.zeros_like(table))  # type: ignore[arg-type]
    return model.get_grad(name)


@borrowing_kernel
def _sum_rows(
    word_table: Floats, words: Ints, piece_table: Floats, pieces: Ints, summed: Floats
) -> None:
    for i in range(len(words)):
        for at in steps(summed.shape[1]):
            lanes = load(word_table[words[i]], at)
            for k in range(pieces.shape[1]):
                if pieces[i, k] != NO_PIECE:
                    lanes += load(piece_table[pieces[i, k]], at)
            store(summed[i], at, lanes)


@borrowing_kernel
def _spread_to_pieces(d_summed: Floats, pieces: Ints, d_table: Floats) -> None:
    for i in range(len(pieces)):
        for k in range(pieces.shape[1]):
            if pieces[i, k] != NO_PIECE:
                add_row(d_table[pieces[i, k]], d_summed[i])
