"""Docs into CoNLL-U sentences."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc, Span

from ..arrays import Bools, Ints
from ..doc import user_data
from ..doc.batch import START, DocBatch, group_docs
from ..doc.confidence import read_confidences
from ..doc.spans import as_docs
from ..doc.words import Words, read_words, word_types
from ..host import collecting_rarely
from ..treebank.columns import columns_for, format_sentences, header
from ..treebank.sentence import (
    COLUMN_NAMES,
    CONFIDENCE,
    DEPREL,
    EMPTY,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Row,
    Sentence,
    with_misc,
)
from ..treebank.spacing import count_line_breaks, layout_misc
from ..trees import ROOT
from ..unicode import normalize
from .graphs import derive_graph
from .origins import Origins
from .sentence_ids import set_numbers_apart

if TYPE_CHECKING:
    from conllu import TokenList

_GAPS = np.array(["", " "], object)

Docs = Doc | Span | Iterable[Doc | Span]
# A new sent_id, from the sentence's number, its Doc's place in the batch, and its number in that.
Naming = Callable[[int, int, int], str]

_misc = lru_cache(maxsize=1024)(layout_misc)


def to_conllu(docs: Docs, *, confidence: bool = False) -> str:
    """Write Docs, or the sentences that Spans touch, as CoNLL-U.

    A Doc from `read_conllu` comes back as it was read, plus any edits. With `confidence`, each
    predicted arc's is written in MISC.
    """
    with collecting_rarely():
        sentences = to_sentences(docs, confidence=confidence)
        columns = columns_for(sentences)
        return "".join([header(columns), *format_sentences(sentences, columns)])


def to_tokenlists(docs: Docs, *, confidence: bool = False) -> "list[TokenList]":
    """Return what `to_conllu` does, as the `conllu` package's objects."""
    import conllu

    return list(conllu.parse(to_conllu(docs, confidence=confidence)))


def to_sentences(docs: Docs, *, as_gold: bool = False, confidence: bool = False) -> list[Sentence]:
    """Each Doc that did not come from CoNLL-U becomes a document."""
    writer = SentenceWriter(as_gold=as_gold, confidence=confidence)
    groups = group_docs(as_docs(docs))
    group, sentences, numbered = next(groups, None), [], []
    while group:
        following = next(groups, None)
        sentences += writer.convert(group, [("newdoc", "newpar")] * len(group), bool(following))
        numbered += writer.numbered
        group = following
    set_numbers_apart(numbered, sentences)
    return sentences


class SentenceWriter:
    """Converts batch after batch of Docs, numbering their sentences as one file."""

    def __init__(
        self, *, as_gold: bool = False, confidence: bool = False, naming: Naming | None = None
    ) -> None:
        self.naming: Naming = naming or (lambda number, doc, number_in_doc: str(number))
        self.doc_of: list[int] = []  # for each sentence of the latest batch
        self.numbered: list[Sentence] = []  # those of the latest batch that got a new sent_id
        self.as_gold = as_gold
        self.confidence = confidence
        self.n_sentences = 0

    def convert(
        self, docs: Sequence[Doc], openings: Sequence[Sequence[str]], next_opens: bool = False
    ) -> list[Sentence]:
        """`openings` says what each Doc opens: "newdoc" with any id, "newpar", both or neither.

        `next_opens` says whether a Doc that opens either is to follow these.
        """
        batch = DocBatch(docs)
        words = read_words(batch, as_gold=self.as_gold)
        rows = _word_rows(batch, words)
        token_rows = []
        if any(any(user_data.items(doc, user_data.SOURCE)) for doc in docs):
            firsts = words.token_of.searchsorted(np.arange(len(batch) + 1)).tolist()
            token_rows = [rows[first:stop] for first, stop in pairwise(firsts)]
        origins = Origins(batch, words, token_rows)
        layout = None
        sentences, self.numbered = [], []
        bounds = np.append(words.token_of, len(batch))[words.sentence_bounds()].tolist()
        owners = batch.doc_of[bounds[:-1]]
        numbers = (np.arange(len(owners)) + 1 - owners.searchsorted(owners)).tolist()
        self.doc_of = owners.tolist()
        for (first, stop), doc, number in zip(pairwise(bounds), self.doc_of, numbers, strict=True):
            self.n_sentences += 1
            sentence = origins.restore(first, stop)
            if sentence is None:
                layout = layout or _Layout(batch, words, rows, origins.joined, openings, next_opens)
                sentence = layout.sentence(first, stop)
                comments = origins.comments(first)
                if not comments:
                    comments = [f"# {key}" for key in layout.opening(first)]
                    comments.append(f"# sent_id = {self.naming(self.n_sentences, doc, number)}")
                    self.numbered.append(sentence)
                sentence.comments[:0] = comments
                if origins.had_graph(first, stop):
                    derive_graph(sentence, docs[doc].lang_)
            sentences.append(sentence)
        if self.confidence:
            written = (row for sentence in sentences for row in sentence.words())
            for row, value in zip(written, read_confidences(batch, words), strict=True):
                if value is not None:
                    row[MISC] = with_misc(row[MISC], CONFIDENCE, f"{value:.3f}")
        return sentences


