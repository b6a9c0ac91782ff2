"""What joins `arc_parser` to a network that picks heads itself, and not by a system's moves."""

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Floats, Ints
from ..layers.common import Layer
from ..layers.pair_features import PairFeatures
from ..parser.arc_model import ArcModel, Lesson
from ..parser.architectures import assemble
from ..transitions.evidence import ATTACHED, no_evidence
from ..transitions.rollout import local_heads
from ..trees import NONE, shift
from .wrapping import Given, Group, Network, group_by_length, unwrap, wrap


class HeadSelector(Network):
    """Heads are (sentences, words), counted within the sentence, and NONE in the padding."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.root = nn.Parameter(torch.randn(width))

    def loss(self, X: Tensor, group: Group, heads: Ints, smoothing: float) -> Tensor:
        raise NotImplementedError

    def parse(self, X: Tensor, group: Group) -> tuple[Ints, Floats]:
        """Return one tree for each sentence, and the margin by which each head won."""
        raise NotImplementedError

    def with_root(self, words: Tensor) -> Tensor:
        return torch.cat([words, self.root.expand(len(words), 1, -1)], 1)

    def forward(self, X: Tensor, given: Given[Lesson]) -> Tensor:
        lesson = given.value
        total = X.new_zeros(1)
        # The padding's index, NONE, counts from the end, and so finds a head of NONE.
        heads = np.append(local_heads(lesson.bounds, lesson.heads), [NONE, NONE])
        for group in group_by_length(lesson.bounds):
            total = total + self.loss(X, group, heads[group.words], lesson.smoothing)
        return total


class SelectorModel(ArcModel):
    scores_moves = False

    @torch.no_grad()
    def best(self, bounds: Ints) -> tuple[Ints, Floats]:
        network = unwrap(self.model.get_ref("moves"))
        size = bounds[-1] - bounds[0]
        heads, evidence = np.empty(size, np.int64), no_evidence(size)
        for group in group_by_length(bounds):
            found, margins = network.parse(torch.from_numpy(self.X), group)
            is_word = group.words != NONE
            rows = group.words[is_word] - bounds[0]
            heads[rows] = shift(found, group.words[:, :1])[is_word]
            evidence[rows, ATTACHED] = margins[is_word]
        return heads, evidence

    def learn_heads(self, lesson: Lesson) -> tuple[float, Floats]:
        loss, backprop = self.model.get_ref("moves").begin_update((self.X, Given(lesson)))
        return loss.item(), backprop(np.ones_like(loss))[0]


def assemble_selector(tok2vec: Layer, network: HeadSelector, label_width: int) -> Layer:
    layers = {"moves": wrap(network), "arcs": PairFeatures(label_width)}
    return assemble(tok2vec, layers, SelectorModel, label_width)
