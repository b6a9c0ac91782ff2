"""CoNLL-U sentences into Docs, with nothing lost."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import DEFAULT_ENCODING
from ..treebank.reader import FaultHandler, Source, read_sentences
from ..treebank.sentence import DEPREL, EMPTY, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS, Row, Sentence
from ..treebank.spacing import read_gaps
from . import user_data
from .batch import LABEL_ATTRS, NO_START, START, DocBatch
from .words import ROOT_LABEL, Words, write_words


class Unit(NamedTuple):
    """What becomes one spaCy Token."""

    text: str
    words: list[Row]
    ends_token: bool


def read_conllu(
    source: Source,
    vocab: Vocab,
    *,
    annotations: bool = True,
    sentences_per_doc: int = 1,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Iterator[Doc]:
    """Stream Docs from a CoNLL-U file, a folder, "-" (standard input) or `conllu` TokenLists.

    With `annotations=False` they hold words and sentences only, ready to parse. A Doc never runs
    across `# newdoc`, `# newpar` or the end of a file. A faulty sentence raises `InputError`, or
    if `on_fault` is given, goes to that and is skipped.
    """
    sentences = read_sentences(source, encoding=encoding, on_fault=on_fault)
    if not annotations:
        sentences = map(Sentence.without_annotation, sentences)
    return stream_docs(vocab, sentences, sentences_per_doc)


def stream_docs(
    vocab: Vocab, sentences: Iterable[Sentence], sentences_per_doc: int
) -> Iterator[Doc]:
    if sentences_per_doc < 1:
        raise InputError(f"sentences_per_doc must be 1 or more, not {sentences_per_doc}")
    for groups in minibatch(group_sentences(sentences, repeat(sentences_per_doc)), 64):
        yield from make_docs(vocab, groups)


def group_sentences(
    sentences: Iterable[Sentence], sizes: Iterator[int]
) -> Iterator[list[Sentence]]:
    """Runs of at most each of `sizes` in turn, cut short where a paragraph or a file ends."""
    group: list[Sentence] = []
    size = next(sizes)
    for sentence in sentences:
        opens = {"newdoc", "newpar"} & sentence.metadata().keys()
        if group and (opens or len(group) == size or sentence.source != group[0].source):
            yield group
            group, size = [], next(sizes)
        group.append(sentence)
    if group:
        yield group


def make_docs(vocab: Vocab, groups: Sequence[list[Sentence]], *, hide: bool = False) -> list[Doc]:
    """One Doc for each group of sentences.

    With `hide` their annotation stays off the Doc, where no model can see it, and comes back on
    writing wherever nothing has been predicted in its place.
    """
    docs, starts, heads = [], [], []
    rows: list[Row] = []
    counts: list[int] = []  # of the words in each token
    forms: dict[int, Sequence[str]] = {}
    for group in groups:
        units = [split_units(sentence) for sentence in group]
        docs.append(_make_doc(vocab, group, units, hide))
        for sentence, its_units in zip(group, units, strict=True):
            local = sentence.heads()
            heads += [head + len(rows) if head >= 0 else head for head in local]
            starts += [START] + [NO_START] * (len(local) - 1)
            for unit in its_units:
                if len(unit.words) > 1:
                    forms[len(counts)] = [row[FORM] for row in unit.words]
                counts.append(len(unit.words))
                rows += unit.words
    token_of = np.arange(len(counts)).repeat(counts)
    labels = label_ids(vocab, [] if hide else rows, len(rows))
    words = Words(token_of, np.array(starts, np.int8), np.array(heads), labels, forms)
    write_words(DocBatch(docs), words.bare() if hide else words, range(len(LABEL_ATTRS)))
    return docs


def split_units(sentence: Sentence) -> list[Unit]:
    """A multiword token is several Tokens if its words spell it, and otherwise one."""
    units = []
    for token in sentence.tokens():
        row, words = token
        if len(words) > 1 and token.is_spelled_by_words():
            units += [Unit(word[FORM], [word], word is words[-1]) for word in words]
        else:
            units.append(Unit(row[FORM], words, True))
    return units


def doc_labels(row: Row) -> tuple[str, ...]:
    """A word's relation, UPOS, XPOS, FEATS and lemma as a Doc holds them; "" for what it lacks."""
    upos, xpos, feats, lemma = row[UPOS], row[XPOS], row[FEATS], row[LEMMA]
    return (
        "" if row[HEAD] == EMPTY else ROOT_LABEL if row[HEAD] == "0" else row[DEPREL],
        upos if upos in UPOS_IDS else "",
        "" if xpos == EMPTY else xpos,
        # Beside a UPOS tag, _ means "no features" rather than "not annotated".
        _normalize_feats(feats) if feats != EMPTY or upos != EMPTY else "",
        "" if lemma == EMPTY else lemma,
    )


def _make_doc(vocab: Vocab, group: list[Sentence], units: list[list[Unit]], hide: bool) -> Doc:
    texts: list[str] = []
    spaces: list[bool] = []
    offsets, length, pending = [], 0, ""
    for sentence, its_units in zip(group, units, strict=True):
        gaps = iter(read_gaps(sentence, sentence.tokens()))
        pending += next(gaps)
        offsets.append(length + len(pending))
        for unit in its_units:
            if pending:
                _add_gap(texts, spaces, pending)
            texts.append(unit.text)
            spaces.append(False)
            length += len(pending) + len(unit.text)
            pending = next(gaps) if unit.ends_token else ""
    if pending not in ("", " "):
        _add_gap(texts, spaces, pending)
    doc = Doc(vocab, words=texts, spaces=spaces)
    user_data.put(doc, user_data.WORDS_GIVEN, 0)
    for offset, sentence in zip(offsets, group, strict=True):
        user_data.put(doc, user_data.SOURCE, offset, sentence.to_text(), hide)
    return doc


def _add_gap(texts: list[str], spaces: list[bool], gap: str) -> None:
    """As in spaCy's tokenizer, one space belongs to the token before, and the rest is a Token."""
    if texts and gap[0] == " ":
        spaces[-1], gap = True, gap[1:]
    if gap:
        texts.append(gap)
        spaces.append(False)


def label_ids(vocab: Vocab, rows: list[Row], n_words: int) -> np.ndarray:
    ids = np.zeros((n_words, len(LABEL_ATTRS)), np.uint64)
    add = cache(vocab.strings.add)
    ids.ravel()[: len(rows) * len(LABEL_ATTRS)] = [add(x) for row in rows for x in doc_labels(row)]
    return ids


@cache
def _normalize_feats(feats: str) -> str:
    """The string under which spaCy stores these features; "" if they are not Name=Value pairs."""
    pairs = [item.split("=") for item in feats.split("|")]
    if feats != EMPTY and not all(len(pair) == 2 and all(pair) for pair in pairs):
        return ""
    return _scratch_vocab().morphology.normalize_features(feats)


@cache
def _scratch_vocab() -> Vocab:
    return Vocab()
