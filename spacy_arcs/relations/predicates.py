"""The predicates that a user has asked for, as lemmas or, in English, in any form."""

import warnings
from collections.abc import Container, Iterable

from ..errors import InputError
from ..syntax.tree import Tree
from .inflection import past_forms, verb_forms

_AUXILIARIES = verb_forms("be") | verb_forms("have") | {"to", "will"}


def read_predicates(predicates: Iterable[str]) -> frozenset[str]:
    """Return the predicates in lower case, split at commas."""
    if isinstance(predicates, str):
        predicates = [predicates]
    names = set()
    for given in predicates:
        parts = {" ".join(part.lower().split()) for part in given.split(",")} - {""}
        if not parts:
            raise InputError(f'a predicate should be a verb, such as "buy", not {given!r}')
        names |= parts
    return frozenset(names)


class EnglishPredicates(Container[str]):
    """This holds "base in" if "base in", "based in" or "is based in" was asked for."""

    def __init__(self, asked: frozenset[str]) -> None:
        self._phrases: set[tuple[str, ...]] = set()
        for name in asked:
            words = tuple(name.split())
            self._phrases.add(words)
            while len(words) > 1 and words[0] in _AUXILIARIES:
                words = words[1:]
                self._phrases.add(words)
        self._verbs = frozenset(phrase[0] for phrase in self._phrases)

    def __contains__(self, name: object) -> bool:
        lemma, *rest = str(name).split() or [""]
        for form in self._verbs & verb_forms(lemma):
            if (form, *rest) in self._phrases:
                return True
            # A passive is turned round, so "bought by" asks for "buy".
            if (form, *rest, "by") in self._phrases and form in past_forms(lemma):
                return True
        return False


def warn_of_inflected(asked: frozenset[str], tree: Tree) -> None:
    """Warn of each verb in the tree that was asked for by its form, and name its lemma."""
    verbs = {name.split()[0] for name in asked}
    for word, upos in enumerate(tree.upos):
        form = tree.forms[word].lower()
        if upos in ("VERB", "AUX") and form in verbs and tree.lemma(word) not in verbs:
            message = f"predicates are lemmas: to find {form!r}, ask for {tree.lemma(word)!r}"
            warnings.warn(message, stacklevel=1)
