"""The Numba decorator behind every compiled function."""

import logging
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

# Enough freedom to vectorise sums. Full fastmath would also assume away NaN and infinity, and the
# search must build a tree whatever the scores are.
_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}
# Its groups are the dots, the module, and the names that are taken from it.
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.M)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and cache it on disk if any folder is writable.

    Compiling freezes the constants and the kernels that a function uses, but Numba's cache watches
    only the function's own file. So a digest of all that the file imports goes into the name under
    which the code is cached.
    """
    return _compile(function, _OPTIONS)


def borrowing_kernel(function: Function) -> Function:
    """Make a kernel that creates and returns no array, and so need not count references.

    Counting takes half of the time of a small kernel that is passed many arrays.
    """
    return _compile(function, _OPTIONS | {"_nrt": False})


def _compile(function: Function, options: dict[str, Any]) -> Function:
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename)):08x}"
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _ForgivingCache(function)
    return compiled


class _ForgivingCache(FunctionCache):
    """A cache only saves time, so a damaged file or a full disk must not stop the program."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load code without Numba's own preparation, which imports all that compiling needs."""
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()


@cache
def _digest(module: Path) -> int:
    """Hash a module with those of this package that it imports, directly or not."""
    modules = [module]
    for found in modules:
        modules += sorted(_imported_by(found).difference(modules))
    return zlib.crc32("".join(map(_source, modules)).encode())


@cache
def _imported_by(module: Path) -> set[Path]:
    return {path for path in _possible_imports(module) if path.is_file()}


def _possible_imports(module: Path) -> Iterator[Path]:
    for dots, name, members in _RELATIVE_IMPORT.findall(_source(module)):
        target = module.parents[len(dots) - 1].joinpath(*name.split("."))
        if name and not target.is_dir():
            yield target.with_suffix(".py")
        else:
            yield target / "__init__.py"
            yield from (target / f"{member}.py" for member in re.findall(r"\w+", members))


@cache
def _source(module: Path) -> str:
    return module.read_text("utf-8")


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
