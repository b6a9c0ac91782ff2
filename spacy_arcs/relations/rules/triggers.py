"""Which words can lead to the predicates that are wanted, so that most sentences go unread."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...syntax.kinds import PERCENT_WORDS
from ...syntax.word_lists import WordLists
from .paraphrases import STAKE


class Triggers(NamedTuple):
    """These are lemmas. A verb such as "have" is so common that it counts only beside a stake."""

    words: frozenset[str]
    stake_verbs: frozenset[str]
    stakes: frozenset[str]

    def include(self, lemma: str) -> bool:
        return lemma in self.words or lemma in self.stake_verbs

    def are_among(self, lemmas: Sequence[str]) -> bool:
        if not self.words.isdisjoint(lemmas):
            return True
        return not (self.stakes.isdisjoint(lemmas) or self.stake_verbs.isdisjoint(lemmas))


@lru_cache(maxsize=2**6)
def find_triggers(predicates: frozenset[str], lists: WordLists) -> Triggers | None:
    """Return the lemmas that may set off a rule for these predicates, or None if any may.

    For "buy" they include "buyer", the "snap" of "snap up", and the "sale" of "sale to".
    """
    verbs = {opening for name in predicates for opening in _openings(name)}
    implied = {rule: verb.lower() for rule, verb in lists.implied_predicates.items()}
    if implied["apposition"] in verbs or implied["possessive"] in verbs:
        return None
    retold = [
        phrase
        for phrase, verb in [*lists.converses.items(), *lists.paraphrases.items()]
        if verb.lower() in verbs
    ]
    stake_verbs: set[str] = set()
    for phrase in retold:
        if phrase.endswith(f" {STAKE}"):
            stake_verbs.update(_openings(phrase))
        else:
            verbs.update(_openings(phrase))
    nouns = {
        noun
        for noun, verb in [*lists.event_nouns.items(), *lists.agent_nouns.items()]
        if verb.lower() in verbs
    }
    if implied["ownership"] in verbs:
        nouns |= lists.parent_nouns | lists.subsidiary_nouns | lists.stake_nouns
    stakes = lists.stake_nouns | lists.stock_nouns | PERCENT_WORDS | {STAKE}
    return Triggers(frozenset(verbs | nouns), frozenset(stake_verbs), stakes)


def _openings(name: str) -> list[str]:
    """Give "take" and "take over" for "take over", since a lemma may itself have a space."""
    words = name.split()
    return [" ".join(words[:count]) for count in range(1, len(words) + 1)]
