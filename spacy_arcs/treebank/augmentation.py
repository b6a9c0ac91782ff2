"""Edits that make treebank sentences look like the less tidy text that users have."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from .entities import ENTITY_KEY, mark_in
from .sentence import (
    DEPREL,
    EMPTY,
    FORM,
    HEAD,
    LEMMA,
    MISC,
    UPOS,
    Row,
    Sentence,
    comment_key,
    with_misc,
)

# A title leaves these in lower case, or else has a capital on every word.
_MINOR_WORDS = ("ADP", "CCONJ", "DET", "PART")


class Variation(NamedTuple):
    """The probabilities of the edits. The first two are for a whole group of sentences."""

    lower: float
    upper: float
    headline: float  # in capitals or in title case, and often with no stop
    no_stop: float


def vary(sentences: list[Sentence], random: Random, shares: Variation) -> None:
    """Edit some of a group's sentences in place."""
    draw = random.random()
    for sentence in sentences:
        is_headline = random.random() < shares.headline
        if draw < shares.lower:
            _recase(sentence, _lower)
        elif draw < shares.lower + shares.upper:
            _recase(sentence, _upper)
        elif is_headline:
            _recase(sentence, random.choice([_upper, _title, _capitalize]))
        if random.random() < (0.5 if is_headline else shares.no_stop):
            _drop_final_stop(sentence)


def forget_lemmas(sentence: Sentence) -> None:
    for row in sentence.rows:
        row[LEMMA] = EMPTY


def _recase(sentence: Sentence, change: Callable[[Row, bool], str]) -> None:
    """Respell each word. `change` takes its row, and whether it opens its token."""
    is_clitic = False  # some files have "do" and "n't" with no range line
    for token in sentence.tokens():
        is_spelled = token.is_spelled_by_words()
        for index, word in enumerate(token.words):
            word[FORM] = change(word, index == 0 and not is_clitic)
        spelling = "".join(word[FORM] for word in token.words)
        token.row[FORM] = spelling if is_spelled else change(token.row, True)
        is_clitic = token.row[FORM].isalpha() and "SpaceAfter=No" in token.row[MISC]
    # The lemmas go by the old case, and would teach wrong edits.
    forget_lemmas(sentence)
    forget_text(sentence)


def _lower(row: Row, opens_token: bool) -> str:
    return row[FORM].lower()


def _upper(row: Row, opens_token: bool) -> str:
    return row[FORM].upper()


def _capitalize(row: Row, opens_token: bool) -> str:
    return row[FORM][0].upper() + row[FORM][1:] if opens_token else row[FORM]


def _title(row: Row, opens_token: bool) -> str:
    is_minor = row[UPOS] in _MINOR_WORDS and len(row[FORM]) < 5
    return row[FORM] if is_minor else _capitalize(row, opens_token)


def _drop_final_stop(sentence: Sentence) -> None:
    *tokens, last = sentence.tokens()
    words = sentence.words()
    is_leaf = all(word[HEAD] != str(len(words)) for word in words)
    if tokens and is_leaf and last.row[DEPREL] == "punct" and last.row[FORM] in ".!?。！？।":
        sentence.rows.remove(last.row)
        # The token before it takes over its spacing, but stays in its own entity.
        before = tokens[-1].row
        before[MISC] = with_misc(last.row[MISC], ENTITY_KEY, mark_in(before[MISC]))
        forget_text(sentence)


def forget_text(sentence: Sentence) -> None:
    sentence.comments = [line for line in sentence.comments if comment_key(line) != "text"]
