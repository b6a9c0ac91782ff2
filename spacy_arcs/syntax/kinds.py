"""What kind of thing a word stands for: by its entity where it has one, and else by word lists."""

import unicodedata

from .tree import Tree
from .word_lists import WordLists

# These are the types of OntoNotes and CoNLL. Any other type is taken for a kind of name.
_TIMES = frozenset({"DATE", "TIME"})
PLACES = frozenset({"GPE", "LOC"})
PEOPLE = frozenset({"PERSON", "PER"})
VALUES = _TIMES | {"CARDINAL", "MONEY", "ORDINAL", "PERCENT", "QUANTITY"}
NOT_NAMES = VALUES | {"LANGUAGE", "MISC", "NORP"}

_PERCENT_SIGNS = frozenset({"%", "pct", "percent"})
# An entity may also be a percentage in other words.
PERCENT_WORDS = _PERCENT_SIGNS | {"cent"}


def entity_type(tree: Tree, word: int) -> str:
    """Return the type of the entity that a word is in, or "" if it is in none."""
    entity = tree.entity_of.get(word)
    return entity.label if entity else ""


def is_name(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise the name of someone or something, which "Monday" and "Irish" are not."""
    if tree.upos[word] != "PROPN" or entity_type(tree, word) in NOT_NAMES:
        return False
    return not is_time(tree, word, lists)


def proper_nouns(tree: Tree, word: int) -> list[int]:
    """Return the word and the first in apposition with it, as far as they are proper nouns."""
    words = [word, *tree.dependents(word, ("appos",))[:1]]
    return [name for name in words if tree.upos[name] == "PROPN"]


def is_named(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise "Veltrix" and "the chipmaker Veltrix"."""
    return any(is_name(tree, name, lists) for name in proper_nouns(tree, word))


def is_place(tree: Tree, word: int) -> bool:
    return entity_type(tree, word) in PLACES


def is_person(tree: Tree, word: int) -> bool:
    return entity_type(tree, word) in PEOPLE


def is_organisation(tree: Tree, word: int) -> bool:
    return entity_type(tree, word) == "ORG"


def is_time(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise "Monday", "2019" as an entity, and "last year", but not the "May" of "Ann May"."""
    if label := entity_type(tree, word):
        return label in _TIMES
    if tree.lemma(word) not in lists.time_nouns:
        return False
    parts = tree.dependents(word, ("compound", "flat"))
    return not (parts and tree.upos[word] == tree.upos[parts[0]] == "PROPN")


def is_money(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise the head of "$5" and of "5 euros"."""
    if entity_type(tree, word) == "MONEY" or unicodedata.category(tree.forms[word][-1]) == "Sc":
        return True
    return tree.lemma(word) in lists.currencies and bool(tree.dependents(word, ("nummod",)))


def is_percentage(tree: Tree, word: int) -> bool:
    return tree.forms[word].lower() in _PERCENT_SIGNS or entity_type(tree, word) == "PERCENT"


def is_measure(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise a time, a sum of money or a percentage."""
    return is_time(tree, word, lists) or is_money(tree, word, lists) or is_percentage(tree, word)
