"""Cutting a pretrained model's embeddings down to a table for one treebank."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, refusing_damage
from ..integers.product import round_rows
from .layout import folder_layout
from .selection import rank_pieces
from .splitter import Splitter
from .table import SubwordTable, flatten
from .vocabulary import Vocabulary, read_vocabulary
from .weights import Embeddings

# Components are divided by their spread to this power, where 1 would whiten them fully.
_WHITENING = 0.5
# So many of the top pieces count as if one more word had each, so that few words are enough.
_BACKGROUND_PIECES = 2000
_ROWS_AT_ONCE = 4096


def fit_table(folder: Path, words: Sequence[str], *, width: int, max_bytes: int) -> SubwordTable:
    """Keep the pieces that the words' language needs most, and their principal components."""
    layout = folder_layout(folder)
    embeddings = Embeddings(folder / layout.weights)
    with refusing_damage(str(folder / layout.tokenizer), "is not a tokenizer that can be read"):
        vocabulary = read_vocabulary((folder / layout.tokenizer).read_bytes())
        split = Splitter(vocabulary.whole_spec())
    if max(vocabulary.pieces) >= embeddings.n_rows:
        raise InputError(f"{folder}: the tokenizer has more pieces than the model has embeddings")
    width = min(width, embeddings.width)
    uses = np.bincount(flatten(list(map(split, words)))[0], minlength=embeddings.n_rows)
    used = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    ranked = rank_pieces(vocabulary, words, used.tolist())
    ids, tokenizer = _fit_in(vocabulary, ranked, width, max_bytes)

    # A lone space says nothing of a word, and neither does the mark for an unknown character.
    blank = [id_ for id_ in ids if id_ == vocabulary.unknown or vocabulary.text(id_) == " "]
    weights = uses.astype(np.float32)
    weights[ranked[: len(used) + _BACKGROUND_PIECES]] += 1
    weights[blank] = 0
    centre, axes = _principal_axes(embeddings, weights, width)
    chunks = np.split(np.array(ids), range(_ROWS_AT_ONCE, len(ids), _ROWS_AT_ONCE))
    rows = np.concatenate([(embeddings.rows(chunk) - centre) @ axes for chunk in chunks])
    integers, scales = round_rows(rows, 127)
    scales[np.isin(ids, blank)] = 0
    return SubwordTable(tokenizer, integers, scales.astype("<f2"))


def _fit_in(
    vocabulary: Vocabulary, ranked: list[int], width: int, max_bytes: int
) -> tuple[list[int], bytes]:
    """Take as many pieces as there is room for, and return them with their tokenizer."""
    row_bytes = width + 2
    n_pieces = min(len(ranked), max_bytes // row_bytes)
    while n_pieces > len(vocabulary.essentials()):
        ids = sorted(ranked[:n_pieces])
        tokenizer = zlib.compress(vocabulary.spec_of(ids).encode())
        excess = len(tokenizer) + n_pieces * row_bytes - max_bytes
        if excess <= 0:
            return ids, tokenizer
        n_pieces -= excess // row_bytes + 1
    raise InputError(f"the subword vectors do not fit in {max_bytes:,} bytes: raise max_megabytes")


def _principal_axes(embeddings: Embeddings, weights: Floats, width: int) -> tuple[Floats, Floats]:
    """Return the weighted mean of the rows, and a matrix that takes them to a mean square of 1."""
    ids: Ints = np.flatnonzero(weights)
    shares = weights[ids] / weights.sum()
    rows = embeddings.rows(ids)
    centre = shares @ rows
    rows = (rows - centre) * np.sqrt(shares)[:, None]
    variances, axes = np.linalg.eigh(rows.T @ rows)
    variances, axes = variances[::-1][:width], axes[:, ::-1][:, :width]
    gains = np.maximum(variances, 1e-4 * variances[0]) ** (-_WHITENING / 2)
    return centre, axes * gains / np.sqrt(np.mean(variances * gains**2))
