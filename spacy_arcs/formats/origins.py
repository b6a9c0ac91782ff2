"""Putting back what a Doc cannot hold of the CoNLL-U that it was read from.

That is the comments, MISC, DEPS, empty nodes, range lines, and the exact spelling of each value
that has not been edited since.
"""

from itertools import compress
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..arrays import Bools, Ints, ranges
from ..doc import user_data
from ..doc.batch import DocBatch
from ..doc.words import Words
from ..treebank.sentence import (
    COLUMN_NAMES,
    CONFIDENCE,
    COPIED_COMMENT,
    DEPREL,
    EMPTY,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    RANK_COMMENT,
    UPOS,
    XPOS,
    Plus,
    Row,
    Sentence,
    comment_key,
    with_misc,
)
from ..treebank.spacing import without_spaces
from ..treebank.table import Table, map_distinct
from ..treebank.units import Units
from .from_conllu import doc_labels
from .graphs import derive_graph, fill_graph

# The column that each of a word's labels goes to, in the order of `Words.labels`.
_COLUMNS = (DEPREL, UPOS, XPOS, FEATS, LEMMA)


class _Source(NamedTuple):
    sentence: Sentence
    doc: int
    token: int  # the one that it begins at
    is_hidden: bool  # the Doc was not given its annotation


class Origins:
    """Finds the source of each token that is still as it was read, and merges it into its rows."""

    def __init__(self, batch: DocBatch, words: Words, token_rows: list[list[Row]]) -> None:
        self._token_rows = token_rows
        self._docs = batch.docs
        self._sources = _read_sources(batch)
        self._source_of = [-1] * len(batch)  # for each token, an index into `_sources`
        self._opening: set[int] = set()  # tokens that are the first unit of their source
        self.joined: set[int] = set()  # tokens that continue a multiword token
        if self._sources:
            self._merge(batch, words)

    def restore(self, first: int, stop: int) -> Sentence | None:
        """The source sentence with its edits, if it still consists of just these tokens."""
        index = self._source_of[first]
        if index < 0 or self._n_units[index] != stop - first:
            return None
        if set(self._source_of[first:stop]) != {index}:
            return None
        source = self._sources[index].sentence
        new_rows = [row for rows in self._token_rows[first:stop] for row in rows]
        pairs = list(zip(source.words(), new_rows, strict=True))
        same_tree = self._unset[index][0] or all(
            old[HEAD] == new[HEAD] and old[DEPREL] == new[DEPREL] for old, new in pairs
        )
        # The enhanced graph would contradict a new tree, but not one whose gaps have been filled.
        keeps_graph = same_tree or (
            any(old[HEAD] != EMPTY for old, _ in pairs)
            and all(old[i] in (EMPTY, new[i]) for old, new in pairs for i in (HEAD, DEPREL))
        )
        for old, new in pairs:
            old[LEMMA:HEAD] = new[LEMMA:HEAD]
            if not same_tree:
                old[HEAD], old[DEPREL] = new[HEAD], new[DEPREL]
                if CONFIDENCE in old[MISC]:
                    old[MISC] = with_misc(old[MISC], CONFIDENCE, None)
        if not same_tree:
            source.comments = [line for line in source.comments if not RANK_COMMENT.match(line)]
        language = self._docs[self._sources[index].doc].lang_
        if not keeps_graph and source.has_graph():
            derive_graph(source, language)
        elif not keeps_graph:
            source.rows = [row for row in source.rows if "." not in row[ID]]
        elif not same_tree and source.has_graph():
            fill_graph(source, language)
        if self._sources[index].is_hidden:
            _note_copied_columns(source, self._unset[index])
        return source

    def had_graph(self, first: int, stop: int) -> bool:
        """Say whether these tokens are from a sentence that was read with DEPS."""
        indices = set(self._source_of[first:stop]) - {-1}
        return any(self._sources[index].sentence.has_graph() for index in indices)

    def comments(self, token: int) -> list[str]:
        """Those of a source sentence that began at `token`, less its text."""
        if token not in self._opening:
            return []
        comments = self._sources[self._source_of[token]].sentence.comments
        return [line for line in comments if comment_key(line) != "text"]

    def _merge(self, batch: DocBatch, words: Words) -> None:
        table = Table([source.sentence for source in self._sources])
        units = Units(table)
        word_bounds = words.token_of.searchsorted(np.arange(len(batch) + 1))
        found, tokens = _match_units(batch, np.diff(word_bounds), units, self._sources)
        owners = units.bounds.searchsorted(found, "right") - 1
        is_first = found == units.bounds[owners]
        source_of = np.full(len(batch), -1)
        source_of[tokens] = owners
        self._source_of = source_of.tolist()
        self._n_units: list[int] = np.diff(units.bounds).tolist()
        self._opening = set(tokens[is_first & (source_of[tokens] == owners)].tolist())
        continuing = tokens[~is_first & ~units.ends_token[found - 1]]
        self.joined = set(continuing[source_of[continuing - 1] >= 0].tolist())

        # A column that was hidden from a Doc, which has since got none of its own, stays as read.
        unset = _unset_columns(batch, words)[[source.doc for source in self._sources]]
        unset[[not source.is_hidden for source in self._sources]] = False
        self._unset: list[list[bool]] = unset.tolist()

        sizes = units.sizes[found]
        old = [table.words[word] for word in ranges(units.word_bounds[found], sizes).tolist()]
        new = [row for token in tokens.tolist() for row in self._token_rows[token]]
        labels = np.column_stack(list(words.labels.values()))[ranges(word_bounds[tokens], sizes)]
        as_read = (doc_labels(old, get_string_id) == labels) | unset[owners.repeat(sizes)]
        for column, flags in zip(_COLUMNS, as_read.T.tolist(), strict=True):
            for old_row, new_row in compress(zip(old, new, strict=True), flags):
                new_row[column] = old_row[column]
        for old_row, new_row in zip(old, new, strict=True):
            new_row[FORM], new_row[MISC] = old_row[FORM], old_row[MISC]


