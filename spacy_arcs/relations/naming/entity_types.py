"""The types of entity that a user has asked for."""

import warnings
from collections.abc import Iterable

from spacy.tokens import Doc

from ...errors import InputError
from ..relation import StoredEntity

ONTONOTES_TYPES = frozenset(
    {"CARDINAL", "DATE", "EVENT", "FAC", "GPE", "LANGUAGE", "LAW", "LOC", "MONEY", "NORP"}
    | {"ORDINAL", "ORG", "PERCENT", "PERSON", "PRODUCT", "QUANTITY", "TIME", "WORK_OF_ART"}
)


class NoEntitiesError(InputError):
    """Types were asked for, of a Doc in which nothing has looked for entities."""


def read_types(option: str, types: Iterable[str] | None) -> tuple[str, ...] | None:
    """Return the types in upper case and in order, split at commas."""
    if types is None:
        return None
    given = [types] if isinstance(types, str) else list(types)
    if not all(isinstance(item, str) for item in given):
        raise InputError(f'{option} should hold strings, such as "ORG", not {given!r}')
    names = {part.strip().upper() for item in given for part in item.split(",")} - {""}
    if not names:
        raise InputError(f'{option} should name a type of entity, such as "ORG", not {types!r}')
    return tuple(sorted(names))


class TypeFilter:
    """This keeps the relations whose arguments stand for entities of the wanted types."""

    def __init__(
        self, subject_types: Iterable[str] | None, object_types: Iterable[str] | None
    ) -> None:
        self._subject_types = read_types("subject_types", subject_types)
        self._object_types = read_types("object_types", object_types)
        self._asked = frozenset([*(self._subject_types or ()), *(self._object_types or ())])
        self._unchecked = self._asked - ONTONOTES_TYPES

    def keeps_subject(self, entity: StoredEntity | None) -> bool:
        return _is_among(entity, self._subject_types)

    def keeps_object(self, entity: StoredEntity | None) -> bool:
        return _is_among(entity, self._object_types)

    def check(self, doc: Doc) -> None:
        """Refuse a Doc that could never pass, and warn once of each type that looks misspelt."""
        if not self._asked:
            return
        if not doc.has_annotation("ENT_IOB"):
            raise NoEntitiesError(
                "subject_types and object_types need entities, and this Doc has none. Use a "
                "pipeline that finds them, or set doc.ents."
            )
        # A pipeline puts its labels among its strings.
        unknown = {name for name in self._unchecked if name not in doc.vocab.strings}
        self._unchecked = frozenset()
        if unknown:
            unknown -= {entity.label_.upper() for entity in doc.ents}
        for name in sorted(unknown):
            usual = ", ".join(sorted(ONTONOTES_TYPES))
            message = f"no entity has the type {name!r}; the usual types are {usual}"
            warnings.warn(message, stacklevel=1)


def _is_among(entity: StoredEntity | None, types: tuple[str, ...] | None) -> bool:
    if types is None:
        return True
    if entity is None:
        return False
    _, _, label, _ = entity
    return label.upper() in types
