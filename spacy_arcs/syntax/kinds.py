"""What kind of thing a word stands for: by its entity where it has one, and else by word lists."""

import unicodedata

from .tree import Tree
from .word_lists import WordLists

# These are the types of OntoNotes and CoNLL. Any other type is taken for a kind of name.
_TIMES = frozenset({"DATE", "TIME"})
_PLACES = frozenset({"GPE", "LOC"})
_PEOPLE = frozenset({"PERSON", "PER"})
NOT_NAMES = _TIMES | {
    "CARDINAL",
    "LANGUAGE",
    "MISC",
    "MONEY",
    "NORP",
    "ORDINAL",
    "PERCENT",
    "QUANTITY",
}


def entity_type(tree: Tree, word: int) -> str:
    """Return the type of the entity that a word is in, or "" if it is in none."""
    entity = tree.entity_of.get(word)
    return entity.label if entity else ""


def is_name(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise the name of someone or something, which "Monday" and "Irish" are not."""
    if tree.upos[word] != "PROPN" or entity_type(tree, word) in NOT_NAMES:
        return False
    return not is_time(tree, word, lists)


def is_place(tree: Tree, word: int) -> bool:
    return entity_type(tree, word) in _PLACES


def is_person(tree: Tree, word: int) -> bool:
    return entity_type(tree, word) in _PEOPLE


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
    return tree.forms[word].lower() in ("%", "percent") or entity_type(tree, word) == "PERCENT"


def is_measure(tree: Tree, word: int, lists: WordLists) -> bool:
    """Recognise a time, a sum of money or a percentage."""
    return is_time(tree, word, lists) or is_money(tree, word, lists) or is_percentage(tree, word)
