"""Edits that make treebank sentences look like the less tidy text that users have."""

from collections.abc import Callable
from random import Random

from .sentence import DEPREL, EMPTY, FORM, HEAD, LEMMA, MISC, Sentence, comment_key


def vary(
    sentences: list[Sentence], random: Random, *, lower: float, headline: float, no_stop: float
) -> None:
    """Edit some sentences in place, with these probabilities.

    All of them may be lower-cased. Each sentence may become a headline, in capitals or
    title case, and may lose its final punctuation.
    """
    all_lower = random.random() < lower
    for sentence in sentences:
        is_headline = random.random() < headline
        if all_lower:
            _recase(sentence, str.lower)
        elif is_headline:
            _recase(sentence, random.choice([str.upper, str.upper, _capitalize]))
        if random.random() < (0.5 if is_headline else no_stop):
            _drop_final_stop(sentence)


def forget_lemmas(sentence: Sentence) -> None:
    for row in sentence.rows:
        row[LEMMA] = EMPTY


def _recase(sentence: Sentence, change: Callable[[str], str]) -> None:
    for token in sentence.tokens():
        is_spelled = token.is_spelled_by_words()
        # In title case, only the first word of a multiword token gets a capital.
        changed = token.words[:1] if change is _capitalize else token.words
        for word in changed:
            word[FORM] = change(word[FORM])
        spelling = "".join(word[FORM] for word in token.words)
        token.row[FORM] = spelling if is_spelled else change(token.row[FORM])
    # The lemmas go by the old case, and would teach wrong edits.
    forget_lemmas(sentence)
    _forget_text(sentence)


def _capitalize(form: str) -> str:
    return form[0].upper() + form[1:]


def _drop_final_stop(sentence: Sentence) -> None:
    *tokens, last = sentence.tokens()
    words = sentence.words()
    is_leaf = all(word[HEAD] != str(len(words)) for word in words)
    if tokens and is_leaf and last.row[DEPREL] == "punct" and last.row[FORM] in ".!?。！？।":
        sentence.rows.remove(last.row)
        tokens[-1].row[MISC] = last.row[MISC]
        _forget_text(sentence)


def _forget_text(sentence: Sentence) -> None:
    sentence.comments = [line for line in sentence.comments if comment_key(line) != "text"]
