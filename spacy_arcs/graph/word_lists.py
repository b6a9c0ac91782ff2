"""What the rules know of particular words. All else rests on UD labels and features."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import PathLike, read_json


@dataclass(frozen=True)
class WordLists:
    """Lower-cased lemmas. docs/relations.md says what each list does."""

    relative_pronouns: frozenset[str]
    subject_control_verbs: frozenset[str]
    agent_prepositions: frozenset[str]
    of_prepositions: frozenset[str]
    prevention_markers: frozenset[str]
    name_joiners: frozenset[str]
    negators: frozenset[str]
    negator_hosts: frozenset[str]
    negating_markers: frozenset[str]
    disjunctions: frozenset[str]
    hedging_adjectives: frozenset[str]
    blaming_verbs: frozenset[str]
    adverbial_nouns: frozenset[str]
    negator_cancellers: frozenset[str]
    contrast_conjunctions: frozenset[str]
    modals: frozenset[str]
    conditionals: frozenset[str]
    hearsay: frozenset[str]
    reporting_verbs: frozenset[str]
    entailing_verbs: frozenset[str]
    negating_verbs: frozenset[str]
    factive_verbs: frozenset[str]
    light_verbs: frozenset[str]
    event_nouns: Mapping[str, str]
    agent_nouns: Mapping[str, str]
    implied_predicates: Mapping[str, str]

    def is_nominalisation(self, lemma: str) -> bool:
        return lemma in self.event_nouns or lemma in self.agent_nouns


def load_word_lists(
    changes: PathLike | Mapping[str, Any] | None = None, base: WordLists | None = None
) -> WordLists:
    """`base` or the English lists, with those replaced that `changes`, or its JSON file, names."""
    base = base or _english()
    if changes is None:
        return base
    source = "the word lists" if isinstance(changes, Mapping) else str(changes)
    data: Any = changes if isinstance(changes, Mapping) else read_json(changes)
    if not isinstance(data, Mapping):
        raise InputError(f"{source}: expected a JSON object of lists")
    lists = dict(vars(base))
    for name, words in data.items():
        if name not in lists:
            raise InputError(f"{source}: there is no list {name!r}; choose from {', '.join(lists)}")
        is_mapping = isinstance(lists[name], Mapping)
        if not _has_shape(words, is_mapping):
            shape = "an object from strings to strings" if is_mapping else "a list of strings"
            raise InputError(f"{source}: {name} should be {shape}")
        lists[name] = _lowered(words)
    lists["implied_predicates"] = {**base.implied_predicates, **lists["implied_predicates"]}
    return WordLists(**lists)


def word_lists_to_data(lists: WordLists) -> dict[str, Any]:
    return {k: dict(v) if isinstance(v, Mapping) else sorted(v) for k, v in vars(lists).items()}


@cache
def _english() -> WordLists:
    data = json.loads(Path(__file__).with_name("english.json").read_bytes())
    return WordLists(**{field.name: _lowered(data[field.name]) for field in fields(WordLists)})


def _lowered(words: Any) -> Any:
    if isinstance(words, Mapping):
        return {word.lower(): value for word, value in words.items()}
    return frozenset(map(str.lower, words))


def _has_shape(words: Any, is_mapping: bool) -> bool:
    if not isinstance(words, Mapping if is_mapping else list | tuple | set | frozenset):
        return False
    strings = [*words, *words.values()] if isinstance(words, Mapping) else words
    return all(isinstance(word, str) for word in strings)
