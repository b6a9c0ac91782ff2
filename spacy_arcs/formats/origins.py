"""Putting back what a Doc cannot hold of the CoNLL-U that it was read from.

That is the comments, MISC, DEPS, empty nodes, range lines, and the exact spelling of each value
that has not been edited since. Say that this sentence was read, and "well" then got another head:

    # sent_id = 7
    1-2  It's  _     _     _ _  _  _       _         _
    1    It    it    PRON  _ _  3  nsubj   3:nsubj   _
    2    's    be    AUX   _ _  3  cop     3:cop     Gloss=is
    3    done  done  ADJ   _ _  0  root    0:root    _
    4    well  well  ADV   _ _  3  advmod  3:advmod  _

Each of its four units is still a Token, so each Token's row gets its FORM and MISC back. The four
are also still one sentence, so that gets its comment and its range line back. Its tree has
changed, so DEPS is derived anew. Had "done well" been merged into one Token, the first two would
get their rows back just the same, but the sentence would be laid out afresh, as raw text is.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..arrays import Bools, Ints, bounds_from_sizes, ranges
from ..doc import user_data
from ..doc.batch import DocBatch
from ..doc.words import Words
from ..treebank.entities import ENTITY_KEY, ENTITY_MARK, has_marks
from ..treebank.sentence import (
    COLUMN_NAMES,
    CONFIDENCE,
    COPIED_COMMENT,
    DEPREL,
    DEPS,
    EMPTY,
    FORM,
    HEAD,
    ID,
    MISC,
    RANK_COMMENT,
    REVIEW_COMMENT,
    Plus,
    Row,
    Sentence,
    comment_key,
    with_misc,
)
from ..treebank.spacing import without_spaces
from ..treebank.table import Table, map_distinct
from ..trees import NONE
from .cells import Cells
from .graphs import derive_graph, fill_graph
from .labels import COLUMN_OF, label_ids


class Sources(NamedTuple):
    """The sentences that a batch's Docs were read from. The arrays have an item for each."""

    table: Table
    first_tokens: Ints  # in the batch
    is_hidden: Bools  # whether its annotation was kept off its Doc

    @classmethod
    def stored_in(cls, batch: DocBatch) -> "Sources | None":
        """Read those that the Docs keep, wherever a token still begins where they did."""
        sentences, first_tokens, is_hidden = [], [], []
        for index, doc in enumerate(batch.docs):
            has_entities = doc.has_annotation("ENT_IOB")
            for offset, (text, its_is_hidden) in user_data.items(doc, user_data.SOURCE):
                if (token := batch.token_at_offset(index, offset)) is not None:
                    sentence = _stored_sentence(doc, offset, text)
                    # Marks that its Doc was given still stand, for as long as the two agree.
                    sentence.has_entities = has_entities and not its_is_hidden
                    sentences.append(sentence)
                    first_tokens.append(token)
                    is_hidden.append(its_is_hidden)
        if not sentences:
            return None
        return cls(Table(sentences), np.array(first_tokens), np.array(is_hidden))


class _Changes(NamedTuple):
    """What has become of each source's tree."""

    is_same: list[bool]
    is_only_filled: list[bool]  # it had some heads, and all that it had still stands


