"""Parsing files of any size, a batch at a time and in flat memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..files import DEFAULT_ENCODING, Part, PathLike, display_name, file_type, files_in, would_wait
from ..treebank.reader import CONLLU_TYPES, FaultHandler, read_sentences
from ..treebank.sentence import EMPTY, LEMMA, Sentence
from ..trees import NONE
from .alternatives import Ranking, rank_parses
from .batch import NO_START, START
from .from_conllu import make_docs
from .partial import complete
from .passages import Passage, RecordPassage, read_paragraphs, read_records, read_sentence_lines

_BATCH_CHARACTERS = 100_000
_CHARACTERS_PER_ROW = 5
# Past this many word types, those that a batch brings are freed after it. Doing so from the
# start would make spaCy build every common word anew in each batch.
_VOCABULARY_LIMIT = 200_000

_CONLLU_ROW = re.compile(r"^1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$", re.M)


InputFormat = Literal["text", "lines", "conllu", "jsonl"]
GoldUse = Literal["hide", "drop", "use", "complete"]

_FORMAT_OF: dict[str, InputFormat] = {
    **dict.fromkeys(CONLLU_TYPES, "conllu"),
    ".txt": "text",
    ".jsonl": "jsonl",
}


class ParsedBatch(NamedTuple):
    docs: list[Doc]
    openings: list[list[str]]  # for `SentenceWriter.convert`
    rankings: list[Ranking] | None = None  # for each Doc, if its k best were asked for
    records: list[RecordPassage] | None = None  # for each Doc, if it is from JSON Lines
    path: PathLike = ""


class InputBatch(NamedTuple):
    """Passages of text or sentences of CoNLL-U, from one file."""

    items: list[Any]
    path: PathLike
    format: InputFormat
    is_first: bool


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
    for batch in read_batches(paths, input_format, encoding=encoding, on_fault=on_fault):
        with forgetting_new_words(nlp):
            yield parse_batch(nlp, batch, gold=gold, k=k, on_fault=on_fault)


def read_batches(
    paths: Sequence[PathLike],
    input_format: InputFormat | None = None,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Iterator[InputBatch]:
    """With no `input_format`, each file's name gives its own."""
    paths = list_inputs(paths, input_format)
    for number, path in enumerate(paths, 1):
        its_format = format_of(path, input_format)
        items: Iterable[Any]
        if its_format == "conllu":
            items = read_sentences(path, encoding=encoding, on_fault=on_fault)
        elif its_format == "lines":
            items = read_sentence_lines(path, encoding, on_fault=on_fault)
        elif its_format == "jsonl":
            items = read_records(path, encoding, on_fault=on_fault)
        else:
            terminate = number < len(paths)
            items = read_paragraphs(path, encoding, terminate=terminate, on_fault=on_fault)
        continues = isinstance(path, Part) and path.start > 0
        for index, batch in enumerate(_batches(items, path)):
            yield InputBatch(batch, path, its_format, index == 0 and not continues)


def format_of(path: PathLike, given: InputFormat | None) -> InputFormat:
    return given or _FORMAT_OF.get(file_type(path), "text")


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
        opening[:0] = [f"newdoc id = {str(passage.record_id).strip()}"] * (passage.number == 1)
    if gold == "drop" and batch.format == "conllu":
        batch = batch._replace(items=[sentence.without_annotation() for sentence in batch.items])
    docs, is_done = unparsed_docs(nlp, batch, lambda x: gold == "use" and _is_complete(x))

    def parse(some: list[Doc]) -> list[Ranking]:
        return rank_parses(nlp, some, k) if k else [Ranking([doc], None) for doc in nlp.pipe(some)]

    if gold == "complete" and batch.format != "conllu":
        raise InputError(f"{display_name(batch.path)}: --keep-arcs needs --from conllu")
    if gold == "complete":
        rankings = complete(parse, docs, batch.items, on_fault)
    else:
        parsed = iter(parse([doc for doc, done in zip(docs, is_done, strict=True) if not done]))
        pairs = zip(docs, is_done, strict=True)
        rankings = [Ranking([doc], None) if done else next(parsed) for doc, done in pairs]
    docs = [ranking.docs[0] for ranking in rankings]
    return ParsedBatch(docs, openings[: len(docs)], rankings if k else None, records, batch.path)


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
    wanted = "text" if input_format == "lines" else input_format
    types = [name for name, its_format in _FORMAT_OF.items() if wanted in (None, its_format)]
    return [file for path in paths for file in files_in(path, types)]


def _batches(
    items: Iterable[Passage | RecordPassage | Sentence], path: PathLike
) -> Iterator[list[Any]]:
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


def _is_complete(sentence: Sentence) -> bool:
    return NONE not in sentence.heads() and any(row[LEMMA] != EMPTY for row in sentence.rows)


def _passage_docs(nlp: Language, batch: InputBatch) -> list[Doc]:
    texts = [passage.text for passage in batch.items]
    if batch.format != "jsonl" and any("\t" in x and _CONLLU_ROW.search(x) for x in texts):
        name = display_name(batch.path)
        raise InputError(f"{name} holds CoNLL-U, not plain text: use --from conllu")
    docs = [nlp.make_doc(text) for text in texts]
    for doc in docs if batch.format == "lines" else ():
        starts: Any = np.where(np.arange(len(doc)), NO_START, START)
        doc.from_array([SENT_START], starts.astype(np.uint64))
    return docs
