"""Parsing files of any size, a batch at a time and in flat memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, display_name, file_type, files_in, would_wait
from ..treebank.reader import CONLLU_TYPES, FaultHandler, read_sentences
from ..treebank.sentence import EMPTY, LEMMA, Sentence
from ..trees import NONE
from .batch import NO_START, START
from .from_conllu import make_docs
from .passages import Passage, read_paragraphs, read_sentence_lines

_BATCH_CHARACTERS = 50_000
_CHARACTERS_PER_ROW = 5
# Past this many word types, those that a batch brings are freed after it. Doing so from the
# start would make spaCy build every common word anew in each batch.
_VOCABULARY_LIMIT = 200_000

_CONLLU_ROW = re.compile(r"^1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$", re.M)


InputFormat = Literal["text", "lines", "conllu"]


class ParsedBatch(NamedTuple):
    docs: list[Doc]
    openings: list[list[str]]  # for `SentenceWriter.convert`


def parse_files(
    nlp: Language,
    paths: Sequence[PathLike],
    input_format: InputFormat | None = None,
    *,
    gold: Literal["hide", "drop", "use"] = "hide",
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Iterator[ParsedBatch]:
    """Parse files, folders or "-". A batch's Docs are valid only until the next is asked for.

    With no `input_format`, a file named like CoNLL-U is read as that, and any other as text.
    `gold` says what becomes of the annotation in CoNLL-U. With "hide", the model does not see it,
    and what is not predicted comes back on writing. With "use", a sentence that has a whole tree
    and lemmas is not parsed.
    """
    paths = list_inputs(paths, input_format)
    for number, path in enumerate(paths, 1):
        named = "conllu" if file_type(path) in CONLLU_TYPES else "text"
        make: Callable[[list[Any]], list[Doc]]
        items: Iterable[Any]
        if (input_format or named) == "conllu":
            items = read_sentences(path, encoding=encoding, on_fault=on_fault)
            items = map(Sentence.without_annotation, items) if gold == "drop" else items
            make = partial(_sentence_docs, nlp, gold == "use")
        else:
            as_lines = input_format == "lines"
            if as_lines:
                items = read_sentence_lines(path, encoding)
            else:
                items = read_paragraphs(path, encoding, terminate=number < len(paths))
            make = partial(_passage_docs, nlp, path, as_lines)
        for index, batch in enumerate(_batches(items, path)):
            openings = [["newpar"] * getattr(item, "opens_paragraph", False) for item in batch]
            if index == 0:
                openings[0].insert(0, "newdoc")
            with nlp.memory_zone() if len(nlp.vocab) > _VOCABULARY_LIMIT else nullcontext():
                yield ParsedBatch(make(batch), openings)


def list_inputs(paths: Sequence[PathLike], input_format: InputFormat | None) -> list[PathLike]:
    """`paths`, with each folder replaced by its files of the right type."""
    by_format = {None: (*CONLLU_TYPES, ".txt"), "conllu": CONLLU_TYPES}
    return [
        file for path in paths for file in files_in(path, by_format.get(input_format, [".txt"]))
    ]


def _batches(items: Iterable[Passage | Sentence], path: PathLike) -> Iterator[list[Any]]:
    """A batch also ends where reading on would block, so that a slow writer gets its answers."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += (
            len(item.text) if isinstance(item, Passage) else _CHARACTERS_PER_ROW * len(item.rows)
        )
        if size >= _BATCH_CHARACTERS or would_wait(path):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _sentence_docs(nlp: Language, use_gold: bool, sentences: list[Sentence]) -> list[Doc]:
    def is_complete(sentence: Sentence) -> bool:
        return NONE not in sentence.heads() and any(row[LEMMA] != EMPTY for row in sentence.rows)

    kept = [use_gold and is_complete(sentence) for sentence in sentences]
    docs = {}
    for keep in set(kept):
        groups = [
            [sentence] for sentence, flag in zip(sentences, kept, strict=True) if flag == keep
        ]
        made = make_docs(nlp.vocab, groups, hide=not keep)
        docs[keep] = iter(made) if keep else nlp.pipe(made)
    return [next(docs[keep]) for keep in kept]


def _passage_docs(
    nlp: Language, path: PathLike, as_lines: bool, passages: list[Passage]
) -> list[Doc]:
    if any("\t" in text and _CONLLU_ROW.search(text) for text, _ in passages):
        raise InputError(f"{display_name(path)} holds CoNLL-U, not plain text: use --from conllu")
    docs = [nlp.make_doc(passage.text) for passage in passages]
    for doc in docs if as_lines else ():
        starts: Any = np.where(np.arange(len(doc)), NO_START, START)
        doc.from_array([SENT_START], starts.astype(np.uint64))
    return list(nlp.pipe(docs))
