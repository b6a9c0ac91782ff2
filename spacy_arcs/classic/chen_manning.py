"""The parser of Chen and Manning (2014): one cubic layer over 48 embeddings around the state."""

from typing import Any

import torch
from torch import Tensor, nn

from ..transitions.state import LEFT, RIGHT, SHIFT
from ..trees import NONE
from .growing_embedding import GrowingEmbedding
from .stepping import BLOCK_SIZE, Memory, Stepper, View, arc_of, inherit, pop
from .wrapping import Group

# An entry of the stack is (7, 2): a word and a label for itself, then on the left and on the right
# for its outermost child, the next one in, and the outermost child's own outermost child.
_SELF, _LEFT, _RIGHT = 0, 1, 4
_WORD, _LABEL = range(2)
N_WORDS, N_LABELS = 18, 12


class ChenManning(Stepper):
    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__(width, hidden_width, reads_tags=True)
        self.labels = GrowingEmbedding(BLOCK_SIZE, width)
        self.hidden = nn.Linear((2 * N_WORDS + N_LABELS) * width, hidden_width)

    def read(self, words: Tensor, tags: Tensor, group: Group) -> tuple[Any, Memory]:
        stack = torch.tensor([NONE, 0]).expand(len(group.words), 2, 7, 2)
        return torch.cat([words, tags], 1), (stack,)

    def step(self, text: Any, memory: Memory, view: View) -> tuple[Tensor, Memory]:
        features, memory = self.look(memory, view)
        return self.activate(text, features), memory

    def unroll(self, text: Any, memory: Memory, views: list[View]) -> Tensor:
        found = []
        for view in views:
            features, memory = self.look(inherit(memory, view.parents), view)
            found.append(features)
        return self.activate(text, torch.cat(found))

    def look(self, memory: Memory, view: View) -> tuple[Tensor, Memory]:
        """Apply each state's last move to its stack, and list its 18 words and 12 labels."""
        (stack,) = memory
        head, child = arc_of(stack, view.moves)
        child[:, _SELF, _LABEL] = view.labels
        for move, side in (LEFT, _LEFT), (RIGHT, _RIGHT):
            rows = view.moves == move
            outermost = [child[rows, _SELF], head[rows, side], child[rows, side]]
            head[rows, side : side + 3] = torch.stack(outermost, 1)
        # A word that was just shifted has no children yet.
        head[view.moves <= SHIFT] = torch.tensor([NONE, 0])
        head[:, _SELF, _WORD] = view.stack[:, 0]
        stack = torch.cat([head[:, None], pop(stack, view)], 1)
        children = stack[:, :2, _SELF + 1 :].flatten(1, 2)
        return torch.cat([view.stack[:, :3], view.buffer, *children.unbind(2)], 1), (stack,)

    def activate(self, text: Tensor, features: Tensor) -> Tensor:
        words = nn.functional.embedding(features[:, :N_WORDS] % len(text), self.drop(text))
        inputs = torch.cat([words.flatten(1), self.labels(features[:, N_WORDS:]).flatten(1)], 1)
        # Scaled so that the cube neither explodes nor vanishes under Adam's steps.
        return self.drop((self.hidden(inputs) / 4) ** 3)
