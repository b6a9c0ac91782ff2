"""The stack-pointer network of Ma et al. (2018), which builds a tree from the top, depth first.

An LSTM reads the top of a stack, with its head and its latest child. Attention from there points at
the next child, which is pushed, or at the top itself, which is popped.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Floats, Ints
from ..trees import NONE, ROOT
from .biaffine import Biaffine
from .head_selection import HeadSelector
from .wrapping import Group, choice_loss

_FURTHEST = 10  # from the top, of the distances that are told apart


class TopDown:
    """This holds the states of a group's sentences. Arrays of words have a last column for ROOT."""

    def __init__(self, group: Group) -> None:
        self.rows = np.arange(len(group.words))
        self.is_free = np.pad(group.words != NONE, ((0, 0), (0, 1)))
        self.heads, self.latest_child = np.full((2, *self.is_free.shape), NONE)
        self.top = np.full(len(self.rows), ROOT)  # the stack is the path from it up to ROOT

    def view(self) -> tuple[Ints, Any]:
        """Return the top, its head and its latest child; and flag the words open to pointing."""
        head, child = self.heads[self.rows, self.top], self.latest_child[self.rows, self.top]
        valid = self.is_free.copy()
        # The root stays until the end, so there is one root, and every word gets a head.
        valid[self.rows, self.top] = (head >= 0) | ~self.is_free.any(1)
        return np.stack([self.top, head, child], 1), valid

    def point(self, words: Ints) -> None:
        """Push each word as a child of its sentence's top, or pop it if it is the top."""
        is_push = words != self.top
        head = self.heads[self.rows, self.top]
        rows, children, parents = self.rows[is_push], words[is_push], self.top[is_push]
        self.heads[rows, children] = parents
        self.latest_child[rows, parents] = children
        self.is_free[rows, children] = False
        self.top = np.where(is_push, words, np.where(head >= 0, head, self.top))


def oracle(heads: list[int]) -> list[int]:
    """List the words to point at: left children and then right ones, each from the inside out.

    For "She eats fish" they are eats, She, She, fish, fish, eats. Each word is pointed at twice:
    to push it, and to pop it.
    """
    children = defaultdict(list)
    for word in sorted(range(len(heads)), key=lambda w: (w > heads[w], abs(w - heads[w]))):
        children[heads[word]].append(word)
    pointers = []
    pending = [(children[ROOT][0], True)]
    while pending:
        word, is_push = pending.pop()
        pointers.append(word)
        if is_push:
            pending.append((word, False))
            pending += [(child, True) for child in reversed(children[word])]
    return pointers


def complete(heads: Ints) -> Ints:
    """Make one tree that can be walked, by hanging each word that has no head from the root."""
    root = (heads == ROOT).argmax() if ROOT in heads else (heads == NONE).argmax()
    tree = np.where(heads < 0, root, heads)
    tree[root] = ROOT
    return tree


class StackPointer(HeadSelector):
    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__(width)
        self.roles = nn.Parameter(torch.tensor([1.0, 0.5, 0.5])[:, None].repeat(1, width))
        self.decoder = nn.LSTM(width, hidden_width, batch_first=True)
        self.attention = Biaffine(hidden_width + width, width, hidden_width)
        self.distances = nn.Linear(hidden_width + width, 2 * _FURTHEST + 1)

    def decode(self, words: Tensor, keys: Tensor, views: Ints, memory: Any) -> tuple[Tensor, Any]:
        """Turn (sentences, steps, 3) words in view into (sentences, steps, words + 1) scores."""
        seen = words[torch.arange(len(words))[:, None, None], torch.from_numpy(views.clip(ROOT))]
        inputs = (seen * self.roles * torch.from_numpy(views != NONE)[..., None]).sum(2)
        states, memory = self.decoder(inputs, memory)
        queries = torch.cat([self.drop(states), seen[:, :, 0]], 2)
        # Children come from the inside out, which attention alone is slow to learn.
        offsets = torch.arange(words.shape[1]) - torch.from_numpy(views[:, :, :1])
        places = offsets.clamp(-_FURTHEST, _FURTHEST) + _FURTHEST
        return self.attention(queries, keys) + self.distances(queries).gather(2, places), memory

    def loss(self, X: Tensor, group: Group, heads: Ints, smoothing: float) -> Tensor:
        gold = np.full((len(heads), 2 * heads.shape[1]), NONE)
        completed = heads.copy()
        for pointers, tree, length in zip(gold, completed, group.lengths, strict=True):
            if (tree != NONE).any():
                tree[:length] = complete(tree[:length])
                pointers[: 2 * length] = oracle(tree[:length].tolist())
        is_guess = np.pad(completed != heads, ((0, 0), (0, 1)))
        state = TopDown(group)
        steps = []
        for pointers in gold.T:
            # A word whose head is missing may come next anywhere, and its own turn is no lesson.
            right = is_guess & state.is_free
            is_lesson = (pointers != NONE) & ~right[state.rows, pointers]
            right[state.rows, pointers] = True
            steps.append((*state.view(), right, is_lesson))
            state.point(np.where(pointers == NONE, state.top, pointers))
        views, valid, right, known = (np.stack(column, 1) for column in zip(*steps, strict=True))
        words = self.with_root(group.pad(X))
        scores = self.decode(words, self.attention.keys(words), views, None)[0]
        choices = torch.from_numpy(valid[known]), torch.from_numpy(right[known])
        return choice_loss(scores[torch.from_numpy(known)], *choices, smoothing)

    def parse(self, X: Tensor, group: Group) -> tuple[Ints, Floats]:
        state = TopDown(group)
        memory = None
        words = self.with_root(group.pad(X))
        keys = self.attention.keys(words)
        margins = np.full(state.heads.shape, np.inf, np.float32)
        while state.is_free.any():
            view, valid = state.view()
            scores, memory = self.decode(words, keys, view[:, None], memory)
            finite = scores[:, 0].nan_to_num().clamp(-1e4, 1e4).numpy()
            open_scores = np.where(valid, finite, -np.inf)
            chosen = open_scores.argmax(1)
            second, first = np.sort(open_scores)[:, -2:].T
            is_push = state.is_free[state.rows, chosen]
            margins[state.rows[is_push], chosen[is_push]] = (first - second)[is_push]
            state.point(chosen)
        return state.heads[:, :-1], margins[:, :-1]