class Origins:
    """Knows the source of each token that is still as it was read."""

    def __init__(self, batch: DocBatch, words: Words, sources: Sources, cells: np.ndarray) -> None:
        """Merge what the sources have into `cells`, the (words, columns) that the Docs give."""
        table, units = sources.table, sources.table.units
        self._sentences = table.sentences
        self._language = batch.docs[0].lang_
        kept_units, tokens = _match_units(batch, words, sources)
        owners = units.bounds.searchsorted(kept_units, "right") - 1
        self._source_of = np.full(len(batch), NONE)  # for each token
        self._source_of[tokens] = owners

        opens_source = kept_units == units.bounds[owners]
        self._opening = set(tokens[opens_source].tolist())
        continuing = tokens[~opens_source & ~units.ends_token[kept_units - 1]]
        # These tokens continue a multiword token.
        self.joined = set(continuing[self._source_of[continuing - 1] != NONE].tolist())

        sizes = np.diff(units.word_bounds)[kept_units]
        old = table.cells[ranges(units.word_bounds[kept_units], sizes)]
        kept_words = ranges(words.token_bounds[tokens], sizes)
        source_of_word = owners.repeat(sizes)
        unpredicted = _unpredicted_labels(batch, words, sources)
        _restore_spellings(cells, kept_words, old, words, unpredicted, source_of_word)

        self.whole = self._whole_sources(words, np.diff(units.bounds))
        is_whole = np.isin(source_of_word, self.whole)
        keeps_heads = is_whole & unpredicted["deprel"][source_of_word]
        cells[kept_words[keeps_heads], HEAD] = old[keeps_heads, HEAD]
        cells[kept_words[is_whole], DEPS] = old[is_whole, DEPS]
        self._changes = self._compare_trees(old, cells, kept_words, source_of_word)
        self._has_graph = self._any_word(old[:, DEPS] != EMPTY, source_of_word).tolist()
        self._copied = self._copied_columns(old, unpredicted, source_of_word)
        self._copies_marks = _with_copied_marks(sources, unpredicted)
        for index in self._copies_marks:
            self._copied.setdefault(index, []).append(ENTITY_KEY)
        self._is_hidden = sources.is_hidden.tolist()
        self._has_confidences = any(CONFIDENCE in misc for misc in set(old[:, MISC].tolist()))

    def restore(self, index: int, words: list[Row]) -> Sentence:
        """Return a source that is still whole, with these rows for its words."""
        source = self._sentences[index]
        rows = words
        if len(source.rows) > len(words):
            new_rows = iter(words)
            rows = [next(new_rows) if row[ID].isdigit() else row.copy() for row in source.rows]
        sentence = replace(source, comments=source.comments.copy(), rows=rows)
        if not self._changes.is_same[index]:
            self._update_for_new_tree(sentence, index)
        if self._is_hidden[index]:
            sentence.comments = [x for x in sentence.comments if not x.startswith(COPIED_COMMENT)]
            if index in self._copied:
                sentence.comments.append(COPIED_COMMENT + " ".join(self._copied[index]))
        return sentence

    def comments(self, token: int) -> list[str]:
        """List those of a source that began at `token`, less its text."""
        if token not in self._opening:
            return []
        comments = self._sentences[self._source_of[token]].comments
        return [line for line in comments if comment_key(line) != "text"]

    def had_graph(self, first: int, stop: int) -> bool:
        """Say whether any of these tokens is from a sentence that was read with DEPS."""
        return any(self._has_graph[x] for x in self._source_of[first:stop].tolist() if x != NONE)

    def copies_marks(self, first: int, stop: int) -> bool:
        """Say whether any of these tokens is from a parsed sentence that was read with `NER=`."""
        return not self._copies_marks.isdisjoint(self._source_of[first:stop].tolist())

    def _update_for_new_tree(self, sentence: Sentence, index: int) -> None:
        """Drop or renew all that spoke of the old tree."""
        for stale in RANK_COMMENT, REVIEW_COMMENT:
            sentence.comments = [line for line in sentence.comments if not stale.match(line)]
        if self._has_confidences:
            for row in sentence.words():
                row[MISC] = with_misc(row[MISC], CONFIDENCE, None)
        if self._changes.is_only_filled[index]:
            if self._has_graph[index]:
                fill_graph(sentence, self._language)
        elif self._has_graph[index]:
            derive_graph(sentence, self._language)
        elif not sentence.has_only_words():
            sentence.rows = [row for row in sentence.rows if "." not in row[ID]]

    def _whole_sources(self, words: Words, n_units: Ints) -> Ints:
        """Find for each of the Docs' sentences the source that has just its tokens, or NONE."""
        firsts = words.token_of[words.sentence_bounds()[:-1]]
        n_tokens = np.diff(firsts, append=len(self._source_of))
        candidates = self._source_of[firsts]
        is_alike = np.logical_and.reduceat(self._source_of == candidates.repeat(n_tokens), firsts)
        is_whole = (
            (candidates != NONE) & is_alike & (n_units.take(candidates, mode="clip") == n_tokens)
        )
        return np.where(is_whole, candidates, NONE)

    def _compare_trees(
        self, old: np.ndarray, cells: np.ndarray, kept_words: Ints, source_of_word: Ints
    ) -> _Changes:
        old_arcs, new_arcs = old[:, HEAD : DEPREL + 1], cells[kept_words, HEAD : DEPREL + 1]
        differs, was_given = old_arcs != new_arcs, old_arcs != EMPTY
        has_changed = self._any_word(differs.any(axis=1), source_of_word)
        is_overruled = self._any_word((differs & was_given).any(axis=1), source_of_word)
        had_heads = self._any_word(was_given[:, 0], source_of_word)
        return _Changes((~has_changed).tolist(), (had_heads & ~is_overruled).tolist())

    def _copied_columns(
        self, old: np.ndarray, unpredicted: dict[str, Bools], source_of_word: Ints
    ) -> dict[int, list[str]]:
        """Name the tags that a parsed source keeps for want of a prediction: they earn no score."""
        copied: dict[int, list[str]] = {}
        for name, column in sorted(COLUMN_OF.items(), key=lambda item: item[1]):
            is_copied = unpredicted[name] & ~unpredicted["deprel"]
            if is_copied.any():
                is_copied &= self._any_word(old[:, column] != EMPTY, source_of_word)
            for index in np.flatnonzero(is_copied).tolist():
                copied.setdefault(index, []).append(COLUMN_NAMES[column])
        return copied

    def _any_word(self, flags: Bools, source_of_word: Ints) -> Bools:
        """Say for each source whether any of its words has the flag."""
        return np.bincount(source_of_word[flags], minlength=len(self._sentences)) > 0


