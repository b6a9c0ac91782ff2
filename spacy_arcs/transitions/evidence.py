"""What a derivation shows of how sure the model was about each word.

A move's *margin* is its score less that of its closest rival. A word's evidence is the margin of
the move that attached it, and the least margin of the other moves at which it was in play.
"""

import numpy as np

from ..arrays import Floats
from ..jit import borrowing_kernel
from .scoring import best_move
from .state import SHIFT, State, buffer, stack
from .systems import apply

# After ATTACHED come s0, s1 and b0: where SHIFT was one of the two best moves, then elsewhere.
ATTACHED = 0
N_EVIDENCE = 7

# A margin beyond this says no more, and a move with no rival has it.
SURE = np.float32(8)


def no_evidence(n_words: int) -> Floats:
    return np.full((n_words, N_EVIDENCE), SURE, np.float32)


@borrowing_kernel
def apply_and_note(
    state: State, move: int, rivals: int, scores: Floats, step: int, evidence: Floats, first: int
) -> None:
    """Make `move`, and note its margin for the sentence whose words start at row `first`."""
    in_play = stack(state, 0), stack(state, 1), buffer(state, 0)
    apply(state, move)
    if not rivals:
        return
    rival = best_move(scores, step, rivals)
    margin = scores[step, move] - scores[step, rival]
    offset = 1 if move == SHIFT or rival == SHIFT else 4
    for place in range(3):
        word = in_play[place]
        if word >= 0:
            column = ATTACHED if word == state.attached else offset + place
            evidence[first + word, column] = min(evidence[first + word, column], margin)