def _read_sources(batch: DocBatch) -> list[_Source]:
    """The sentences that the Docs were read from, if a token still begins where they did."""
    return [
        _Source(_source_sentence(doc, offset, text), index, token, hidden)
        for index, doc in enumerate(batch.docs)
        for offset, (text, hidden) in user_data.items(doc, user_data.SOURCE)
        if (token := batch.token_at_offset(index, offset)) is not None
    ]


def _source_sentence(doc: Doc, offset: int, text: str) -> Sentence:
    sentence = Sentence.from_text(text)
    if user_data.has(doc, user_data.OTHER_COLUMNS, offset):
        sentence.plus = Plus(*user_data.get(doc, user_data.OTHER_COLUMNS, offset))
    return sentence


def _note_copied_columns(sentence: Sentence, unset: list[bool]) -> None:
    """Name the tags that were kept for want of a prediction, so that they earn no score."""
    copied = [
        COLUMN_NAMES[column]
        for column in sorted(compress(_COLUMNS, unset))
        if any(row[column] != EMPTY for row in sentence.rows)
    ]
    sentence.comments = [line for line in sentence.comments if not line.startswith(COPIED_COMMENT)]
    if copied and not unset[0]:
        sentence.comments.append(COPIED_COMMENT + " ".join(copied))


def _match_units(
    batch: DocBatch, sizes: Ints, units: Units, sources: list[_Source]
) -> tuple[Ints, Ints]:
    """The units that are still tokens, with the same text and number of words, and those tokens.

    Both sides are placed by their characters, with whitespace left out.
    """

    def places(texts: np.ndarray) -> Ints:
        lengths = map_distinct(lambda text: len(without_spaces(text)), texts.tolist(), np.int64)
        return np.append(0, lengths.cumsum())

    forms = np.array(batch.forms, object)[batch.type_of]
    token_places, unit_places = places(forms), places(units.texts)
    firsts, docs = np.array([(source.token, source.doc) for source in sources]).T
    counts = np.diff(units.bounds)
    shifts = token_places[firsts] - unit_places[units.bounds[:-1]]
    wanted = unit_places[:-1] + shifts.repeat(counts)
    tokens = np.minimum(token_places.searchsorted(wanted), len(batch) - 1)
    in_place = (token_places[tokens] == wanted) & (batch.doc_of[tokens] == docs.repeat(counts))
    found = np.flatnonzero(
        in_place & (forms[tokens] == units.texts) & (sizes[tokens] == units.sizes)
    )
    return found, tokens[found]


def _unset_columns(batch: DocBatch, words: Words) -> Bools:
    """(Docs, 5): whether no word of the Doc has a label of that kind."""
    unset = np.ones((len(batch.docs), len(_COLUMNS)), bool)
    labelled, columns = np.column_stack(list(words.labels.values())).nonzero()
    unset[batch.doc_of[words.token_of[labelled]], columns] = False
    return unset
