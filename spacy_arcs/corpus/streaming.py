"""Parsing files of any size, a batch at a time and in flat memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal, NamedTuple, cast, get_args

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.batch import NO_START, START
from ..errors import InputError
from ..faults import FaultHandler
from ..files import (
    DEFAULT_ENCODING,
    FOREIGN_TYPES,
    Part,
    PathLike,
    display_name,
    file_type,
    files_in,
    format_named_by,
    types_of,
    would_wait,
)
from ..formats.from_conllu import make_docs
from ..formats.sentence_ids import SeenIds
from ..pipeline.k_best import Ranking, rank_parses
from ..treebank.columns import Columns
from ..treebank.reader import read_sentences
from ..treebank.sentence import COLUMN_NAMES, EMPTY, LEMMA, MISC, Sentence, with_misc
from ..trees import NONE
from ..unicode import normalize
from .partial import complete
from .passages import Passage, read_paragraphs, read_records, read_sentence_lines

_BATCH_CHARACTERS = 100_000
_CHARACTERS_PER_ROW = 5
# Past this many word types, those that a batch brings are freed after it. Doing so from the
# start would make spaCy build every common word anew in each batch.
_VOCABULARY_LIMIT = 200_000

_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$|^# global\.columns =", re.M)
_JSON_RECORD = re.compile(r'\s*\{\s*"[^\n]*?(?<=")text"\s*:')

InputFormat = Literal["text", "lines", "conllu", "jsonl"]
GoldUse = Literal["hide", "drop", "use", "complete"]


class OutputStyle(NamedTuple):
    """What all the sentences of one output have in common."""

    columns: Columns = COLUMN_NAMES
    has_graph: bool = False  # whether DEPS is filled in
    id_prefix: str = ""  # before the number of a sentence of text
    is_top: bool = False  # whether this batch begins the output, and so brings any header


class InputBatch(NamedTuple):
    """Passages of text or sentences of CoNLL-U, from one file."""

    items: list[Any]
    path: PathLike
    format: InputFormat
    is_first: bool
    style: OutputStyle = OutputStyle()


class ParsedBatch(NamedTuple):
    source: InputBatch  # with an item for each Doc
    docs: list[Doc]
    openings: list[list[str]]  # for `SentenceWriter.convert`
    rankings: list[Ranking] | None = None  # for each Doc, if its k best were asked for

    @property
    def records(self) -> list[Passage] | None:
        """The passage of each Doc, if they are from JSON Lines."""
        return self.source.items if self.source.format == "jsonl" else None


def parse_files(
    nlp: Language,
    paths: Sequence[PathLike],
    input_format: InputFormat | None = None,
    *,
    gold: GoldUse = "hide",
    k: int | None = None,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Iterator[ParsedBatch]:
    """Parse files, folders or "-". A batch's Docs are valid only until the next is asked for.

    `gold` says what becomes of the annotation in CoNLL-U. With "hide", the model does not see it,
    and what is not predicted comes back on writing. With "use", a sentence that has a whole tree
    and lemmas is not parsed. With "complete", all of it is kept and the gaps are filled in.
    """
    paths = list_inputs(paths, input_format)
    for batch in read_batches(paths, input_format, encoding=encoding, on_fault=on_fault):
        with forgetting_new_words(nlp):
            yield parse_batch(nlp, batch, gold=gold, k=k, on_fault=on_fault)


def read_batches(
    paths: Sequence[PathLike],
    input_format: InputFormat | None = None,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
    record_ids: SeenIds | None = None,
) -> Iterator[InputBatch]:
    """Read the files that `list_inputs` gave. With `record_ids`, a repeated id is a fault."""
    for number, path in enumerate(paths, 1):
        its_format = format_of(path, input_format)
        items: Iterable[Any]
        if its_format == "conllu":
            items = read_sentences(path, encoding=encoding, on_fault=on_fault)
            if number < len(paths):
                items = _ending_in_space(items)
        elif its_format == "lines":
            items = read_sentence_lines(path, encoding, on_fault=on_fault)
        elif its_format == "jsonl":
            items = read_records(path, encoding, on_fault=on_fault, seen=record_ids)
        else:
            terminate = number < len(paths)
            items = read_paragraphs(path, encoding, terminate=terminate, on_fault=on_fault)
        continues = isinstance(path, Part) and path.start > 0
        for index, batch in enumerate(_batches(items, path)):
            if its_format in ("text", "lines"):
                _check_is_prose(batch, path, is_declared=input_format is not None)
            yield InputBatch(batch, path, its_format, index == 0 and not continues)


def format_of(path: PathLike, given: InputFormat | None) -> InputFormat:
    """Return the `given` format, or else the one that the file's name says, or else "text"."""
    named = format_named_by(path)
    if named == "spacy":
        raise InputError(
            f"{display_name(path)} holds Docs, not text: `spacy-arcs convert` turns it into CoNLL-U"
        )
    if given is None and (named == "html" or file_type(path) in FOREIGN_TYPES):
        raise InputError(
            f"{display_name(path)}: cannot read {file_type(path)} files. Take the text out first, "
            "or if it is plain text or JSON Lines, say so with --from"
        )
    return given or cast(InputFormat, named or "text")


