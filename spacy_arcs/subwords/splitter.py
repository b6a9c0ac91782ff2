"""Splitting single words into a pretrained model's pieces."""

import json
from functools import lru_cache
from typing import Any

from ..unicode import normalize

Spec = dict[str, Any]  # the contents of a tokenizer.json

# Of a longer word, only the two ends are read. WordPiece gives up on over 100 characters.
_LONGEST_WORD = 64
_REMEMBERED_WORDS = 100_000


class Splitter:
    """This splits words one at a time, for which the library starts no threads."""

    def __init__(self, spec: str) -> None:
        from tokenizers import Tokenizer

        try:
            tokenizer: Any = Tokenizer.from_str(spec)
            # From version 1.0 on, only a compiled tokenizer can encode.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        except Exception as error:  # the library has no class of its own for its errors
            raise ValueError(str(error)) from error
        # A word is to be split as it would be after a space, which some tokenizers add themselves.
        self._space = "" if '"Prepend"' in spec.partition('"model"')[0] else " "
        self._remembered = lru_cache(_REMEMBERED_WORDS)(self._split)

    def __call__(self, word: str) -> list[int]:
        """Return the ids of the pieces. The list must not be changed."""
        if len(word) > _LONGEST_WORD:
            word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
        return self._remembered(word)

    def _split(self, word: str) -> list[int]:
        """Choose the case that takes the fewest pieces, since the model knows that one best."""
        word = normalize("NFC", word)
        pieces = self._encode(word)
        if len(pieces) > 1 and word != word.lower():
            others = [word.lower(), word.title()] if word.isupper() else [word.lower()]
            return min(pieces, *map(self._encode, others), key=len)
        return pieces

    def _encode(self, word: str) -> list[int]:
        try:
            return self._tokenizer.encode(self._space + word, add_special_tokens=False).ids
        except Exception:  # a tokenizer with no piece for unknown characters refuses them
            return []


def write_spec(spec: Spec, model: dict[str, Any]) -> str:
    """Write a tokenizer with another model, and with no special tokens, padding or truncation."""
    steps = {name: step for name, step in spec.items() if name.endswith("normalizer")}
    bare = {"version": spec.get("version", "1.0"), "added_tokens": [], **steps}
    bare |= {"pre_tokenizer": spec.get("pre_tokenizer"), "model": model}
    return json.dumps(bare, ensure_ascii=False, separators=(",", ":"))
