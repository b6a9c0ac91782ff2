"""Ranking a pretrained model's pieces by how likely a treebank's language is to need them."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from ..unicode import normalize
from .vocabulary import Vocabulary

# How far the spelling of a piece counts against its frequency in the pretrained model's corpus.
_SPELLING_WEIGHT = 0.5
# A script that a smaller share of the words has is taken for a stray quotation.
_LEAST_SHARE = 0.002


def rank_pieces(vocabulary: Vocabulary, words: Sequence[str], used: Iterable[int]) -> list[int]:
    """List the pieces in the scripts of the words, with those to keep first.

    First come those that the words have `used`, and single characters, which can spell the rest.
    Then a piece ranks high if it is common, as a low id shows, and is spelt like the words.
    """
    texts = {id_: vocabulary.text(id_).lower() for id_ in vocabulary.pieces}
    if words:
        scripts = _scripts_of(words)
        texts = {id_: text for id_, text in texts.items() if scripts.issuperset(map(_script, text))}
    characters = [id_ for id_, text in texts.items() if len(text.strip()) <= 1]
    odds = _trigram_odds([f" {word.lower()}" for word in words], texts.values())

    def score(id_: int) -> float:
        spelling = sum(map(odds.__getitem__, _trigrams(texts[id_])))
        return _SPELLING_WEIGHT * spelling - math.log1p(id_)

    others = sorted(texts, key=score, reverse=True)
    return vocabulary.with_parts([*vocabulary.essentials(), *used, *characters, *others])


def _scripts_of(words: Sequence[str]) -> set[str]:
    """Name the scripts in use. A tokenizer may first turn full-width letters into plain ones."""
    counts = Counter(
        script for word in words for script in set(map(_script, word + normalize("NFKC", word)))
    )
    return {"", *(script for script, n in counts.items() if n >= _LEAST_SHARE * len(words))}


@cache
def _script(character: str) -> str:
    """Name a letter's script, such as LATIN or CJK. Digits, marks and symbols have none."""
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""


def _trigrams(text: str) -> list[str]:
    return [text[start : start + 3] for start in range(len(text) - 2)]


def _trigram_odds(words: Iterable[str], pieces: Iterable[str]) -> dict[str, float]:
    """Give the log of how much commoner each trigram is in the words than in the pieces."""
    in_words = Counter(trigram for word in words for trigram in _trigrams(word))
    in_pieces = Counter(trigram for piece in pieces for trigram in _trigrams(piece))
    ratio = in_words.total() / max(in_pieces.total(), 1)
    return {
        trigram: math.log((in_words[trigram] + 1) / (count * ratio + 1))
        for trigram, count in in_pieces.items()
    }
