"""The predicates that a user has asked for, as lemmas or, in English, in any form."""

import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..doc.syntax_trees import DocWords
from ..errors import InputError
from .inflection import lemmas_of, past_forms, verb_forms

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


@lru_cache(maxsize=2**6)
def english_predicates(asked: frozenset[str]) -> frozenset[str]:
    """Return names that hold "base in", if "base in", "based in" or "is based in" was asked for."""
    names = set()
    for form, *rest in _without_auxiliaries(asked):
        for lemma in lemmas_of(form):
            names.add(" ".join([lemma, *rest]))
            # A passive is turned round, so "bought by" asks for "buy".
            if rest[-1:] == ["by"] and form in past_forms(lemma):
                names.add(" ".join([lemma, *rest[:-1]]))
    return frozenset(names)


def _without_auxiliaries(asked: frozenset[str]) -> Iterator[list[str]]:
    """Yield the words of each name, and again after dropping each auxiliary that opens it."""
    for name in asked:
        words = name.split()
        yield words
        while len(words) > 1 and words[0] in _AUXILIARIES:
            words = words[1:]
            yield words


def warn_of_inflected(asked: frozenset[str], words: DocWords) -> None:
    """Warn of each verb among the words that was asked for by its form, and name its lemma."""
    verbs = {name.split()[0] for name in asked}
    for form, lemma, upos in zip(words.forms, words.lemmas, words.upos, strict=True):
        if upos in ("VERB", "AUX") and form.lower() in verbs and lemma not in verbs:
            message = f"predicates are lemmas: to find {form.lower()!r}, ask for {lemma!r}"
            warnings.warn(message, stacklevel=1)
