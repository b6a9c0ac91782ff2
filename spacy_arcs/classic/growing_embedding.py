"""An embedding table that makes room for as many tags or labels as training meets."""

from typing import Any

import torch
from torch import Tensor, nn


class GrowingEmbedding(nn.Embedding):
    """The first rows are in `weight`, and any others in further blocks of the same size.

    A block is a parameter of its own, since an optimizer cannot follow one that changes its shape.
    It starts as a copy of `weight`, which stands in for it until training first needs it.
    """

    def __init__(self, block_size: int, width: int) -> None:
        super().__init__(block_size, width)
        self.blocks = nn.ParameterList()

    def forward(self, rows: Tensor) -> Tensor:
        while self.training and (rows >= (1 + len(self.blocks)) * self.num_embeddings).any():
            self._add_block()
        if not self.blocks:
            return super().forward(rows % self.num_embeddings)
        table = torch.cat([self.weight, *self.blocks])
        rows = torch.where(rows < len(table), rows, rows % self.num_embeddings)
        return nn.functional.embedding(rows, table)

    def _add_block(self) -> None:
        self.blocks.append(nn.Parameter(self.weight.detach().clone()))

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        """Take on the saved number of blocks before torch fills them."""
        self.blocks = nn.ParameterList()
        while f"{prefix}blocks.{len(self.blocks)}" in state_dict:
            self._add_block()
        super()._load_from_state_dict(state_dict, prefix, *rest)
