"""Named entities in MISC, as in `NER=B-ORG`.

Whatever scheme a file has, each word is read as one of four *tags*: "B-ORG" begins an entity,
"I-ORG" continues it, "O" is outside all of them, and "-" says that nobody knows.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .checks import SentenceFault
from .sentence import COPIED_COMMENT, EMPTY, FORM, MISC, Sentence, Token, with_misc
from .spacing import without_spaces

ENTITY_KEY = "NER"
ENTITY_MARK = f"{ENTITY_KEY}="
OUTSIDE, UNKNOWN = "O", "-"
BEGIN, INSIDE = "B-", "I-"

# The prefixes of BIO, IOB1, BILUO and BIOES.
_VALUE = re.compile(r"O|-|[BILUES]-\S.*")
_OPENING = ("B-", "U-", "S-")
_CLOSING = ("L-", "E-", "U-", "S-")


class Entity(NamedTuple):
    """An entity lies from `start` up to `stop`, in words or in characters."""

    start: int
    stop: int
    type: str


def has_marks(sentence: Sentence) -> bool:
    """Say whether any row has `NER=` in MISC."""
    return any(ENTITY_MARK in row[MISC] and _values_in(row[MISC]) for row in sentence.rows)


def check_marks(sentence: Sentence) -> None:
    """Refuse a value of `NER=` that belongs to no known scheme."""
    for index, row in enumerate(sentence.rows):
        values = _values_in(row[MISC])
        if len(values) > 1:
            raise SentenceFault(index, "MISC has NER= twice, but entities cannot overlap")
        if values and values[0] != EMPTY and not _VALUE.fullmatch(values[0]):
            cause = f"NER is {values[0][:40]!r}, which is neither O nor a tag such as B-ORG"
            raise SentenceFault(index, cause)


def read_tags(sentence: Sentence) -> list[str]:
    """Return each word's tag. All are unknown unless the sentence `has_entities`."""
    if not sentence.has_entities:
        return [UNKNOWN] * len(sentence.words())
    if sentence.has_only_words():
        values = [mark_in(row[MISC]) for row in sentence.rows]
    else:
        values = [value for token in sentence.tokens() for value in _values_of_words(token)]
    tags = []
    open_type = None  # of the entity that the next word may continue
    for value in values:
        if value is None or value in (OUTSIDE, UNKNOWN):
            tags.append(value or OUTSIDE)
            open_type = None
            continue
        prefix, its_type = value[:2], value[2:]
        continues = its_type == open_type and prefix not in _OPENING
        tags.append((INSIDE if continues else BEGIN) + its_type)
        open_type = None if prefix in _CLOSING else its_type
    return tags


def knows_entities(sentence: Sentence) -> bool:
    """Say whether any word is known to be inside or outside an entity."""
    return sentence.has_entities and set(read_tags(sentence)) != {UNKNOWN}


def write_tags(sentence: Sentence, tags: Sequence[str]) -> None:
    """Put a tag on each word, in place of all the marks that the sentence had."""
    for row in sentence.rows:
        if ENTITY_MARK in row[MISC]:
            row[MISC] = with_misc(row[MISC], ENTITY_KEY, None)
    for row, tag in zip(sentence.words(), tags, strict=True):
        row[MISC] = with_misc(row[MISC], ENTITY_KEY, _value_for(tag))
    if has_copied_marks(sentence):
        sentence.comments = list(filter(None, map(_without_copy_note, sentence.comments)))


def has_copied_marks(sentence: Sentence) -> bool:
    """Say whether a parser did not predict the marks, but kept them from its input."""
    return any(x.startswith(COPIED_COMMENT) and ENTITY_KEY in x.split() for x in sentence.comments)


def find_entities(tags: Sequence[str]) -> list[Entity]:
    """List the entities that these tags make, by their words."""
    entities: list[Entity] = []
    for word, tag in enumerate(tags):
        if tag.startswith(BEGIN):
            entities.append(Entity(word, word + 1, tag.removeprefix(BEGIN)))
        elif tag.startswith(INSIDE):
            entities[-1] = entities[-1]._replace(stop=word + 1)
    return entities


def place_words(sentence: Sentence) -> list[tuple[int, int]]:
    """Find each word's start and stop among the characters that are not whitespace.

    The words of a fused token all have the whole token's.
    """
    places = []
    stop = 0
    for token in sentence.tokens():
        if len(token.words) == 1 or token.is_spelled_by_words():
            for word in token.words:
                start, stop = stop, stop + len(without_spaces(word[FORM]))
                places.append((start, stop))
        else:
            start, stop = stop, stop + len(without_spaces(token.row[FORM]))
            places += [(start, stop)] * len(token.words)
    return places


def spell_out(sentence: Sentence) -> None:
    """Mark a sentence that has no mark, so that it means the same in any file with entities."""
    if not has_marks(sentence):
        write_tags(sentence, read_tags(sentence))


def _value_for(tag: str) -> str:
    """Fit a type into MISC, which can hold no bar, tab or line break."""
    if tag in (OUTSIDE, UNKNOWN):
        return tag
    return tag[:2] + (" ".join(tag[2:].replace("|", "_").split()) or "_")


def _without_copy_note(comment: str) -> str | None:
    if not comment.startswith(COPIED_COMMENT):
        return comment
    others = [x for x in comment.removeprefix(COPIED_COMMENT).split() if x != ENTITY_KEY]
    return COPIED_COMMENT + " ".join(others) if others else None


def _values_of_words(token: Token) -> list[str | None]:
    """Return the words' own values, or if they have none, share out that of the range line."""
    own = [mark_in(word[MISC]) for word in token.words]
    value = mark_in(token.row[MISC])
    if value is None or any(own):
        return own
    if value in (OUTSIDE, UNKNOWN):
        return [value] * len(own)
    prefix, its_type = value[:2], value[2:]
    shared: list[str | None] = [INSIDE + its_type] * len(own)
    if prefix in _OPENING:
        shared[0] = BEGIN + its_type
    if prefix in _CLOSING:
        shared[-1] = f"L-{its_type}"
    return shared


def mark_in(misc: str) -> str | None:
    """Find the value of `NER=` in a MISC cell. `NER=_` is as good as no mark."""
    values = _values_in(misc)
    return values[0] if values and values[0] != EMPTY else None


@lru_cache(maxsize=1024)
def _values_in(misc: str) -> tuple[str, ...]:
    marks = (item for item in misc.split("|") if item.startswith(ENTITY_MARK))
    return tuple(mark.removeprefix(ENTITY_MARK) for mark in marks)
