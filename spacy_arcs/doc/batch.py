"""A batch of Docs as flat arrays, with whitespace set aside."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from spacy import attrs
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..arrays import Bools, Ints
from ..text.hashing import distinct
from ..treebank.spacing import count_line_breaks
from .user_data import treebank_number

# spaCy's values for SENT_START.
START, FREE, NO_START = 1, 0, -1

# The value of `DocBatch.spacing` that follows the eight that three bits can have.
UNKNOWN_SPACING = 8
_BEFORE_FIRST_TOKEN = np.array([1, 1])

# The kinds of label that a word has, and the attribute of a Token that shows each.
LABEL_ATTRS = {
    "deprel": attrs.DEP,
    "upos": attrs.POS,
    "xpos": attrs.TAG,
    "feats": attrs.MORPH,
    "lemma": attrs.LEMMA,
}
TAG_NAMES = ("upos", "xpos", "feats", "lemma")

# An array of uint64 string ids for each name in `LABEL_ATTRS`. An unknown label has the id 0.
Labels = dict[str, Ints]

_ATTRS = [attrs.ORTH, attrs.SPACY, attrs.SENT_START, attrs.HEAD, attrs.IDX]
_ATTRS += [attrs.ENT_IOB, attrs.ENT_TYPE, *LABEL_ATTRS.values()]
_ORTH, _SPACY, _SENT_START, _HEAD, _IDX = range(5)
_FIRST_LABEL, _FIRST_TAG = _ATTRS.index(attrs.DEP), _ATTRS.index(attrs.POS)


class DocBatch:
    """Arrays run over all the Docs end to end, on one of two axes.

    *Positions* count every spaCy Token. *Tokens* count those that are not whitespace, which are
    all that the network sees: `positions[token]` joins the two. A name that ends in `_at` is an
    array over positions, and one that ends in `_of` is an array over tokens.
    """

    def __init__(self, docs: Sequence[Doc], *, ignore_starts: bool = False) -> None:
        self.docs = docs
        self.ignore_starts = ignore_starts
        self.bounds: Ints = np.array([0, *accumulate(map(len, docs))])  # of the Docs' positions
        self._values: Ints = np.concatenate([doc.to_array(_ATTRS) for doc in docs])
        self.doc_at: Ints = np.arange(len(docs)).repeat(self.bounds[1:] - self.bounds[:-1])
        self.vocabs: list[Vocab] = list({id(doc.vocab): doc.vocab for doc in docs}.values())
        # Each distinct text of a Token is a *type*, and `forms` lists those.
        self.forms, self._type_at = self.strings(self._values[:, _ORTH])
        is_space = np.fromiter(map(str.isspace, self.forms), bool, len(self.forms))[self._type_at]
        self.spaces: Ints = is_space.nonzero()[0]
        self.positions: Ints = (~is_space).nonzero()[0]
        self.type_of: Ints = self._type_at[self.positions]
        self.token_bounds: Ints = self.positions.searchsorted(self.bounds)  # of the Docs' tokens
        self.doc_of: Ints = self.doc_at[self.positions]
        # Where each token begins in its Doc's text.
        self.offsets: Ints = self._values[:, _IDX][self.positions].view(np.int64)

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def has_tags(self) -> bool:
        """Whether any Token has a tag or a lemma."""
        return bool(np.count_nonzero(self._values[:, _FIRST_TAG:]))

    @cached_property
    def treebank_of(self) -> Ints:
        """The number of each token's treebank, which is 0 except in training on several."""
        return np.array(list(map(treebank_number, self.docs)))[self.doc_of]

    @property
    def labels_at(self) -> Labels:
        """The labels at each position."""
        return {name: self._values[:, i] for i, name in enumerate(LABEL_ATTRS, _FIRST_LABEL)}

    @property
    def distances_at(self) -> Ints:
        """How far to the right each position's head is."""
        return self._values[:, _HEAD].view(np.int64)

    @property
    def has_space_at(self) -> Bools:
        return self._values[:, _SPACY] != 0

    @property
    def orths(self) -> Ints:
        return self._values[:, _ORTH][self.positions]

    def column(self, attribute: int) -> Ints:
        """Return the value of one of spaCy's attributes at each position."""
        return self._values[:, _ATTRS.index(attribute)]

    def form(self, token: int) -> str:
        return self.forms[self.type_of[token]]

    def forms_at(self) -> list[str]:
        return [self.forms[index] for index in self._type_at.tolist()]

    def space_texts(self) -> list[str]:
        """Return the text at each whitespace position, with any space that follows it."""
        types = self._type_at[self.spaces].tolist()
        has_spaces = self.has_space_at[self.spaces].tolist()
        return [
            self.forms[index] + " " if has_space else self.forms[index]
            for index, has_space in zip(types, has_spaces, strict=True)
        ]

    def token_at_offset(self, doc: int, offset: int) -> int | None:
        """Find the token that begins at this character of the Doc with index `doc`."""
        first, stop = self.token_bounds[doc : doc + 2]
        token = int(first + self.offsets[first:stop].searchsorted(offset))
        return token if token < stop and self.offsets[token] == offset else None

    def strings(self, keys: Ints) -> tuple[list[str], Ints]:
        """Return the different strings that have these ids, and which of them each id has."""
        sample, index_of = distinct(np.ascontiguousarray(keys))
        find: Any = self.vocabs[0].strings.__getitem__ if len(self.vocabs) == 1 else self.string
        return list(map(find, keys[sample].tolist())), index_of

    def string(self, key: int) -> str:
        """Return the string with this id, from whichever of the Docs' vocabularies has it."""
        stores: list[Any] = [vocab.strings for vocab in self.vocabs]
        return next(store[key] for store in stores if key in store)

    def any_in_doc(self, flags: Bools) -> Bools:
        """Tell for each token whether any token of its Doc has the flag."""
        return np.bincount(self.doc_of[flags], minlength=len(self.docs))[self.doc_of] > 0

    @cached_property
    def starts(self) -> Ints:
        """What is known before parsing of whether each token starts a sentence.

        A start that is preset on whitespace passes to the next token. A blank line makes a start
        where nothing is preset.
        """
        starts = self._presets[self.positions]
        if len(self.spaces):
            following, has_next = self._following
            starts[(self.line_breaks > 1) & (starts == FREE)] = START
            starts[following[has_next & (self._presets[self.spaces] == START)]] = START
        starts[self._first_tokens] = START
        return starts

    @cached_property
    def line_breaks(self) -> Ints:
        """The number of line breaks before each token. The start of a Doc counts as two."""
        following, has_next = self._following
        types, type_of = np.unique(self._type_at[self.spaces[has_next]], return_inverse=True)
        by_type = np.array([count_line_breaks(self.forms[index]) for index in types], np.int64)
        counts = np.bincount(following[has_next], by_type[type_of], len(self)).astype(np.int64)
        counts[self._first_tokens] = 2
        return counts

    @cached_property
    def is_spaced(self) -> Bools:
        """Whether whitespace follows each token. The end of a Doc counts as whitespace."""
        is_spaced_at = self.has_space_at
        is_spaced_at[self.bounds[1:] - 1] = True
        if len(self.spaces):
            is_spaced_at[self.spaces - 1] = True
        return is_spaced_at[self.positions]

    @cached_property
    def spacing(self) -> Ints:
        """For each token, three bits: whether whitespace follows it, and the two tokens before it.

        It is `UNKNOWN_SPACING` in a Doc that was made from words alone.
        """
        padded = np.concatenate((_BEFORE_FIRST_TOKEN, self.is_spaced))
        spacing = padded[:-2] + 2 * padded[1:-1] + 4 * padded[2:]
        is_unknown = [doc.has_unknown_spaces for doc in self.docs]
        if any(is_unknown):
            spacing[np.array(is_unknown)[self.doc_of]] = UNKNOWN_SPACING
        return spacing

    def anchor_spaces(self) -> Ints:
        """Find the position that each whitespace position hangs from.

        That is the token before it, unless it opens its Doc or follows a preset start that the
        next token does not repeat. In a Doc of nothing else it is the first position.
        """
        following, has_next = self._following
        doc_start = self.bounds[self.doc_at[self.spaces]]
        padded = np.concatenate([self.positions, [-1]])
        after, before = padded[following], padded[following - 1]
        preset_starts = np.where(self._presets == START, np.arange(len(self._presets)), -1)
        latest_start = np.maximum.accumulate(preset_starts)[after]
        opens_sentence = (before < latest_start) & (latest_start <= self.spaces)
        forward = has_next & ((before < doc_start) | opens_sentence)
        return np.where(forward, after, np.maximum(before, doc_start))

    @property
    def _first_tokens(self) -> Ints:
        """The first token of each Doc that has any."""
        return self.token_bounds[self.token_bounds < len(self)]

    @cached_property
    def _presets(self) -> Ints:
        """The sentence starts that the Docs came with, at each position."""
        if self.ignore_starts:
            return np.full(len(self._values), FREE, np.int8)
        return self._values[:, _SENT_START].astype(np.int8)

    @cached_property
    def _following(self) -> tuple[Ints, Bools]:
        """The next token after each whitespace position, and whether it is in the same Doc."""
        following = self.positions.searchsorted(self.spaces)
        return following, following < self.token_bounds[self.doc_at[self.spaces] + 1]


def group_docs(
    docs: Iterable[Doc], *, max_docs: int = 1000, enough_tokens: int = 24_000
) -> Iterator[list[Doc]]:
    """Gather Docs into lists big enough to share most word types, reading no Doc ahead."""
    group, size = [], 0
    for doc in docs:
        group.append(doc)
        size += len(doc)
        if size >= enough_tokens or len(group) >= max_docs:
            yield group
            group, size = [], 0
    if group:
        yield group
