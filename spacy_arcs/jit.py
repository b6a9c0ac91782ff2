"""The Numba decorator behind every compiled function."""

import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Enough freedom to vectorise sums. Full fastmath would also assume away NaN and infinity, and the
# search must build a tree whatever the scores are.
_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and cache it on disk if any folder is writable.

    A kernel may call kernels from its own folder only. Numba's cache watches just the caller's
    file, so a digest of the folder goes into the name under which the code is cached.
    """
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent):08x}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return numba.njit(**_OPTIONS)(function)


@cache
def _digest(folder: Path) -> int:
    sources = [Path(__file__), *sorted(folder.glob("*.py"))]
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))


class _CompileNotice(event.Listener):
    """Explains the pause when a kernel is first missing from the cache."""

    shown = False

    def on_start(self, event: Any) -> None:
        if not self.shown and event.data["dispatcher"].__module__.startswith("spacy_arcs."):
            self.shown = True
            logging.getLogger("spacy_arcs").warning(
                "spacy-arcs is compiling for this machine. That takes some seconds, once."
            )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
