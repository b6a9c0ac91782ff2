"""Syntactic words, and how they are read from and written to Docs.

A whitespace Token holds no word, and most others hold one. A *fused* token, whose words do not
spell it (French "du"), holds several: it shows the arc and tags of its *top* word, the one nearest
the root, and `fused` keeps the rest.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy import attrs
from spacy.strings import get_string_id

from ..arrays import Bools, Ints, bounds_of
from ..jit import kernel
from ..treebank.sentence import EMPTY
from ..trees import NONE, ROOT, spanned
from . import fused, user_data
from .batch import DEP, LABEL_ATTRS, NO_START, START, DocBatch

# That of the one example which `nlp.initialize()` makes up when it is given none.
PLACEHOLDER_TEXT = "x y z "

ROOT_LABEL = "ROOT"
ROOT_ID = get_string_id(ROOT_LABEL)
# A head needs a label to show in a Doc. This one stands in where the label is unknown.
NO_LABEL_ID = get_string_id(EMPTY)

_SPACE_LABELS = ("dep", "SPACE", "_SP", EMPTY, "")
_SPACE_IDS = np.array([get_string_id(label) for label in _SPACE_LABELS], np.uint64)


class Words(NamedTuple):
    """The words of a `DocBatch`. Arrays have one item for each word."""

    token_of: Ints
    starts: Ints  # START, FREE or NO_START
    heads: Ints  # see `trees`
    labels: Ints  # (words, 5) uint64 string ids, by the columns in `batch`; 0 where unknown
    forms: dict[int, Sequence[str]]  # the words of each fused token

    def bare(self) -> "Words":
        """The same words and sentences, with no annotation."""
        return self._replace(
            heads=np.full_like(self.heads, NONE), labels=np.zeros_like(self.labels)
        )

    def sentence_bounds(self) -> Ints:
        return bounds_of(self.starts == START)


def read_words(batch: DocBatch, *, as_gold: bool = False) -> Words:
    """The words as the Docs now have them.

    spaCy stores a root and a missing head alike. With `as_gold` only the root label makes a root;
    otherwise any label does.
    """
    labels = batch.labels_at[batch.positions]
    token_at = np.full(batch.bounds[-1], NONE)
    token_at[batch.positions] = tokens = np.arange(len(batch))
    heads = token_at[batch.heads_at[batch.positions]]
    deps = labels[:, DEP]
    is_root = (
        (deps == ROOT_ID) | (deps == get_string_id("root")) if as_gold else deps != NO_LABEL_ID
    )
    heads = np.where(heads == tokens, np.where(is_root, ROOT, NONE), heads)
    heads[deps == 0] = NONE
    starts = _sentence_starts(batch, heads)
    records = fused.read_records(batch)
    if not records:
        return Words(tokens, starts, heads, labels, {})
    token_of, heads, labels, forms = fused.expand(batch, records, starts, heads, labels)
    return Words(token_of, spread_starts(starts, token_of), heads, labels, forms)


def write_words(batch: DocBatch, words: Words, columns: Sequence[int]) -> None:
    """Write heads, sentence starts and these `columns` of labels, of which the first is DEP.

    The labels' strings must be in the Docs' vocabulary.
    """
    heads, labels, starts = words.heads, words.labels, words.starts
    for doc in batch.docs:
        if doc.user_data:
            user_data.clear(doc, user_data.WORDS)
    if words.forms:
        tops, heads = fused.write_records(batch, words.token_of, heads, labels, words.forms)
        labels, starts = labels[tops], starts[np.diff(words.token_of, prepend=-1) > 0]
    offsets = np.where(heads >= 0, batch.positions.take(heads, mode="clip") - batch.positions, 0)
    if len(batch.spaces):
        offsets, labels, starts = _add_spaces(batch, offsets, labels, starts)
    table: Any = np.empty((len(offsets), len(columns) + 1), np.uint64)
    table[:, :-1], table[:, -1] = labels.take(columns, axis=1), offsets.view(np.uint64)
    names = [*(LABEL_ATTRS[column] for column in columns), attrs.HEAD]
    bounds = batch.bounds.tolist()
    for doc, first, stop in zip(batch.docs, bounds, bounds[1:], strict=False):
        doc.from_array(names, table[first:stop])
    # spaCy has now derived the starts from the heads, and may have them wrong.
    is_doubtful = np.zeros(len(batch.docs), bool)
    _find_doubtful(offsets, table, starts, batch.doc_at, is_doubtful)
    for index in is_doubtful.nonzero()[0].tolist():
        wanted: Any = starts[bounds[index] : bounds[index + 1]].astype(np.uint64)
        batch.docs[index].from_array([attrs.SENT_START], wanted)


@kernel
def _find_doubtful(offsets: Ints, table: Ints, starts: Ints, doc_at: Ints, docs: Bools) -> None:
    """Flag each Doc in which spaCy might not find some sentence's start.

    In one pass from left to right it carries a start up to the root. That fails if a head is
    missing, or if the way from the first word to the root ever turns left.
    """
    for position in range(len(offsets)):
        above = position
        while starts[position] == START and offsets[above] > 0:
            above += offsets[above]
        if table[position, 0] == 0 or (starts[position] == START and offsets[above] < 0):
            docs[doc_at[position]] = True


def word_types(batch: DocBatch, words: Words) -> tuple[list[str], Ints]:
    """Some forms, and which of them each word has."""
    if not words.forms:
        return batch.forms, batch.type_of
    forms, type_of = [*batch.forms], batch.type_of[words.token_of]
    for token, its_forms in words.forms.items():
        first = words.token_of.searchsorted(token)
        type_of[first : first + len(its_forms)] = range(len(forms), len(forms) + len(its_forms))
        forms += its_forms
    return forms, type_of


def word_forms(batch: DocBatch, words: Words) -> list[str]:
    forms, type_of = word_types(batch, words)
    return list(map(forms.__getitem__, type_of.tolist()))


def match_words(words: Words, others: Words) -> Ints:
    """The nearest of `others` to each word. They may differ in which tokens hold several."""
    firsts, stops = (others.token_of.searchsorted(words.token_of, s) for s in ("left", "right"))
    position = np.arange(len(words.token_of)) - words.token_of.searchsorted(words.token_of)
    return np.minimum(firsts + position, stops - 1)


def spread_starts(starts: Ints, token_of: Ints) -> Ints:
    """From a value for each token to one for each word: no sentence starts inside a token."""
    spread = starts[token_of]
    spread[1:][token_of[1:] == token_of[:-1]] = NO_START
    return spread


def _sentence_starts(batch: DocBatch, heads: Ints) -> Ints:
    """The Docs' sentence starts, mended where spaCy has derived them wrongly from the heads."""
    starts = batch.starts.copy()
    parsed, has_gaps = batch.any_in_doc(heads != NONE), batch.any_in_doc(heads == NONE)
    for index in np.unique(batch.doc_of[parsed & has_gaps]):
        tokens = slice(*batch.token_bounds[index : index + 2])
        if sources := dict(user_data.items(batch.docs[index], user_data.SOURCE)):
            keep = np.isin(batch.offsets[tokens], [*sources])
        else:  # every root but the first opens a sentence; fragments join their neighbours
            sentence_of = np.cumsum(starts[tokens] == START)
            rooted = np.unique(sentence_of[heads[tokens] == ROOT])
            keep = (starts[tokens] == START) & np.isin(sentence_of, rooted[1:])
        starts[tokens] = np.where(keep, START, NO_START)
        starts[tokens.start] = START
    starts[parsed & ~has_gaps] = START
    starts[spanned(heads)] = NO_START
    return starts


