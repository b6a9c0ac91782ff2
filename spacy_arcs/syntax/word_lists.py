"""What the rules know of particular words. All else rests on UD labels and features."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import PathLike, read_json

UNKNOWN_LANGUAGE = "xx"


@dataclass(frozen=True, eq=False)
class WordLists:
    """Each list holds lemmas, in lower case."""

    relative_pronouns: frozenset[str]
    subject_control_verbs: frozenset[str]
    agent_prepositions: frozenset[str]
    of_prepositions: frozenset[str]
    prevention_markers: frozenset[str]
    name_joiners: frozenset[str]
    name_endings: frozenset[str]
    conjunctions: frozenset[str]
    titles: frozenset[str]
    time_nouns: frozenset[str]
    currencies: frozenset[str]
    inert_nouns: frozenset[str]
    example_markers: frozenset[str]
    means_markers: frozenset[str]
    measure_verbs: frozenset[str]
    trade_verbs: frozenset[str]
    judging_verbs: frozenset[str]
    sales_counts: frozenset[str]
    takings: frozenset[str]
    parent_nouns: frozenset[str]
    subsidiary_nouns: frozenset[str]
    stake_nouns: frozenset[str]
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
    past_modals: frozenset[str]
    achieving_verbs: frozenset[str]
    confirming_verbs: frozenset[str]
    completing_verbs: frozenset[str]
    outcome_words: frozenset[str]
    tentative_words: frozenset[str]
    deal_verbs: frozenset[str]
    factual_nouns: frozenset[str]
    past_words: frozenset[str]
    future_words: frozenset[str]
    free_choice_words: frozenset[str]
    infinitive_markers: frozenset[str]
    factive_markers: frozenset[str]
    entailing_markers: frozenset[str]
    time_markers: frozenset[str]
    pending_markers: frozenset[str]
    opening_markers: frozenset[str]
    negating_verbs: frozenset[str]
    factive_verbs: frozenset[str]
    light_verbs: frozenset[str]
    event_nouns: Mapping[str, str]
    agent_nouns: Mapping[str, str]
    converses: Mapping[str, str]
    paraphrases: Mapping[str, str]
    implied_predicates: Mapping[str, str]
    # These are for naming arguments.
    definite_determiners: frozenset[str]
    neuter_pronouns: frozenset[str]
    plural_pronouns: frozenset[str]
    personal_pronouns: Mapping[str, str]
    gendered_titles: Mapping[str, str]
    organisation_nouns: frozenset[str]
    general_nouns: frozenset[str]
    trades: Mapping[str, str]
    person_nouns: frozenset[str]
    party_nouns: frozenset[str]
    capital_nouns: frozenset[str]
    owning_verbs: frozenset[str]
    holder_nouns: frozenset[str]
    local_nouns: frozenset[str]
    named_things: frozenset[str]
    public_bodies: frozenset[str]
    company_suffixes: frozenset[str]
    company_attributes: frozenset[str]
    contrasting_modifiers: frozenset[str]
    linking_verbs: frozenset[str]
    naming_verbs: frozenset[str]
    role_markers: frozenset[str]
    source_markers: frozenset[str]
    telling_verbs: frozenset[str]
    news_outlets: frozenset[str]
    alleging_verbs: frozenset[str]
    impersonal_verbs: frozenset[str]
    personal_verbs: frozenset[str]
    acting_verbs: frozenset[str]
    speaking_verbs: frozenset[str]
    continuing_adverbs: frozenset[str]
    holding_verbs: frozenset[str]
    quantifiers: frozenset[str]
    singular_counts: frozenset[str]
    stock_nouns: frozenset[str]
    fractions: frozenset[str]
    whole_nouns: frozenset[str]
    partial_adverbs: frozenset[str]
    stake_prepositions: frozenset[str]

    def is_nominalisation(self, lemma: str) -> bool:
        return lemma in self.event_nouns or lemma in self.agent_nouns

    def changed_by(self, changes: Mapping[str, Any]) -> "WordLists":
        """Return a copy in which the lists from `read_changes` replace those of their names."""
        if not changes:
            return self
        lists = {name: _lowered(words) for name, words in changes.items()}
        # The rules need all the implied predicates, so one that is not named stays.
        implied = {**self.implied_predicates, **lists.pop("implied_predicates", {})}
        return replace(self, **lists, implied_predicates=implied)


@cache
def word_lists_for(lang: str) -> WordLists:
    """Return the English lists for "en". Any other language gets at most its plainest negators.

    Some treebanks do not mark negation, and to miss it turns a relation into its opposite. An
    unknown language gets the negators of all, so none should be a common word of another kind.
    """
    if lang == "en":
        return _english()
    negators = json.loads(Path(__file__).with_name("negators.json").read_bytes())
    words = chain(*negators.values()) if lang == UNKNOWN_LANGUAGE else negators.get(lang, ())
    return replace(_neutral(), negators=frozenset(words))


def read_changes(changes: PathLike | Mapping[str, Any]) -> dict[str, Any]:
    """Check a user's lists, from a mapping or its JSON file, and return them as plain data."""
    source = "the word lists" if isinstance(changes, Mapping) else str(changes)
    data: Any = changes if isinstance(changes, Mapping) else read_json(changes)
    if not isinstance(data, Mapping):
        raise InputError(f"{source}: expected a JSON object of lists")
    lists = vars(_english())
    checked = {}
    for name, words in data.items():
        if name not in lists:
            raise InputError(f"{source}: there is no list {name!r}; choose from {', '.join(lists)}")
        if isinstance(lists[name], Mapping):
            if not isinstance(words, Mapping) or not _are_strings([*words, *words.values()]):
                raise InputError(f"{source}: {name} should be an object from strings to strings")
            checked[name] = _lowered(words)
        else:
            if not isinstance(words, list | tuple | set | frozenset) or not _are_strings(words):
                raise InputError(f"{source}: {name} should be a list of strings")
            checked[name] = sorted(_lowered(words))
    return checked


def _neutral() -> WordLists:
    """Return empty lists. The implied predicates stay, since they match no word."""
    english = _english()
    empty = {name: type(words)() for name, words in vars(english).items()}
    return WordLists(**{**empty, "implied_predicates": english.implied_predicates})


@cache
def _english() -> WordLists:
    data = json.loads(Path(__file__).with_name("english.json").read_bytes())
    return WordLists(**{field.name: _lowered(data[field.name]) for field in fields(WordLists)})


def _lowered(words: Any) -> Any:
    if isinstance(words, Mapping):
        return {word.lower(): value for word, value in words.items()}
    return frozenset(map(str.lower, words))


def _are_strings(words: Iterable[Any]) -> bool:
    return all(isinstance(word, str) for word in words)
