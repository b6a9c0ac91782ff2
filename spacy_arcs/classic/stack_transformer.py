"""The stack-transformer of Fernandez Astudillo et al. (2020).

A transformer decoder reads the actions so far. Of the heads with which it attends to the words,
the first sees only the stack, and the second only the buffer.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ..errors import InputError
from ..transitions.state import N_MOVES
from ..trees import NONE, ROOT
from .growing_embedding import GrowingEmbedding
from .stepping import BLOCK_SIZE, Memory, Stepper, View
from .wrapping import Group, Network

STACK_HEAD, BUFFER_HEAD = range(2)
_HEAD_WIDTH = 48
_PADDING = NONE - 1
# Places in the stack or the buffer are told apart down to here. The next number means "not in it".
_DEEPEST = 7
_OUTSIDE = _DEEPEST + 1


class DecoderLayer(Network):
    def __init__(self, width: int, n_heads: int, index: int) -> None:
        super().__init__()
        self.n_heads = n_heads
        inner = n_heads * _HEAD_WIDTH
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.own, self.own_output = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.query, self.words = nn.Linear(width, inner), nn.Linear(width, 2 * inner)
        self.output = nn.Linear(inner, width)
        self.feed = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        # A bias for each place. At first the layers look at the top two in turn.
        self.places = nn.Parameter(-3.0 * (torch.arange(_OUTSIDE) - index % 2).abs().repeat(2, 1))

    def split(self, X: Tensor) -> Tensor:
        return X.unflatten(2, (self.n_heads, -1)).transpose(1, 2)

    def attention(self, X: Tensor, keys: Tensor, places: Tensor, is_word: Tensor) -> Tensor:
        """Weigh (sentences, heads, steps, words), by `places` of (sentences, 2, steps, words)."""
        table = nn.functional.pad(self.places, (0, 1), value=-torch.inf)
        masked = table[torch.arange(2)[:, None, None], places]
        free = torch.where(is_word, 0.0, -torch.inf)[:, None, None].expand(
            -1, self.n_heads - 2, X.shape[1], -1
        )
        scores = self.split(self.query(X)) @ keys.transpose(2, 3) / _HEAD_WIDTH**0.5
        return (scores + torch.cat([masked, free], 1)).softmax(3)

    def forward(
        self, X: Tensor, words: Tensor, past: Tensor, places: Tensor, is_word: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the output and the longer `past`. `words` and `past` hold keys and values."""
        projected = self.split(self.own(self.norms[0](X)))
        query, own = projected.tensor_split([X.shape[2] // self.n_heads], 3)
        past = torch.cat([past, own], 2)
        # The nearer past counts for more, which also tells the decoder the order of the actions.
        steps = torch.arange(past.shape[2])
        distances = steps[-X.shape[1] :, None] - steps
        slopes = 0.25 ** torch.arange(self.n_heads)[:, None, None]
        bias = (-slopes * distances).masked_fill(distances < 0, -torch.inf)
        keys, values = past.chunk(2, 3)
        seen = nn.functional.scaled_dot_product_attention(query, keys, values, bias)
        X = X + self.drop(self.own_output(seen.transpose(1, 2).flatten(2)))
        keys, values = words.chunk(2, 3)
        seen = self.attention(self.norms[1](X), keys, places, is_word) @ values
        X = X + self.output(seen.transpose(1, 2).flatten(2))
        return X + self.drop(self.feed(self.norms[2](X))), past


class StackTransformer(Stepper):
    def __init__(self, width: int, depth: int, n_heads: int) -> None:
        if n_heads < 2 or width % n_heads:
            raise InputError(f"n_heads must be 2 or more and divide the width, {width}")
        super().__init__(width, width, reads_tags=False)
        self.moves = nn.Embedding(N_MOVES, width)
        self.labels = GrowingEmbedding(BLOCK_SIZE, width)
        self.layers = nn.ModuleList(DecoderLayer(width, n_heads, i) for i in range(depth))
        self.norm = nn.LayerNorm(width)
        for table in self.moves, self.labels:
            nn.init.normal_(table.weight, std=0.2)

    def read(self, words: Tensor, tags: Tensor, group: Group) -> tuple[Any, Memory]:
        """Start a memory of the words' rows, each layer's view of them, and each layer's past."""
        rows = torch.from_numpy(group.words)
        special = torch.tensor([NONE, ROOT]).expand(len(rows), 2)
        rows = torch.cat([rows.masked_fill(rows == NONE, _PADDING), special], 1)
        padded = words[rows]
        layers: Any = self.layers
        pasts = [
            layer.split(padded.new_zeros(len(rows), 0, 2 * words.shape[1])) for layer in layers
        ]
        return None, (rows, *(layer.split(layer.words(padded)) for layer in layers), *pasts)

    def step(self, text: Any, memory: Memory, view: View) -> tuple[Tensor, Memory]:
        hidden, memory = self.decode(memory, [view])
        return hidden[:, 0], memory

    def unroll(self, text: Any, memory: Memory, views: list[View]) -> Tensor:
        """Take all steps at once. The sentences that are still going are always the first ones."""
        counts = torch.tensor([len(view.moves) for view in views])
        is_going = torch.arange(len(memory[0])) < counts[:, None]
        return self.decode(memory, views)[0].transpose(0, 1)[is_going]

    def decode(self, memory: Memory, views: list[View]) -> tuple[Tensor, Memory]:
        depth = len(self.layers)
        rows, words, old_pasts = memory[0], memory[1 : 1 + depth], memory[1 + depth :]

        def over_time(columns: list[Tensor]) -> Tensor:
            return nn.utils.rnn.pad_sequence(columns).contiguous()

        X = self.moves(over_time([view.moves % N_MOVES for view in views]))
        X = X + self.labels(over_time([view.labels for view in views]))
        places = over_time([find_places(rows, view) for view in views]).transpose(1, 2)
        pasts = []
        for layer, its_words, past in zip(self.layers, words, old_pasts, strict=True):
            X, past = layer(X, its_words, past, places, rows != _PADDING)
            pasts.append(past)
        return self.norm(X), (rows, *words, *pasts)


def find_places(rows: Tensor, view: View) -> Tensor:
    """Find how deep each word lies in the stack and in the buffer, as (states, 2, words).

    An empty buffer holds NONE, so that its head has something to attend to.
    """
    rows = rows[: len(view.moves)]
    front = view.buffer[:, :1]
    matches = (rows[:, :, None] == view.stack[:, None]) & (rows != NONE)[:, :, None]
    in_stack = torch.where(matches.any(2), matches.byte().argmax(2).clamp(max=_DEEPEST), _OUTSIDE)
    is_ahead = torch.where(front == NONE, rows == NONE, rows >= front)
    in_buffer = torch.where(is_ahead, (rows - front).clamp(max=_DEEPEST), _OUTSIDE)
    return torch.stack([in_stack, in_buffer], 1)
