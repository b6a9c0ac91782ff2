"""The transition systems behind one interface.

Each system's module states which moves are valid (`valid_moves`), what they do (`apply`), which
gold arcs they put out of reach (`loses`), and which words the scorer sees (`slots`). One that has
SWAP also says when the oracle needs it (`needs_swap`). A set of moves is a bit mask. Kernels branch
on the system's number, because Numba cannot cache a kernel that takes another as an argument.
"""

from dataclasses import dataclass

from ..errors import InputError
from ..jit import kernel
from ..trees import NONE
from . import arc_eager, arc_hybrid, arc_standard
from .state import MAX_WORDS, SWAP, Gold, State, reset

SYSTEM_NAMES = ("arc-standard", "arc-hybrid", "arc-eager")
ARC_STANDARD, ARC_HYBRID, ARC_EAGER = range(len(SYSTEM_NAMES))
_WITH_SWAP = ("arc-standard", "arc-hybrid")


@dataclass(frozen=True)
class System:
    name: str
    swap: bool

    def __post_init__(self) -> None:
        if self.name not in SYSTEM_NAMES:
            raise InputError(f"unknown system {self.name!r}: choose from {', '.join(SYSTEM_NAMES)}")
        if self.swap and self.name not in _WITH_SWAP:
            raise InputError(f"{self.name} has no SWAP move: set swap to false, or leave it out")

    @classmethod
    def named(cls, name: str, swap: bool | None = None) -> "System":
        """The system called `name`; by default with SWAP, if it has that move."""
        return cls(name, name in _WITH_SWAP if swap is None else swap)

    @classmethod
    def parse(cls, name: str) -> "System":
        """Work as `named` does, for a name that may end in "+swap" or "-no-swap"."""
        for ending, swap in ("+swap", True), ("-no-swap", False):
            if name.endswith(ending):
                return cls.named(name.removesuffix(ending), swap)
        if (base := name.removesuffix("-swap")) != name:
            raise InputError(
                f"the system {name!r} is ambiguous: write {base}+swap or {base}-no-swap"
            )
        return cls.named(name)

    @property
    def number(self) -> int:
        return SYSTEM_NAMES.index(self.name)

    def __str__(self) -> str:
        if self.name not in _WITH_SWAP:
            return self.name
        return self.name + ("+swap" if self.swap else "-no-swap")


SYSTEMS = tuple(
    System(name, swap)
    for name in SYSTEM_NAMES
    for swap in (False, True)
    if name in _WITH_SWAP or not swap
)


@kernel
def swap_budget(swap: bool, n_words: int) -> int:
    """Unchecked, SWAP could take quadratically many steps."""
    return max(256, 4 * n_words) if swap else 0


@kernel
def start(state: State, system: int, n_words: int, max_swaps: int) -> None:
    if n_words > MAX_WORDS:
        raise ValueError("a sentence is too long for the parser's state")
    state.system = system
    state.swaps_left = max_swaps
    reset(state, n_words, system == ARC_STANDARD)


@kernel
def valid_moves(state: State) -> int:
    if state.system == ARC_HYBRID:
        return arc_hybrid.valid_moves(state)
    if state.system == ARC_STANDARD:
        return arc_standard.valid_moves(state)
    return arc_eager.valid_moves(state)


@kernel
def apply(state: State, move: int) -> None:
    state.swaps_left -= move == SWAP
    state.attached = NONE
    if state.system == ARC_HYBRID:
        arc_hybrid.apply(state, move)
    elif state.system == ARC_STANDARD:
        arc_standard.apply(state, move)
    else:
        arc_eager.apply(state, move)


@kernel
def slots(state: State) -> tuple[int, ...]:
    if state.system == ARC_HYBRID:
        return arc_hybrid.slots(state)
    if state.system == ARC_STANDARD:
        return arc_standard.slots(state)
    return arc_eager.slots(state)


@kernel
def loses(state: State, gold: Gold, move: int, word: int) -> bool:
    """Whether `move` puts the live gold arc into `word` out of reach."""
    if state.system == ARC_HYBRID:
        return arc_hybrid.loses(state, gold, move, word)
    if state.system == ARC_STANDARD:
        return arc_standard.loses(state, gold, move, word)
    return arc_eager.loses(state, gold, move, word)


@kernel
def needs_swap(state: State, gold: Gold) -> bool:
    """Whether SWAP, which must be valid, is the oracle's one choice."""
    if state.system == ARC_HYBRID:
        return arc_hybrid.needs_swap(state, gold)
    return arc_standard.needs_swap(state, gold)