class _Layout:
    """How a batch's tokens lie in its text: their spacing, and their multiword tokens."""

    def __init__(
        self,
        batch: DocBatch,
        words: Words,
        rows: list[Row],
        joined: set[int],
        openings: Sequence[Sequence[str]],
        next_opens: bool,
    ) -> None:
        self.rows = rows
        firsts = words.token_of.searchsorted(np.arange(len(batch) + 1))
        self.firsts = firsts.tolist()
        self.texts: list[str] = np.array(batch.forms, object)[batch.type_of].tolist()
        # The whitespace after each token, and before a Doc's first.
        self.gaps: list[str] = _GAPS[batch.has_space_at[batch.positions].view(np.int8)].tolist()
        self.leading: dict[int, str] = defaultdict(str)
        self.openings: dict[int, Sequence[str]] = {}
        self._read_whitespace(batch, openings, next_opens)
        # The row that shows each token in the text, which for a multiword token is at its last.
        self.surfaces: list[Row | None] = list(map(rows.__getitem__, self.firsts[:-1]))
        self.ranges: list[tuple[int, Row]] = []  # each with the word that it comes before
        self._join(joined | _joined_tokens(batch), words, words.starts[firsts[:-1]] == START)
        self.pieces = []
        for token, (row, text, gap) in enumerate(
            zip(self.surfaces, self.texts, self.gaps, strict=True)
        ):
            if row is None:
                self.pieces.append("")
                continue
            form = row[FORM]
            if (gap != " " or form != text or token in self.leading) and row[MISC] == EMPTY:
                row[MISC] = _misc(self.leading.get(token, ""), gap, text if text != form else "")
            self.pieces.append(form + " " if gap else form)

    def opening(self, token: int) -> Sequence[str]:
        if token in self.openings:
            return self.openings[token]
        gap = self.gaps[token - 1]
        return ["newpar"] * (gap != " " and count_line_breaks(gap) >= 2)

    def sentence(self, first: int, stop: int) -> Sentence:
        """A sentence of these tokens, with its range lines, spacing and `# text`."""
        start, end = self.firsts[first], self.firsts[stop]
        rows = self.rows[start:end]
        inside = self.ranges[bisect_left(self.ranges, (start,)) : bisect_left(self.ranges, (end,))]
        for word, row in reversed(inside):
            rows.insert(word - start, row)
        return Sentence([f"# text = {''.join(self.pieces[first:stop]).rstrip()}"], rows)

    def _read_whitespace(
        self, batch: DocBatch, openings: Sequence[Sequence[str]], next_opens: bool
    ) -> None:
        bounds, following = batch.token_bounds.tolist(), batch.positions.searchsorted(batch.spaces)
        for doc, token, text in zip(
            batch.doc_at[batch.spaces].tolist(),
            following.tolist(),
            batch.space_texts(),
            strict=True,
        ):
            if token > bounds[doc]:
                self.gaps[token - 1] += text
            elif token < bounds[doc + 1]:
                self.leading[token] += text
        opens_after = [*map(bool, openings[1:]), next_opens]
        for index, (first, stop) in enumerate(pairwise(bounds)):
            if first < stop:
                self.openings[first] = openings[index]
                # CoNLL-U allows no SpaceAfter=No before a new paragraph.
                self.gaps[stop - 1] = self.gaps[stop - 1] or " " * opens_after[index]

    def _join(self, joined: set[int], words: Words, opens_sentence: Bools) -> None:
        """Make the range lines. `joined` are the tokens that continue a multiword token."""
        last = -1
        for token in sorted({*words.fused_forms, *(token - 1 for token in joined)}):
            if token <= last:
                continue
            spelling, last = self.texts[token], token
            while last + 1 in joined and not opens_sentence[last + 1]:
                if len((spelling + self.gaps[last] + self.texts[last + 1]).split()) > 1:
                    break  # merging Tokens has put a space in it
                last += 1
                spelling += self.texts[last]
            first, final = self.firsts[token], self.firsts[last + 1] - 1
            if first < final:
                span = f"{self.rows[first][ID]}-{self.rows[final][ID]}"
                self.ranges.append((first, [span, _column(spelling), *[EMPTY] * 8]))
                self.surfaces[token : last + 1] = [*[None] * (last - token), self.ranges[-1][1]]
                self.texts[last] = spelling
                if token < last and token in self.leading:
                    self.leading[last] = self.leading.pop(token)


