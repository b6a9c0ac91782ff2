"""Several trees for each of several sentences, with the derivations that built them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, ranges
from ..jit import kernel
from .evidence import apply_and_note, no_evidence
from .state import N_MOVES, State, new_state
from .systems import System, start


class Forest(NamedTuple):
    # An item for each tree:
    sentences: Ints
    log_probs: NDArray[np.float64]  # summed over the derivations that were found
    n_words: Ints
    n_moves: Ints
    # Those of all the trees, end to end:
    heads: Ints  # counted within the sentence
    moves: Ints  # of the best derivation
    move_log_probs: Floats  # (moves, N_MOVES); minus infinity for a move that was not open

    @classmethod
    def join(cls, forests: Sequence["Forest"]) -> "Forest":
        return cls(*map(np.concatenate, zip(*forests, strict=True)))

    @property
    def first_words(self) -> Ints:
        """Where each tree begins in `heads`."""
        return self.n_words.cumsum() - self.n_words

    def words_of(self, trees: Ints) -> Ints:
        """Where these trees lie in `heads`."""
        return ranges(self.first_words[trees], self.n_words[trees])

    def take(self, trees: Ints) -> "Forest":
        moves = ranges((self.n_moves.cumsum() - self.n_moves)[trees], self.n_moves[trees])
        return Forest(
            self.sentences[trees],
            self.log_probs[trees],
            self.n_words[trees],
            self.n_moves[trees],
            self.heads[self.words_of(trees)],
            self.moves[moves],
            self.move_log_probs[moves],
        )

    def each_tree(self) -> list[Ints]:
        return np.split(self.heads, self.n_words.cumsum())[:-1]

    def evidence(self, system: System) -> Floats:
        """A row for each of `heads`, as greedy search notes it."""
        evidence = no_evidence(len(self.heads))
        derivations = self.n_words, self.n_moves, self.moves, self.move_log_probs
        _replay(new_state(), system.number, *derivations, evidence)
        return evidence


@kernel
def _replay(
    state: State,
    system: int,
    n_words: Ints,
    n_moves: Ints,
    moves: Ints,
    log_probs: Floats,
    evidence: Floats,
) -> None:
    first = step = 0
    for tree in range(len(n_words)):
        start(state, system, n_words[tree], n_moves[tree])
        for _ in range(n_moves[tree]):
            rivals = 0
            for move in range(N_MOVES):
                rivals |= (move != moves[step] and log_probs[step, move] > -np.inf) << move
            apply_and_note(state, moves[step], rivals, log_probs, step, evidence, first)
            step += 1
        first += n_words[tree]
