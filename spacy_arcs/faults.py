"""What becomes of a faulty piece of input: it stops the run, unless the user asked for skipping."""

from collections.abc import Callable

from .errors import InputError

FaultHandler = Callable[[InputError], None]


class Skipped(InputError):
    """A fault for which `n_characters` of the input were left out."""

    def __init__(self, message: str, n_characters: int = 0) -> None:
        super().__init__(message)
        self.n_characters = n_characters


def skip_or_raise(fault: InputError, n_characters: int, on_fault: FaultHandler | None) -> None:
    """Raise `fault`, or if there is a handler, tell that of the fault and of what it costs."""
    if on_fault is None:
        raise fault from None
    on_fault(Skipped(f"{fault} ({n_characters:,} characters left out)", n_characters))
