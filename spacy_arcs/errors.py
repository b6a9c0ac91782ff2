"""The one exception for faults that the user can mend."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad data or a bad setting. The message says where, and what to do."""

    @classmethod
    def at(cls, source: str, line: int, cause: str) -> "InputError":
        return cls(f"{source}, line {line}: {cause}")


def check_format(what: str, found: int, newest: int) -> None:
    if found > newest:
        raise InputError(f"{what} was saved by a newer spacy-arcs, in format {found}: upgrade")


@contextmanager
def refusing_damage(what: str, cause: str = "is damaged") -> Iterator[None]:
    """Name the saved data whose decoding fails inside this block."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, zlib.error) as error:
        raise InputError(f"{what} {cause}") from error
