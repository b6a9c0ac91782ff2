"""Docs into CoNLL-U sentences."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc

from ..treebank.sentence import EMPTY, FORM, ID, MISC, Row, Sentence
from ..treebank.spacing import count_line_breaks, spacing_misc
from ..trees import NONE, ROOT
from .batch import DocBatch, group_docs
from .origins import Origins
from .words import Words, read_words

if TYPE_CHECKING:
    from conllu import TokenList


def to_conllu(docs: Doc | Iterable[Doc]) -> str:
    """A Doc, or several, as CoNLL-U. One from `read_conllu` comes back as read, plus any edits."""
    return "".join(sentence.to_text() for sentence in to_sentences(docs))


def to_tokenlists(docs: Doc | Iterable[Doc]) -> "list[TokenList]":
    """The same as `to_conllu`, as the `conllu` package's objects."""
    return [sentence.to_tokenlist() for sentence in to_sentences(docs)]


def to_sentences(docs: Doc | Iterable[Doc], *, as_gold: bool = False) -> Iterator[Sentence]:
    writer = SentenceWriter(as_gold=as_gold)
    for group in group_docs([docs] if isinstance(docs, Doc) else docs):
        yield from writer.convert(group, [("newdoc", "newpar")] * len(group))


class SentenceWriter:
    """Converts batch after batch of Docs, numbering their sentences as one file."""

    def __init__(self, *, as_gold: bool = False) -> None:
        self.as_gold = as_gold
        self.n_sentences = 0

    def convert(self, docs: Sequence[Doc], openings: Sequence[Sequence[str]]) -> list[Sentence]:
        """`openings` says what each Doc opens: "newdoc", "newpar", both or neither."""
        batch = DocBatch(docs)
        words = read_words(batch, as_gold=self.as_gold)
        rows, gaps = _word_rows(batch, words), _gaps(batch)
        firsts = words.token_of.searchsorted(np.arange(len(batch) + 1)).tolist()
        token_rows = [rows[first:stop] for first, stop in pairwise(firsts)]
        origins = Origins(batch, words, token_rows)
        forms = [_one_line(form) for form in batch.forms]
        texts = [forms[index] for index in batch.type_of.tolist()]
        sentences = []
        bounds = np.append(words.token_of, len(batch))[words.sentence_bounds()].tolist()
        for first, stop in pairwise(bounds):
            self.n_sentences += 1
            sentence = origins.restore(first, stop)
            if sentence is None:
                doc = batch.doc_of[first]
                opens_doc = first == batch.token_bounds[doc]
                before = (
                    batch.docs[doc][: batch.positions[first] - batch.bounds[doc]].text
                    if opens_doc
                    else ""
                )
                sentence = _lay_out(first, stop, texts, token_rows, gaps, before, origins)
                if opens_doc:
                    opening = openings[doc]
                else:
                    opening = ["newpar"] * (count_line_breaks(gaps[first - 1]) >= 2)
                sentence.comments[:0] = origins.comments(first) or [
                    *(f"# {key}" for key in opening),
                    f"# sent_id = {self.n_sentences}",
                ]
            sentences.append(sentence)
        return sentences


def _word_rows(batch: DocBatch, words: Words) -> list[Row]:
    """A row for each word, with all that the Docs' attributes say of it."""
    bounds = words.sentence_bounds()
    before = (bounds[:-1] - 1).repeat(np.diff(bounds))
    ids = (np.arange(len(before)) - before).tolist()
    heads = np.where(
        words.heads == ROOT, 0, np.where(words.heads == NONE, NONE, words.heads - before)
    )

    @cache
    def name(key: int) -> str:
        return _one_line(batch.string(key)) if key else EMPTY

    type_forms = [_one_line(form) for form in batch.forms]
    forms = [type_forms[index] for index in batch.type_of[words.token_of].tolist()]
    for token, its_forms in words.forms.items():
        first = words.token_of.searchsorted(token)
        forms[first : first + len(its_forms)] = its_forms
    return [
        [
            str(number),
            form,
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
            ids, forms, heads.tolist(), words.labels.tolist(), strict=True
        )
    ]


def _gaps(batch: DocBatch) -> list[str]:
    """The whitespace after each token."""
    gaps = [" " if flag else "" for flag in batch.has_space_at.tolist()]
    token_gaps = [gaps[position] for position in batch.positions.tolist()]
    for position, token in zip(
        batch.spaces, batch.positions.searchsorted(batch.spaces) - 1, strict=True
    ):
        if token >= batch.token_bounds[batch.doc_at[position]]:
            token_gaps[token] += batch.form_at(position) + gaps[position]
    return token_gaps


def _lay_out(
    first: int,
    stop: int,
    texts: list[str],
    token_rows: list[list[Row]],
    gaps: list[str],
    before: str,
    origins: Origins,
) -> Sentence:
    """A sentence of these tokens, with its range lines, spacing and `# text`."""
    rows, text, token = [], [], first
    while token < stop:
        last = token + origins.multiword_length(token, stop) - 1
        words = token_rows[token]
        if last > token:
            words = [row for its_rows in token_rows[token : last + 1] for row in its_rows]
        surface = words[0]
        if len(words) > 1:
            surface = [f"{words[0][ID]}-{words[-1][ID]}", "".join(texts[token : last + 1])]
            surface += [EMPTY] * 8
            rows.append(surface)
        if surface[MISC] == EMPTY and (before or gaps[last] != " "):
            surface[MISC] = spacing_misc(before, gaps[last])
        rows += words
        text.append(surface[FORM] + " " if gaps[last] else surface[FORM])
        token, before = last + 1, ""
    return Sentence([f"# text = {''.join(text).rstrip()}"], rows)


def _one_line(value: str) -> str:
    """A value fit for a column: no tab or line break in it, and no space around it."""
    return value if value.isalnum() else " ".join(value.split()) or EMPTY


@lru_cache(maxsize=2**14)
def _in_ud_order(feats: str) -> str:
    """spaCy sorts "NumType" before "Number"; UD ignores case."""
    return "|".join(sorted(feats.split("|"), key=str.lower))
