"""Quicker getters of lexical attributes, with the same values as spaCy's.

spaCy calls some twenty getters for each new word. Most of them only wrap a method of `str`, or walk
through characters that one such method can rule out.
"""

import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial
from operator import itemgetter
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

from spacy import attrs
from spacy.lang import lex_attrs
from spacy.lang.en import lex_attrs as english

Getter = Callable[[str], Any]

_LONG_WORD = 100  # from this length on, spaCy gives every word the same shape
_ASCII_SHAPES = bytes.maketrans(
    (ascii_uppercase + ascii_lowercase + digits).encode(), b"X" * 26 + b"x" * 26 + b"d" * 10
)
_LONG_RUN = re.compile(rb"(.)\1{4,}", re.S)
_ENGLISH_NUMBERS = frozenset(english._num_words + english._ordinal_words)


def quicken_lexemes(vocab: Any) -> None:
    """Replace spaCy's own getters in one vocabulary. Any others stay as they are."""
    # A new dictionary, since other vocabularies may have been given the same one.
    getters = vocab.lex_attr_getters or {}
    vocab.lex_attr_getters = {name: _quicker(getter) for name, getter in getters.items()}


def skip_lexical_attributes(vocab: Any) -> None:
    """Leave new lexemes with no attributes but their language, where nobody will read those."""
    getters = vocab.lex_attr_getters
    vocab.lex_attr_getters = {name: getters[name] for name in getters.keys() & {attrs.LANG}}


def _quicker(getter: Any) -> Getter:
    if isinstance(getter, partial):
        return _quicker_partial(getter)
    return next((ours for spacys, ours in _REPLACEMENTS if getter is spacys), getter)


def _quicker_partial(getter: partial[Any]) -> Getter:
    """Keep the stop words and the tables themselves, which users change in place."""
    if getter.func is lex_attrs.is_stop and "stops" in getter.keywords:
        return partial(_is_stop, getter.keywords["stops"])
    if getter.func is lex_attrs.get_lang and "lang" in getter.keywords:
        return partial(_language, getter.keywords["lang"])
    return getter


def _is_stop(stop_words: Collection[str], text: str) -> bool:
    return text.lower() in stop_words


def _language(name: str, text: str) -> str:
    return name


def _is_punct(text: str) -> bool:
    return not text.isalnum() and lex_attrs.is_punct(text)


def _is_currency(text: str) -> bool:
    return not text.isalnum() and lex_attrs.is_currency(text)


def _like_email(text: str) -> bool:
    return "@" in text and lex_attrs.like_email(text)


def _like_url(text: str) -> bool:
    return not text.isalnum() and lex_attrs.like_url(text)


def _like_num(text: str) -> bool:
    return not text.isalpha() and lex_attrs.like_num(text)


def _like_english_num(text: str) -> bool:
    return text.lower() in _ENGLISH_NUMBERS if text.isalpha() else english.like_num(text)


def _shape(text: str) -> str:
    if text.isascii() and len(text) < _LONG_WORD:
        return _shorten_runs(text.encode().translate(_ASCII_SHAPES))
    return lex_attrs.word_shape(text)


@lru_cache(maxsize=4096)
def _shorten_runs(full_shape: bytes) -> str:
    return _LONG_RUN.sub(rb"\1\1\1\1", full_shape).decode()


def _among_marks(getter: Getter) -> Getter:
    """Turn a getter that looks through a tuple of marks into a set's own test."""
    return frozenset(filter(getter, _MARKS)).__contains__


# All that spaCy may take for a bracket or a quotation mark.
_MARKS = [*"()[]{}<>\"'`«»‘’‚‛“”„‟‹›❮❯", "''", "``"]
_REPLACEMENTS: list[tuple[Getter, Getter]] = [
    (lex_attrs.lower, str.lower),
    (lex_attrs.prefix, itemgetter(0)),
    (lex_attrs.suffix, itemgetter(slice(-3, None))),
    (lex_attrs.word_shape, _shape),
    (lex_attrs.is_alpha, str.isalpha),
    (lex_attrs.is_ascii, str.isascii),
    (lex_attrs.is_digit, str.isdigit),
    (lex_attrs.is_lower, str.islower),
    (lex_attrs.is_space, str.isspace),
    (lex_attrs.is_title, str.istitle),
    (lex_attrs.is_upper, str.isupper),
    (lex_attrs.is_punct, _is_punct),
    (lex_attrs.is_currency, _is_currency),
    (lex_attrs.is_bracket, _among_marks(lex_attrs.is_bracket)),
    (lex_attrs.is_quote, _among_marks(lex_attrs.is_quote)),
    (lex_attrs.is_left_punct, _among_marks(lex_attrs.is_left_punct)),
    (lex_attrs.is_right_punct, _among_marks(lex_attrs.is_right_punct)),
    (lex_attrs.like_email, _like_email),
    (lex_attrs.like_url, _like_url),
    (lex_attrs.like_num, _like_num),
    (english.like_num, _like_english_num),
]