def parse_batch(
    nlp: Language,
    batch: InputBatch,
    *,
    gold: GoldUse = "hide",
    k: int | None = None,
    on_fault: FaultHandler | None = None,
) -> ParsedBatch:
    openings = [["newpar"] * getattr(item, "opens_paragraph", False) for item in batch.items]
    records = batch.items if batch.format == "jsonl" else None
    openings[0][:0] = ["newdoc"] * (batch.is_first and not records)
    for opening, passage in zip(openings, records or (), strict=False):
        if passage.number == 1:
            opening.insert(0, f"newdoc id = {normalize('NFC', str(passage.record_id)).strip()}")
    if gold == "drop" and batch.format == "conllu":
        batch = batch._replace(items=[sentence.without_annotation() for sentence in batch.items])
    docs, is_done = unparsed_docs(nlp, batch, lambda x: gold == "use" and _is_complete(x))

    def parse(some: list[Doc]) -> list[Ranking]:
        return rank_parses(nlp, some, k) if k else [Ranking([doc], None) for doc in nlp.pipe(some)]

    if gold == "complete" and batch.format != "conllu":
        raise InputError(f"{display_name(batch.path)}: --keep-arcs needs --from conllu")
    if gold == "complete":
        completed = complete(parse, docs, batch.items, on_fault)
        batch = batch._replace(items=[sentence for sentence, _ in completed])
        rankings = [ranking for _, ranking in completed]
    else:
        parsed = iter(parse([doc for doc, done in zip(docs, is_done, strict=True) if not done]))
        pairs = zip(docs, is_done, strict=True)
        rankings = [Ranking([doc], None) if done else next(parsed) for doc, done in pairs]
    docs = [ranking.docs[0] for ranking in rankings]
    return ParsedBatch(batch, docs, openings[: len(docs)], rankings if k else None)


def unparsed_docs(
    nlp: Language, batch: InputBatch, keeps: Callable[[Sentence], bool]
) -> tuple[list[Doc], list[bool]]:
    """A Doc for each item, and whether it `keeps` the annotation of its sentence."""
    if batch.format != "conllu":
        return _passage_docs(nlp, batch), [False] * len(batch.items)
    kept = list(map(keeps, batch.items))
    docs = {}
    for keep in set(kept):
        groups = [[x] for x, flag in zip(batch.items, kept, strict=True) if flag == keep]
        docs[keep] = iter(make_docs(nlp.vocab, groups, hide=not keep))
    return [next(docs[keep]) for keep in kept], kept


def forgetting_new_words(nlp: Language) -> AbstractContextManager[Any]:
    return nlp.memory_zone() if len(nlp.vocab) > _VOCABULARY_LIMIT else nullcontext()


def list_inputs(paths: Sequence[PathLike], input_format: InputFormat | None) -> list[PathLike]:
    """`paths`, with each folder replaced by its files of the right type."""
    if input_format is None:
        types = types_of("text", "conllu", "jsonl")
    elif input_format in get_args(InputFormat):
        types = types_of("text" if input_format == "lines" else input_format)
    else:
        names = ", ".join(get_args(InputFormat))
        raise InputError(f"the input format should be one of {names}, not {input_format}")
    files = [file for path in paths for file in files_in(path, types)]
    for file in files:
        format_of(file, input_format)  # so that a wrong one is refused before any work
    return files


def _batches(items: Iterable[Passage | Sentence], path: PathLike) -> Iterator[list[Any]]:
    """A batch also ends where reading on would block, so that a slow writer gets its answers."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += (
            _CHARACTERS_PER_ROW * len(item.rows) if isinstance(item, Sentence) else len(item.text)
        )
        if size >= _BATCH_CHARACTERS or would_wait(path):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _ending_in_space(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """Put a space after a file's last token, since CoNLL-U needs one before the next document."""
    current = next(sentences, None)
    while current:
        following = next(sentences, None)
        if following is None:
            last = current.token_rows()[-1]
            last[MISC] = with_misc(last[MISC], "SpaceAfter", None)
        yield current
        current = following


def _check_is_prose(passages: list[Passage], path: PathLike, *, is_declared: bool) -> None:
    """Refuse a format of ours that is about to be parsed as text for want of the right name."""
    if any("\t" in x.text and _CONLLU_LINE.search(x.text) for x in passages):
        raise InputError(f"{display_name(path)} holds CoNLL-U, not plain text: use --from conllu")
    if not is_declared and passages[0].line == 1 and _JSON_RECORD.match(passages[0].text):
        raise InputError(
            f"{display_name(path)} holds JSON: use --from jsonl, or --from text if it is prose"
        )


def _is_complete(sentence: Sentence) -> bool:
    return NONE not in sentence.heads() and any(row[LEMMA] != EMPTY for row in sentence.rows)


def _passage_docs(nlp: Language, batch: InputBatch) -> list[Doc]:
    docs = [nlp.make_doc(passage.text) for passage in batch.items]
    for doc in docs if batch.format == "lines" else ():
        starts: Any = np.where(np.arange(len(doc)), NO_START, START)
        doc.from_array([SENT_START], starts.astype(np.uint64))
    return docs
