"""Text as arrays, with the differences that should not matter taken out.

Case is kept apart from the letter; quotes are straight, and all whitespace is alike. Saved models
depend on every detail here: a change needs a new model format.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import kernel
from ..unicode import normalize

# The kinds of character. In those from HAN to UNSPACED, a run of letters need not be a word.
(
    SPACE,
    LINE_BREAK,
    MARK,  # belongs to the character before it
    UPPER,
    LOWER,
    CASELESS,
    DIGIT,
    HAN,
    HIRAGANA,
    KATAKANA,
    HANGUL,
    UNSPACED,
    PUNCTUATION,
    SYMBOL,
    EMOJI,
) = range(1, 16)

_STRAIGHT_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_CASES = {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER}
_SCRIPTS = {
    "CJK": HAN,
    "IDEOGRAPHIC": HAN,
    "HIRAGANA": HIRAGANA,
    "KATAKANA": KATAKANA,
    "KATAKANA-HIRAGANA": KATAKANA,
    "HANGUL": HANGUL,
    **dict.fromkeys(["THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"], UNSPACED),
}
_MARK_NAMES = (
    "EMOJI MODIFIER",
    "HANGUL JUNGSEONG",
    "HANGUL JONGSEONG",
    "SOFT HYPHEN",
    "TAG ",
    "CANCEL TAG",
    "WORD JOINER",
    "ZERO WIDTH JOINER",
    "ZERO WIDTH NON-JOINER",
)

# The kind and the key of each code point, filled in as they are met. No kind is 0.
_KIND_OF = np.zeros(0x110000, np.uint32)
_KEY_OF = np.zeros(0x110000, np.uint32)


class Characters(NamedTuple):
    kinds: Ints
    # uint32, the same for both cases of a letter. Keys add up: that of "é" is the sum of those of
    # "e" and the combining accent.
    keys: Ints


def read_characters(text: str) -> Characters:
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    kinds, keys = np.empty(len(codes), np.uint32), np.empty(len(codes), np.uint32)
    while not _look_up(_KIND_OF, _KEY_OF, codes, kinds, keys):
        for code in np.unique(codes[kinds == 0]).tolist():
            _KEY_OF[code] = _key(chr(code))
            _KIND_OF[code] = _kind(chr(code))  # last, since it marks the code as met
    return Characters(kinds, keys)


@kernel
def _look_up(kind_of: Ints, key_of: Ints, codes: Ints, kinds: Ints, keys: Ints) -> bool:
    """Fill in `kinds` and `keys`, and say whether every code had been met before."""
    has_all = True
    for i in range(len(codes)):
        kinds[i] = kind_of[codes[i]]
        keys[i] = key_of[codes[i]]
        has_all &= kinds[i] != 0
    return has_all


def plain_spelling(form: str) -> str:
    """Respell a word with composed accents, straight quotes and single spaces."""
    for curly, straight in _STRAIGHT_QUOTES.items():
        form = form.replace(curly, straight)
    return normalize("NFC", " ".join(form.split()))


def lower(text: str) -> str:
    """Lower the case letter by letter, so that offsets hold."""
    return text.replace("Σ", "σ").replace("İ", "i").lower()


def lower_word(word: str) -> str:
    """Lower the case as a word is spelt, with "ς" for a final "Σ". Offsets hold here too."""
    return word.replace("İ", "i").lower()


def _key(character: str) -> int:
    if character.isspace():
        character = " "
    parts = normalize("NFKD", _STRAIGHT_QUOTES.get(character, character)).casefold()
    # Squaring scatters the code points, so that different sums seldom meet.
    return sum((ord(part) * 0x9E3779B97F4A7C15 % 2**64) ** 2 >> 48 for part in parts) % 2**32


def _kind(character: str) -> int:
    if character.isspace():
        return LINE_BREAK if character.splitlines() == [""] else SPACE
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category[0] == "M" or name.startswith(_MARK_NAMES):
        return MARK
    if category[0] == "L":
        cased = _CASES.get(category, CASELESS)
        return _SCRIPTS.get(name.partition(" ")[0], cased)
    if category == "Nd":
        return DIGIT
    # By block, so that emoji newer than Python's Unicode tables count too.
    if 0x1F000 <= ord(character) <= 0x1FAFF or 0x2600 <= ord(character) <= 0x27BF:
        return EMOJI
    return PUNCTUATION if category[0] == "P" else SYMBOL
