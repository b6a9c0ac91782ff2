"""Building torch modules without moving the random generator of the host program."""

from collections.abc import Iterator
from contextlib import contextmanager

from thinc.compat import has_torch, torch


@contextmanager
def restoring_torch_generators() -> Iterator[None]:
    """Undo the block's draws. A torch module draws weights even if saved ones are to follow."""
    if not has_torch:
        yield
        return
    # To ask for a GPU's state would start CUDA.
    in_use = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []
    with torch.random.fork_rng(in_use):
        yield