def _stored_sentence(doc: Doc, offset: int, text: str) -> Sentence:
    sentence = Sentence.from_text(text)
    if user_data.has(doc, user_data.OTHER_COLUMNS, offset):
        sentence.plus = Plus(*user_data.get(doc, user_data.OTHER_COLUMNS, offset))
    return sentence


def _match_units(batch: DocBatch, words: Words, sources: Sources) -> tuple[Ints, Ints]:
    """Find the units that are still tokens, with the same text and number of words.

    Returns those units and their tokens.
    """
    units = sources.table.units
    forms = np.array(batch.forms, object)[batch.type_of]
    if (
        np.array_equal(sources.first_tokens, units.bounds[:-1])
        and np.array_equal(words.token_bounds, units.word_bounds)
        and np.array_equal(forms, units.texts)
    ):
        return np.arange(len(batch)), np.arange(len(batch))
    # Tokens have been merged or split, so place both sides by their characters.
    token_places, unit_places = _places(forms.tolist()), _places(units.texts.tolist())
    n_units = np.diff(units.bounds)
    distances = token_places[sources.first_tokens] - unit_places[units.bounds[:-1]]
    wanted = unit_places[:-1] + distances.repeat(n_units)
    tokens = np.minimum(token_places.searchsorted(wanted), len(batch) - 1)
    is_kept = (
        (token_places[tokens] == wanted)
        & (batch.doc_of[tokens] == batch.doc_of[sources.first_tokens].repeat(n_units))
        & (forms[tokens] == units.texts)
        & (np.diff(words.token_bounds)[tokens] == np.diff(units.word_bounds))
    )
    return np.flatnonzero(is_kept), tokens[is_kept]


def _places(texts: Sequence[str]) -> Ints:
    """Return where each text begins if all are joined, with whitespace left out."""
    return bounds_from_sizes(map_distinct(lambda x: len(without_spaces(x)), texts, np.int64))


def _unpredicted_labels(batch: DocBatch, words: Words, sources: Sources) -> dict[str, Bools]:
    """Say for each source which labels were hidden from its Doc, and are still missing there."""
    doc_of_word, doc_of_source = batch.doc_of[words.token_of], batch.doc_of[sources.first_tokens]
    unpredicted = {}
    for name in COLUMN_OF:
        counts = np.bincount(doc_of_word[words.labels[name] != 0], minlength=len(batch.docs))
        unpredicted[name] = sources.is_hidden & (counts[doc_of_source] == 0)
    return unpredicted


def _with_copied_marks(sources: Sources, unpredicted: dict[str, Bools]) -> set[int]:
    """Find the parsed sources whose MISC has entities, which were hidden from their Docs."""
    table = sources.table
    cells = {*table.cells[:, MISC].tolist(), *(row[MISC] for row in table.tokens)}
    if not any(ENTITY_MARK in misc for misc in cells):
        return set()
    parsed = np.flatnonzero(sources.is_hidden & ~unpredicted["deprel"]).tolist()
    return {index for index in parsed if has_marks(table.sentences[index])}


def _restore_spellings(
    cells: np.ndarray,
    kept_words: Ints,
    old: np.ndarray,
    words: Words,
    unpredicted: dict[str, Bools],
    source_of_word: Ints,
) -> None:
    """Put back FORM and MISC, and each label that is unpredicted or that the Doc has as read."""
    cells[kept_words, FORM] = old[:, FORM]
    cells[kept_words, MISC] = old[:, MISC]
    columns = np.array(list(COLUMN_OF.values()))
    differing = np.flatnonzero((cells[np.ix_(kept_words, columns)] != old[:, columns]).any(axis=1))
    its_words, its_sources = kept_words[differing], source_of_word[differing]
    for name, ids in label_ids(Cells.from_array(old[differing]), get_string_id).items():
        as_read = (ids == words.labels[name][its_words]) | unpredicted[name][its_sources]
        cells[its_words[as_read], COLUMN_OF[name]] = old[differing[as_read], COLUMN_OF[name]]
