"""Which words can lead to the predicates that are wanted, so that most sentences go unread."""

from functools import lru_cache

from ...syntax.word_lists import WordLists


@lru_cache(maxsize=2**6)
def find_triggers(predicates: frozenset[str], lists: WordLists) -> frozenset[str] | None:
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
    for phrase in retold:
        # Nearly any sentence may have the verb of "have stake", but few have its noun.
        verbs.update(lists.stake_nouns if phrase.endswith(" stake") else _openings(phrase))
    nouns = {
        noun
        for noun, verb in [*lists.event_nouns.items(), *lists.agent_nouns.items()]
        if verb.lower() in verbs
    }
    if implied["ownership"] in verbs:
        nouns |= lists.parent_nouns | lists.subsidiary_nouns | lists.stake_nouns
    return frozenset(verbs | nouns)


def _openings(name: str) -> list[str]:
    """Give "take" and "take over" for "take over", since a lemma may itself have a space."""
    words = name.split()
    return [" ".join(words[:count]) for count in range(1, len(words) + 1)]
