"""CoNLL-U sentences into Docs, with nothing lost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, repeat

import numpy as np
from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..arrays import Ints
from ..doc import user_data
from ..doc.batch import LABEL_ATTRS, NO_START, START, DocBatch
from ..doc.words import ROOT_LABEL, Words, write_words
from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING
from ..treebank.reader import Source, read_sentences
from ..treebank.sentence import DEPREL, EMPTY, FEATS, HEAD, LEMMA, UPOS, XPOS, Row, Sentence
from ..treebank.spacing import gaps_around
from ..treebank.table import Table, column, map_distinct, text_bounds
from ..treebank.units import Units
from ..trees import NONE

_DOCS_AT_ONCE = 64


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
    sentences: Iterable[Sentence] = read_sentences(source, encoding=encoding, on_fault=on_fault)
    if not annotations:
        sentences = map(Sentence.without_annotation, sentences)
    return stream_docs(vocab, sentences, sentences_per_doc)


def stream_docs(
    vocab: Vocab, sentences: Iterable[Sentence], sentences_per_doc: int
) -> Iterator[Doc]:
    if sentences_per_doc < 1:
        raise InputError(f"sentences_per_doc must be 1 or more, not {sentences_per_doc}")
    for groups in minibatch(group_sentences(sentences, repeat(sentences_per_doc)), _DOCS_AT_ONCE):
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
    sentences = [sentence for group in groups for sentence in group]
    table = Table(sentences)
    units = Units(table)
    bounds = np.cumsum([0, *map(len, groups)])
    texts, spaces, positions, doc_bounds = _lay_out(sentences, table, units, bounds)
    # Where each Token begins, if the Docs' texts are joined.
    offsets = text_bounds(texts) + np.cumsum([0, *spaces])
    sentence_offsets = iter(offsets[positions[units.bounds[:-1]]].tolist())
    docs = []
    for group, (first, stop) in zip(groups, pairwise(doc_bounds.tolist()), strict=True):
        doc, start = Doc(vocab, texts[first:stop], spaces[first:stop]), int(offsets[first])
        user_data.put(doc, user_data.WORDS_GIVEN, 0)
        for sentence, offset in zip(group, sentence_offsets, strict=False):
            user_data.put(doc, user_data.SOURCE, offset - start, sentence.to_text(), hide)
            if sentence.plus:
                user_data.put(doc, user_data.OTHER_COLUMNS, offset - start, *sentence.plus)
        docs.append(doc)
    n_words = len(table.words)
    starts = np.full(n_words, NO_START, np.int8)
    starts[table.bounds[:-1]] = START
    words = Words(
        np.arange(len(units.sizes)).repeat(units.sizes),
        starts,
        np.full(n_words, NONE) if hide else table.heads,
        label_ids(vocab, [] if hide else table.words, n_words),
        units.fused_forms(),
    )
    write_words(DocBatch(docs), words, LABEL_ATTRS)
    return docs


def label_ids(vocab: Vocab, rows: list[Row], n_words: int) -> dict[str, Ints]:
    """`doc_labels` as strings of `vocab`, with no labels for the words after `rows`."""
    ids = np.zeros((n_words, len(LABEL_ATTRS)), np.uint64)
    ids[: len(rows)] = doc_labels(rows, vocab.strings.add)
    return dict(zip(LABEL_ATTRS, ids.T.copy(), strict=True))


def doc_labels(rows: list[Row], get_id: Callable[[str], int]) -> Ints:
    """Each word's relation, UPOS, XPOS, FEATS and lemma as a Doc holds them; 0 if it lacks one."""

    def ids(values: list[str], label: Callable[[str], str] = str) -> Ints:
        return map_distinct(lambda value: get_id(label(value)), values, np.uint64)

    def unless_empty(value: str) -> str:
        return "" if value == EMPTY else value

    relations = [
        "" if row[HEAD] == EMPTY else ROOT_LABEL if row[HEAD] == "0" else row[DEPREL]
        for row in rows
    ]
    # Beside a UPOS tag, _ means "no features" rather than "not annotated".
    feats = [row[FEATS] if row[UPOS] != EMPTY else unless_empty(row[FEATS]) for row in rows]
    return np.column_stack(
        [
            ids(relations),
            ids(column(rows, UPOS), lambda upos: upos if upos in UPOS_IDS else ""),
            ids(column(rows, XPOS), unless_empty),
            ids(feats, _normalize_feats),
            ids(column(rows, LEMMA), unless_empty),
        ]
    )


def _lay_out(
    sentences: list[Sentence], table: Table, units: Units, bounds: Ints
) -> tuple[list[str], list[bool], Ints, Ints]:
    """The Tokens of the Docs that `bounds` places among the sentences, end to end.

    Returns their texts, whether a space follows each, each unit's position, and the Docs' bounds.
    """
    token_gaps: list[str] = []
    leading: list[str] = []  # before each Doc
    opens_doc = set(bounds.tolist())
    for index, (first, stop) in enumerate(pairwise(table.token_bounds.tolist())):
        before, *after = gaps_around(sentences[index], table.tokens[first:stop])
        if index in opens_doc:
            leading.append(before)
        else:
            token_gaps[-1] += before
        token_gaps += after
    gaps = np.full(len(units.texts), "", object)
    gaps[units.ends_token] = token_gaps
    firsts, lasts = units.bounds[bounds[:-1]], units.bounds[bounds[1:]] - 1
    gaps[lasts[gaps[lasts] == " "]] = ""
    # As in spaCy's tokenizer, one space belongs to the token before, and the rest is a Token.
    # So each unit has three slots: the whitespace before it, itself, and the whitespace after.
    texts = np.empty((len(gaps), 3), object)
    used, spaces = np.zeros((2, *texts.shape), bool)
    texts[:, 1], used[:, 1], spaces[:, 1] = units.texts, True, gaps == " "
    texts[firsts, 0], used[firsts, 0] = leading, [gap != "" for gap in leading]
    for unit in np.flatnonzero(~spaces[:, 1] & gaps.astype(bool)).tolist():
        spaces[unit, 1] = gaps[unit][0] == " "
        texts[unit, 2], used[unit, 2] = gaps[unit].removeprefix(" "), True
    counts = np.append(0, used.cumsum())  # of the Tokens before each slot
    doc_bounds = counts[3 * units.bounds[bounds]]
    return texts[used].tolist(), spaces[used].tolist(), counts[1::3], doc_bounds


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
