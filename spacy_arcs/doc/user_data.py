"""What a Doc keeps in `user_data`, because a Token has no place for it.

Keys have the form of Token extensions, so `Doc.from_docs` and `Span.as_doc(copy_user_data=True)`
move them along with their tokens. Each value is a tuple that begins with the format version.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, Token

from ..errors import check_format

FORMAT = 2

# On a sentence's first token: (its CoNLL-U text, whether its annotation was kept off the Doc).
SOURCE = "arc_source"
# Beside it, for CoNLL-U Plus: (the file's columns, the values in those that are not standard).
OTHER_COLUMNS = "arc_other_columns"
# On a token that holds several words, or hangs from a lesser word of one that does: see `fused`.
WORDS = "arc_words"
# At offset 0, with no value: the Doc's words are gold, and no further token is to be expanded.
WORDS_GIVEN = "arc_words_given"
# With no value, on a Token that forms a multiword token with the one before it.
JOINED = "arc_joined"
# At offset 0 and on each subject: (that offset when it was stored, its relations' numbered fields).
RELATIONS = "arc_relations"
# On the first token of each short run of words: see `confidence`.
CONFIDENCES = "arc_confidences"
# On a token: (the fixed arcs of its words, the subtrees that begin there). See `constraints`.
CONSTRAINTS = "arc_constraints"
# At offset 0 of a Doc that training shows the model: (its treebank's number), unless that is 0.
TREEBANK = "arc_treebank"


def put(doc: Doc, name: str, offset: int, *values: Any) -> None:
    doc.user_data["._.", name, offset, None] = (FORMAT, *values)  # type: ignore[index]


def has(doc: Doc, name: str, offset: int = 0) -> bool:
    return ("._.", name, offset, None) in doc.user_data


def has_any(doc: Doc, name: str) -> bool:
    return bool(_keys(doc, name))


def get(doc: Doc, name: str, offset: int) -> list[Any]:
    version, *values = doc.user_data["._.", name, offset, None]  # type: ignore[index]
    check_format("this Doc", version, FORMAT)
    return values


def treebank_number(doc: Doc) -> int:
    """Say which treebank a training Doc is from. The first is 0, and so is any other Doc."""
    return get(doc, TREEBANK, 0)[0] if has(doc, TREEBANK) else 0


def items(doc: Doc, name: str) -> Iterator[tuple[int, Any]]:
    """Yield the character offset and the values of each entry called `name`."""
    return ((key[2], get(doc, name, key[2])) for key in _keys(doc, name))


def of_tokens(doc: Doc, name: str, tokens: Iterable[Token]) -> dict[Any, Any]:
    """Return the part of `user_data` that holds these Tokens' entries called `name`."""
    stored: dict[Any, Any] = doc.user_data
    keys = [("._.", name, token.idx, None) for token in tokens]
    return {key: stored[key] for key in keys if key in stored}


def copy(doc: Doc, offset: int, target: Doc, target_offset: int) -> None:
    """Give `target` what describes the words of the token at `offset`."""
    for name in SOURCE, OTHER_COLUMNS, WORDS, JOINED, CONFIDENCES:
        if has(doc, name, offset):
            put(target, name, target_offset, *get(doc, name, offset))


def clear(doc: Doc, name: str) -> None:
    for key in _keys(doc, name):
        del doc.user_data[key]


def _keys(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if type(key) is tuple and key[:2] == ("._.", name)]
