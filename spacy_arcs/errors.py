"""The one exception for faults that the user can mend."""


class InputError(ValueError):
    """Bad data or a bad setting. The message says where, and what to do."""

    @classmethod
    def at(cls, source: str, line: int, cause: str) -> "InputError":
        return cls(f"{source}, line {line}: {cause}")


def check_format(what: str, found: int, newest: int) -> None:
    if found > newest:
        raise InputError(f"{what} was saved by a newer spacy-arcs, in format {found}: upgrade")
