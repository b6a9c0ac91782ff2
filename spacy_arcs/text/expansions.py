"""Rules that turn a fused token into its words.

A rule is a string of tab-separated fields: a pattern for the lower-cased token, then the words.
Where the token and one of its words share a long stem, `_STEM` stands for that in both, so that
"dámelo" teaches nothing of "dáselo" but "comprándolo" does teach "mirándolo".
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from .characters import lower, lower_word, plain_spelling
from .edits import LONGEST_COMPARED
from .private import is_private

NO_EXPANSION = "_"

_STEM = "\n"  # which no form can hold
_SHORTEST_STEM = 3


def find_rule(token: str, words: Sequence[str]) -> str:
    """Make the rule that turns `token` into `words`.

    With * for the stem, "Comprándolo" and ["comprando", "lo"] give the fields "*ándolo", "*ando"
    and "lo".
    """
    return _find_rule(*(lower_word(plain_spelling(form)) for form in (token, *words)))


def is_learnable(token: str, words: Sequence[str]) -> bool:
    """Say whether a model may keep the token's rule, which could spell out any of these."""
    return not any(map(is_private, (token, *words)))


def rule_parts(rule: str) -> list[str]:
    """List a name for each word that the rule makes."""
    return rule.split("\t")[1:]


def apply_rule(rule: str, token: str) -> list[str] | None:
    """Return the token's words, in the token's case, or None if the rule does not fit it."""
    token = plain_spelling(token)
    pattern, *words = rule.split("\t")
    prefix, has_stem, suffix = pattern.partition(_STEM)
    middle = slice(len(prefix), len(token) - len(suffix))
    stem = token[middle]
    # A format-1 rule has "σ" for a final "Σ".
    fits = any(x == prefix + x[middle] + suffix for x in (lower_word(token), lower(token)))
    if not (words and fits) or bool(stem) != bool(has_stem):
        return None
    words = [word.replace(_STEM, stem) for word in words]
    if len(token) > 1 and token.isupper():
        return [word.upper() for word in words]
    if token[0].isupper():
        words[0] = words[0][0].upper() + words[0][1:]
    return words


@lru_cache(maxsize=2**16)
def _find_rule(token: str, *words: str) -> str:
    if max(map(len, (token, *words))) > LONGEST_COMPARED:
        return "\t".join([token, *words])
    matches = [
        SequenceMatcher(a=token, b=word, autojunk=False).find_longest_match() for word in words
    ]
    index = max(range(len(words)), key=lambda i: matches[i].size)
    in_token, in_word, size = matches[index]
    parts = list(words)
    if size >= _SHORTEST_STEM:
        token = token[:in_token] + _STEM + token[in_token + size :]
        parts[index] = parts[index][:in_word] + _STEM + parts[index][in_word + size :]
    return "\t".join([token, *parts])
