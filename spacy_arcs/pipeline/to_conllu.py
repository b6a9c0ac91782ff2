"""Docs into CoNLL-U sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np
from spacy.tokens import Doc

from ..treebank.sentence import CONFIDENCE, EMPTY, FORM, ID, MISC, Row, Sentence, with_misc
from ..treebank.spacing import count_line_breaks, layout_misc
from ..trees import NONE, ROOT
from . import user_data
from .batch import DocBatch, group_docs
from .confidence import read_confidences
from .origins import Origins
from .words import Words, read_words, word_forms

if TYPE_CHECKING:
    from conllu import TokenList


def to_conllu(docs: Doc | Iterable[Doc], *, confidence: bool = False) -> str:
    """A Doc, or several, as CoNLL-U. One from `read_conllu` comes back as read, plus any edits.

    With `confidence`, each predicted arc's is written in MISC.
    """
    return "".join(sentence.to_text() for sentence in to_sentences(docs, confidence=confidence))


def to_tokenlists(docs: Doc | Iterable[Doc], *, confidence: bool = False) -> "list[TokenList]":
    """The same as `to_conllu`, as the `conllu` package's objects."""
    return [sentence.to_tokenlist() for sentence in to_sentences(docs, confidence=confidence)]


def to_sentences(
    docs: Doc | Iterable[Doc], *, as_gold: bool = False, confidence: bool = False
) -> Iterator[Sentence]:
    """Each Doc that did not come from CoNLL-U becomes a document."""
    writer = SentenceWriter(as_gold=as_gold, confidence=confidence)
    groups = group_docs([docs] if isinstance(docs, Doc) else docs)
    group = next(groups, None)
    while group:
        following = next(groups, None)
        yield from writer.convert(group, [("newdoc", "newpar")] * len(group), bool(following))
        group = following


class SentenceWriter:
    """Converts batch after batch of Docs, numbering their sentences as one file."""

    def __init__(self, *, as_gold: bool = False, confidence: bool = False) -> None:
        self.as_gold = as_gold
        self.confidence = confidence
        self.n_sentences = 0

    def convert(
        self, docs: Sequence[Doc], openings: Sequence[Sequence[str]], next_opens: bool = False
    ) -> list[Sentence]:
        """`openings` says what each Doc opens: "newdoc", "newpar", both or neither.

        `next_opens` says whether a Doc that opens either is to follow these.
        """
        batch = DocBatch(docs)
        words = read_words(batch, as_gold=self.as_gold)
        rows = _word_rows(batch, words)
        firsts = words.token_of.searchsorted(np.arange(len(batch) + 1)).tolist()
        token_rows = [rows[first:stop] for first, stop in pairwise(firsts)]
        origins = Origins(batch, words, token_rows)
        layout = None
        sentences = []
        bounds = np.append(words.token_of, len(batch))[words.sentence_bounds()].tolist()
        for first, stop in pairwise(bounds):
            self.n_sentences += 1
            sentence = origins.restore(first, stop)
            if sentence is None:
                layout = layout or _Layout(batch, token_rows, origins.joined, openings, next_opens)
                sentence = layout.sentence(first, stop)
                sentence.comments[:0] = origins.comments(first) or [
                    *(f"# {key}" for key in layout.opening(first)),
                    f"# sent_id = {self.n_sentences}",
                ]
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
        token_rows: list[list[Row]],
        joined: set[int],
        openings: Sequence[Sequence[str]],
        next_opens: bool,
    ) -> None:
        self.token_rows = token_rows
        self.joined = set(joined)  # tokens that continue a multiword token
        forms, positions = batch.forms_at(), batch.positions.tolist()
        spaces = [" " if flag else "" for flag in batch.has_space_at.tolist()]
        self.texts = [forms[position] for position in positions]
        self.gaps = [spaces[position] for position in positions]  # after each token
        self.leading: dict[int, str] = defaultdict(str)  # before a Doc's first token
        for position, token in zip(
            batch.spaces, batch.positions.searchsorted(batch.spaces), strict=True
        ):
            first, stop = batch.token_bounds[batch.doc_at[position] :][:2]
            if token > first:
                self.gaps[token - 1] += forms[position] + spaces[position]
            elif token < stop:
                self.leading[token] += forms[position] + spaces[position]
        self.openings: dict[int, Sequence[str]] = {}
        opens_after = [*map(bool, openings[1:]), next_opens]
        for index, (first, stop) in enumerate(pairwise(batch.token_bounds.tolist())):
            if first < stop:
                self.openings[first] = openings[index]
                # CoNLL-U allows no SpaceAfter=No before a new paragraph.
                self.gaps[stop - 1] = self.gaps[stop - 1] or " " * opens_after[index]
            for offset, _ in user_data.items(batch.docs[index], user_data.JOINED):
                if token := batch.token_at_offset(index, offset):
                    self.joined.add(token)

    def opening(self, token: int) -> Sequence[str]:
        if token in self.openings:
            return self.openings[token]
        return ["newpar"] * (count_line_breaks(self.gaps[token - 1]) >= 2)

    def sentence(self, first: int, stop: int) -> Sentence:
        """A sentence of these tokens, with its range lines, spacing and `# text`."""
        rows, text, token = [], [], first
        while token < stop:
            words, spelling, last = self.token_rows[token], self.texts[token], token
            while last + 1 in self.joined and last + 1 < stop:
                if len((spelling + self.gaps[last] + self.texts[last + 1]).split()) > 1:
                    break  # merging Tokens has put a space in it
                last += 1
                words, spelling = words + self.token_rows[last], spelling + self.texts[last]
            surface, gap = words[0], self.gaps[last]
            if len(words) > 1:
                surface = [f"{words[0][ID]}-{words[-1][ID]}", _column(spelling), *[EMPTY] * 8]
                rows.append(surface)
            original = spelling if spelling != surface[FORM] else ""
            if surface[MISC] == EMPTY and (gap != " " or original or token in self.leading):
                surface[MISC] = layout_misc(self.leading.get(token, ""), gap, original)
            rows += words
            text.append(surface[FORM] + " " if gap else surface[FORM])
            token = last + 1
        return Sentence([f"# text = {''.join(text).rstrip()}"], rows)


def _word_rows(batch: DocBatch, words: Words) -> list[Row]:
    """A row for each word, with all that the Docs' attributes say of it."""
    bounds = words.sentence_bounds()
    before = (bounds[:-1] - 1).repeat(np.diff(bounds))
    ids = (np.arange(len(before)) - before).tolist()
    heads = np.where(words.heads >= 0, words.heads - before, np.where(words.heads == ROOT, 0, NONE))

    @cache
    def name(key: int) -> str:
        return _column(batch.string(key))

    return [
        [
            str(number),
            _column(form),
            name(lemma),
            name(upos),
            name(xpos),
            _in_ud_order(name(feats)),
            EMPTY if head == NONE else str(head),
            "root" if head == 0 else name(deprel),
            EMPTY,
            EMPTY,
        ]
        for number, form, head, (deprel, upos, xpos, feats, lemma) in zip(
            ids, word_forms(batch, words), heads.tolist(), words.labels.tolist(), strict=True
        )
    ]


def _column(value: str) -> str:
    """A value as CoNLL-U requires it: in NFC, and with single spaces for any whitespace inside."""
    if value.isascii() and value.isalnum():
        return value
    return normalize("NFC", " ".join(value.split())) or EMPTY


@lru_cache(maxsize=2**14)
def _in_ud_order(feats: str) -> str:
    """spaCy sorts "NumType" before "Number"; UD ignores case."""
    return "|".join(sorted(feats.split("|"), key=str.lower))
