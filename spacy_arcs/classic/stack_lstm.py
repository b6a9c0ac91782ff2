"""The parser of Dyer et al. (2015): LSTMs over the stack, the buffer and the actions so far.

Each entry of the stack keeps the LSTM's state as it was when the entry was pushed. A push goes on
from the entry below, so a pop restores the earlier state exactly.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..transitions.state import N_MOVES, SHIFT
from ..trees import NONE
from .growing_embedding import GrowingEmbedding
from .stepping import BLOCK_SIZE, Memory, Stepper, View, arc_of, pop
from .wrapping import Group, run_lstm

_ACTION_WIDTH = 32


class StackLSTM(Stepper):
    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__(width, 2 * hidden_width, reads_tags=True)
        self.sizes = [width, hidden_width, hidden_width]  # of an entry: its vector, output and cell
        self.token = nn.Linear(2 * width, width)
        self.moves = nn.Embedding(N_MOVES, _ACTION_WIDTH)
        self.labels = GrowingEmbedding(BLOCK_SIZE, _ACTION_WIDTH)
        self.composition = nn.Linear(2 * width + _ACTION_WIDTH, width)
        self.stack = nn.LSTMCell(width, hidden_width)
        self.buffer = nn.LSTM(width, hidden_width, batch_first=True)
        self.history = nn.LSTMCell(_ACTION_WIDTH, _ACTION_WIDTH)
        self.hidden = nn.Linear(2 * hidden_width + _ACTION_WIDTH, 2 * hidden_width)

    def read(self, words: Tensor, tags: Tensor, group: Group) -> tuple[Any, Memory]:
        """Find all the states of the buffer at once, since it is only ever popped."""
        tokens = self.token(self.drop(torch.cat([words, tags], 1))).tanh()
        rows = torch.from_numpy(np.sort(group.words[group.words != NONE]))
        states = run_lstm(self.buffer, tokens, [group], backwards=True)
        buffer = tokens.new_zeros(len(tokens), states.shape[1]).index_copy(0, rows, states)
        stack = tokens.new_zeros(len(group.words), 2, sum(self.sizes))
        history_output, history_cell = tokens.new_zeros(2, len(stack), _ACTION_WIDTH)
        return (tokens, buffer), (stack, history_output, history_cell)

    def step(self, text: Any, memory: Memory, view: View) -> tuple[Tensor, Memory]:
        tokens, buffer = text
        stack, history_output, history_cell = memory
        action = self.moves(view.moves % N_MOVES) + self.labels(view.labels)
        head, dependent = arc_of(stack[:, :2, : self.sizes[0]], view.moves)
        composed = head + self.composition(torch.cat([head, dependent, action], 1)).tanh()
        vector = torch.where((view.moves > SHIFT)[:, None], composed, tokens[view.stack[:, 0]])
        below = pop(stack, view)
        _, output_below, cell_below = below[:, 0].split(self.sizes, 1)
        output, cell = self.stack(vector, (output_below, cell_below))
        stack = torch.cat([torch.cat([vector, output, cell], 1)[:, None], below], 1)
        history_output, history_cell = self.history(action, (history_output, history_cell))
        summary = torch.cat([output, buffer[view.buffer[:, 0]], history_output], 1)
        return self.hidden(self.drop(summary)).relu(), (stack, history_output, history_cell)
