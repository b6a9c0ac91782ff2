"""A pretrained tokenizer's pieces, and the smaller tokenizer that has only some of them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .splitter import Spec, write_spec

_BYTE_PIECE = re.compile(r"<0x[0-9A-F]{2}>")
# Byte-level BPE writes each byte as a visible character: the others follow the 256th in order.
_HIDDEN_BYTES = [*range(33), *range(127, 161), 173]
_SHOWN_BYTES = {256 + place: byte for place, byte in enumerate(_HIDDEN_BYTES)}


class Vocabulary:
    """The pieces of a Unigram, WordPiece, BPE or word-level tokenizer, by their ids."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._model = model = {"type": _kind_of(spec["model"]), **spec["model"]}
        if model["type"] == "Unigram":
            self.pieces = {id_: piece for id_, (piece, _) in enumerate(model["vocab"])}
        else:
            self.pieces = {id_: piece for piece, id_ in model["vocab"].items()}
        self._id_of = {piece: id_ for id_, piece in self.pieces.items()}
        self.unknown: int | None = model.get("unk_id", self._id_of.get(model.get("unk_token")))
        self._inner_mark = model.get("continuing_subword_prefix") or ""
        self._is_in_bytes = "ByteLevel" in str([spec.get("normalizer"), spec.get("pre_tokenizer")])
        # Each of BPE's merges, as the ids of its two parts and of the piece that they make.
        self._merges = [self._read_merge(merge) for merge in model.get("merges", [])]
        self._parts_of: dict[int, list[int]] = defaultdict(list)
        for left, right, merged in self._merges:
            self._parts_of[merged] += left, right

    def _read_merge(self, merge: str | list[str]) -> tuple[int, int, int]:
        left, right = merge.split(" ") if isinstance(merge, str) else merge
        merged = left + right.removeprefix(self._inner_mark)
        return self._id_of[left], self._id_of[right], self._id_of[merged]

    def text(self, id_: int) -> str:
        """Spell a piece, with a space first if it begins a word. Parts of letters are left out."""
        piece = self.pieces[id_]
        if self._is_in_bytes:
            data = piece.translate(_SHOWN_BYTES).encode("latin-1", "ignore")
            return data.decode("utf-8", "ignore")
        if self._inner_mark:
            is_inner = piece.startswith(self._inner_mark) and piece != self._inner_mark
            return piece.removeprefix(self._inner_mark) if is_inner else f" {piece}"
        return piece.replace("▁", " ")

    def essentials(self) -> list[int]:
        """List the pieces without which some text could not be split at all."""
        return [
            id_
            for id_, piece in self.pieces.items()
            if id_ == self.unknown
            or (self._is_in_bytes and len(piece) == 1)
            or (self._model.get("byte_fallback") and _BYTE_PIECE.fullmatch(piece))
        ]

    def with_parts(self, ids: Iterable[int]) -> list[int]:
        """List each piece once, and after those from which BPE builds it."""
        listed: dict[int, None] = {}

        def add(id_: int) -> None:
            if id_ not in listed:
                for part in self._parts_of.get(id_, ()):
                    add(part)
                listed[id_] = None

        for id_ in ids:
            add(id_)
        return list(listed)

    def whole_spec(self) -> str:
        return write_spec(self._spec, self._model)

    def spec_of(self, ids: list[int]) -> str:
        """Write the tokenizer that has these pieces alone, numbered in this order."""
        model = dict(self._model)
        place_of = {id_: place for place, id_ in enumerate(ids)}
        if model["type"] == "Unigram":
            model["vocab"] = [(self.pieces[id_], round(model["vocab"][id_][1], 4)) for id_ in ids]
            model["unk_id"] = None if self.unknown is None else place_of[self.unknown]
        else:
            model["vocab"] = {self.pieces[id_]: place for id_, place in place_of.items()}
        if model["type"] == "BPE":
            model["dropout"] = None
            model["merges"] = [
                (self.pieces[left], self.pieces[right])
                for left, right, merged in self._merges
                if left in place_of and right in place_of and merged in place_of
            ]
        return write_spec(self._spec, model)


def read_vocabulary(data: bytes) -> Vocabulary:
    return Vocabulary(json.loads(data))


def _kind_of(model: dict[str, Any]) -> str:
    """Tell the kind from the fields, since older files do not name it."""
    if isinstance(model["vocab"], list):
        return "Unigram"
    if "merges" in model:
        return "BPE"
    return "WordPiece" if "continuing_subword_prefix" in model else "WordLevel"