def _joined_tokens(batch: DocBatch) -> set[int]:
    found = (
        batch.token_at_offset(index, offset)
        for index, doc in enumerate(batch.docs)
        for offset, _ in user_data.items(doc, user_data.JOINED)
    )
    return set(filter(None, found))


def _word_rows(batch: DocBatch, words: Words) -> list[Row]:
    """A row for each word, with all that the Docs' attributes say of it."""
    table = np.full((len(words.heads), len(COLUMN_NAMES)), EMPTY, object)

    def fill(column: int, values: Iterable[str], index_of: Ints) -> None:
        table[:, column] = np.array(list(values), object)[index_of]

    bounds = words.sentence_bounds()
    before = (bounds[:-1] - 1).repeat(np.diff(bounds))
    numbers = [*map(str, range(np.diff(bounds).max(initial=0) + 1)), EMPTY]
    fill(ID, numbers, np.arange(len(before)) - before)
    fill(HEAD, numbers, np.where(words.heads >= 0, words.heads - before, words.heads - ROOT))
    forms, type_of = word_types(batch, words)
    fill(FORM, map(_column, forms), type_of)
    for column, labels in zip(
        (DEPREL, UPOS, XPOS, FEATS, LEMMA), words.labels.values(), strict=True
    ):
        names, index_of = batch.strings(labels)
        values = map(_column, names)
        fill(column, map(_in_ud_order, values) if column == FEATS else values, index_of)
    table[words.heads == ROOT, DEPREL] = "root"
    return table.tolist()


def _column(value: str) -> str:
    """A value as CoNLL-U requires it: in NFC, and with single spaces for any whitespace inside."""
    if value.isascii() and value.isalnum():
        return value
    return normalize("NFC", " ".join(value.split())) or EMPTY


@lru_cache(maxsize=2**14)
def _in_ud_order(feats: str) -> str:
    """spaCy sorts "NumType" before "Number"; UD ignores case."""
    return "|".join(sorted(feats.split("|"), key=str.lower))