def _add_spaces(batch: DocBatch, offsets: Ints, labels: Ints, starts: Ints) -> tuple[Ints, ...]:
    """From arrays over tokens to arrays over positions."""
    for vocab in batch.vocabs:
        for label in _SPACE_LABELS:
            vocab.strings.add(label, allow_transient=False)  # type: ignore[call-arg]
    size, spaces, anchors = batch.bounds[-1], batch.spaces, batch.anchor_spaces()
    offsets_at, starts_at = np.zeros(size, np.int64), np.full(size, NO_START, np.int8)
    labels_at = np.zeros((size, len(LABEL_ATTRS)), np.uint64)
    offsets_at[batch.positions], offsets_at[spaces] = offsets, anchors - spaces
    labels_at[batch.positions], starts_at[batch.positions] = labels, starts
    # The first position of a Doc with no token is its root.
    lone = spaces[anchors == spaces]
    labels_at[lone], starts_at[lone] = _SPACE_IDS, START
    # Whitespace keeps its tags, and is given only the kinds of label that its anchor has.
    old = batch.labels_at[spaces]
    old[:, DEP] = 0
    labels_at[spaces] = np.where(old != 0, old, np.where(labels_at[anchors] != 0, _SPACE_IDS, 0))
    labels_at[lone, DEP] = ROOT_ID
    offsets_at[labels_at[:, DEP] == 0] = 0
    # A start moves back to the first whitespace that leans on its token.
    leaning = anchors > spaces
    tokens, first = np.unique(anchors[leaning], return_index=True)
    starts_at[spaces[leaning][first]], starts_at[tokens] = starts_at[tokens], NO_START
    return offsets_at, labels_at, starts_at
