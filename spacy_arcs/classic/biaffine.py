"""The graph-based parser of Dozat and Manning (2017): a score for every arc, then the best tree."""

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Floats, Ints
from ..transitions.spanning import best_tree
from ..trees import NONE, ROOT
from .head_selection import HeadSelector
from .wrapping import Group, Network, choice_loss


class Biaffine(Network):
    """This scores each query against each key, through projections of their own."""

    def __init__(self, query_width: int, key_width: int, hidden_width: int) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.Linear(query_width, hidden_width), nn.LeakyReLU(0.1))
        self.key = nn.Sequential(nn.Linear(key_width, hidden_width), nn.LeakyReLU(0.1))
        # Its bias scores the key alone. One for the query alone would cancel in the softmax.
        self.form = nn.Linear(hidden_width, hidden_width)

    def keys(self, X: Tensor) -> Tensor:
        return self.drop(self.key(X)).transpose(1, 2) / self.form.in_features**0.5

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        return self.form(self.drop(self.query(queries))) @ keys


class GraphParser(HeadSelector):
    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__(width)
        self.biaffine = Biaffine(width, width, hidden_width)

    def arc_scores(self, X: Tensor, group: Group) -> tuple[Tensor, Tensor]:
        """Score (sentences, dependents, heads), with ROOT last, and flag the possible arcs."""
        words = self.with_root(group.pad(X))
        scores = self.biaffine(words[:, :-1], self.biaffine.keys(words))
        is_head = np.pad(group.words != NONE, ((0, 0), (0, 1)), constant_values=True)
        is_other = ~np.eye(scores.shape[1], scores.shape[2], dtype=bool)
        return scores, torch.from_numpy(is_head[:, None] & is_other)

    def loss(self, X: Tensor, group: Group, heads: Ints, smoothing: float) -> Tensor:
        scores, valid = self.arc_scores(X, group)
        known = torch.from_numpy(heads != NONE)
        # ROOT is -1, so the remainder puts it in the last column.
        right = torch.from_numpy(heads[..., None] % scores.shape[2] == np.arange(scores.shape[2]))
        return choice_loss(scores[known], valid[known], right[known], smoothing)

    def parse(self, X: Tensor, group: Group) -> tuple[Ints, Floats]:
        scores, valid = self.arc_scores(X, group)
        scores = scores.nan_to_num().clamp(-1e4, 1e4).masked_fill(~valid, -1e5)
        heads = np.full(group.words.shape, ROOT)
        matrices = scores.double().numpy()
        for row, length in enumerate(group.lengths):
            columns = [*range(length), ROOT]
            heads[row, :length] = best_tree(matrices[row][:length, columns].copy())
        chosen = torch.from_numpy(heads % scores.shape[2])[..., None]
        margins = scores.gather(2, chosen) - scores.scatter(2, chosen, -1e5).amax(2, keepdim=True)
        return heads, margins[..., 0].numpy()
