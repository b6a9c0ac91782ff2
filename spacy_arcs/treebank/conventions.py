"""Fitting the sentences of one treebank to the conventions of another."""

from collections.abc import Iterable
from typing import NamedTuple

from .augmentation import forget_lemmas, forget_text
from .sentence import DEPREL, EMPTY, FORM, MISC, Sentence, Token


class Conventions(NamedTuple):
    """The relations and the multiword tokens that a treebank has."""

    relations: set[str]
    multiword_tokens: set[tuple[str, ...]]  # each one's form, followed by those of its words

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Conventions":
        conventions = cls(set(), set())
        for sentence in sentences:
            conventions.relations.update(word[DEPREL] for word in sentence.words())
            conventions.multiword_tokens.update(map(_forms, _multiword_tokens(sentence)))
        return conventions

    def impose_on(self, sentence: Sentence) -> Sentence:
        """Edit a sentence of another treebank, so that it teaches nothing that this one lacks.

        It loses its lemmas. A relation that is unknown here loses its subtype, or else is left
        unannotated, and an unknown multiword token gives way to its words.
        """
        forget_lemmas(sentence)
        for word in sentence.words():
            candidates = word[DEPREL], word[DEPREL].partition(":")[0]
            word[DEPREL] = next((name for name in candidates if name in self.relations), EMPTY)
        for token in _multiword_tokens(sentence):
            if _forms(token) not in self.multiword_tokens:
                _take_apart(token, sentence)
        return sentence


def _multiword_tokens(sentence: Sentence) -> list[Token]:
    tokens = [] if sentence.has_only_words() else sentence.tokens()
    return [token for token in tokens if len(token.words) > 1]


def _forms(token: Token) -> tuple[str, ...]:
    return token.row[FORM], *(word[FORM] for word in token.words)


def _take_apart(token: Token, sentence: Sentence) -> None:
    """Make a token of each word. Words that spell their token stay together in the text."""
    *inner, last = token.words
    for word in inner:
        word[MISC] = "SpaceAfter=No" if token.is_spelled_by_words() else EMPTY
    last[MISC] = token.row[MISC]
    sentence.rows.remove(token.row)
    forget_text(sentence)
