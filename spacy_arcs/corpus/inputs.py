"""Finding the inputs of a run, and reading them a batch at a time, in flat memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar, cast, get_args

from ..errors import InputError
from ..faults import FaultHandler
from ..files import (
    FOREIGN_TYPES,
    PathLike,
    display_name,
    file_type,
    files_in,
    format_named_by,
    types_of,
    would_wait,
)
from ..formats.sentence_ids import SeenIds
from ..treebank.columns import Columns
from ..treebank.reader import read_sentences
from ..treebank.sentence import COLUMN_NAMES, MISC, Sentence, with_misc
from .passages import Passage, Text, read_paragraphs, read_records, read_sentence_lines, read_texts

InputFormat = Literal["text", "lines", "conllu", "jsonl"]
Item = TypeVar("Item", Passage, Sentence)

_BATCH_CHARACTERS = 100_000
_CHARACTERS_PER_ROW = 5
_TEXTS_NAME = "the texts"

_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$|^# global\.columns =", re.M)
_JSON_RECORD = re.compile(r'\s*\{\s*"[^\n]*?(?<=")text"\s*:')


class OutputStyle(NamedTuple):
    """What all the sentences of one output have in common."""

    columns: Columns = COLUMN_NAMES
    has_graph: bool = False  # whether DEPS is filled in
    id_prefix: str = ""  # before the number of a sentence of text
    is_top: bool = False  # whether this batch begins the output, and so brings any header


class InputBatch(NamedTuple):
    """Passages of text or else sentences of CoNLL-U, from one input. Each becomes a Doc."""

    name: str  # the input's, for messages and results
    format: InputFormat
    passages: Sequence[Passage] = ()
    sentences: Sequence[Sentence] = ()
    file_number: int = 1
    style: OutputStyle = OutputStyle()

    def line_of(self, index: int, offset: int) -> int:
        """Find the input's line for the character at `offset` in one of the batch's Docs."""
        if self.sentences:
            return self.sentences[index].line
        passage = self.passages[index]
        return passage.line + (passage.text.count("\n", 0, offset) if self.format == "text" else 0)


class Files(NamedTuple):
    """Input files, with how to read them."""

    paths: Sequence[PathLike]
    given_format: InputFormat | None
    encoding: str
    reads_entities: bool = False  # from CoNLL-U
    has_entities: bool = False  # for a part of a file: whether any other part has them

    @classmethod
    def find(
        cls, paths: Sequence[PathLike], given_format: InputFormat | None, encoding: str
    ) -> "Files":
        """Replace each folder by its files of the right type, and refuse any of a wrong one."""
        if given_format is None:
            types = types_of("text", "conllu", "jsonl")
        elif given_format in get_args(InputFormat):
            types = types_of("text" if given_format == "lines" else given_format)
        else:
            names = ", ".join(get_args(InputFormat))
            raise InputError(f"the input format should be one of {names}, not {given_format}")
        files = cls([x for path in paths for x in files_in(path, types)], given_format, encoding)
        for path in files.paths:
            files.format_of(path)
        return files

    def format_of(self, path: PathLike) -> InputFormat:
        """Return the given format, or else the one that the file's name says, or else "text"."""
        named = format_named_by(path)
        if named == "spacy":
            raise InputError(
                f"{display_name(path)} holds Docs, not text: `spacy-arcs convert` makes it CoNLL-U"
            )
        is_only_written = named is not None and named not in get_args(InputFormat)
        if self.given_format is None and (is_only_written or file_type(path) in FOREIGN_TYPES):
            raise InputError(
                f"{display_name(path)}: cannot read {file_type(path)} files. Take the text out "
                "first, or if it is plain text or JSON Lines, say so with --from"
            )
        return self.given_format or cast(InputFormat, named or "text")

    def batches(
        self, on_fault: FaultHandler | None, record_ids: SeenIds | None = None
    ) -> Iterator[InputBatch]:
        """Read the files in turn. With `record_ids`, a repeated JSON Lines id is a fault."""
        for number, path in enumerate(self.paths, 1):
            batch = InputBatch(display_name(path), self.format_of(path), file_number=number)
            is_followed = number < len(self.paths)
            if batch.format == "conllu":
                sentences = self._sentences(path, on_fault)
                for some in _group(_ending_in_space(sentences) if is_followed else sentences, path):
                    yield batch._replace(sentences=some)
                continue
            if batch.format == "jsonl":
                passages = read_records(path, self.encoding, on_fault=on_fault, seen=record_ids)
            elif batch.format == "lines":
                passages = read_sentence_lines(path, self.encoding, on_fault=on_fault)
            else:
                passages = read_paragraphs(
                    path, self.encoding, terminate=is_followed, on_fault=on_fault
                )
            for group in _group(passages, path):
                if batch.format != "jsonl":
                    self._check_is_prose(group, batch.name)
                yield batch._replace(passages=group)

    def is_waiting(self, batch: InputBatch) -> bool:
        """Say whether the file of the latest batch has nothing more to read just now."""
        return would_wait(self.paths[batch.file_number - 1])

    def _sentences(self, path: PathLike, on_fault: FaultHandler | None) -> Iterator[Sentence]:
        entities = self.reads_entities
        for sentence in read_sentences(
            path, encoding=self.encoding, on_fault=on_fault, entities=entities
        ):
            sentence.has_entities |= self.has_entities
            yield sentence

    def _check_is_prose(self, passages: list[Passage], name: str) -> None:
        """Refuse a format of ours that is about to be parsed as text for want of the right name."""
        if any("\t" in x.text and _CONLLU_LINE.search(x.text) for x in passages):
            raise InputError(f"{name} holds CoNLL-U, not plain text: use --from conllu")
        first = passages[0]
        if self.given_format is None and first.line == 1 and _JSON_RECORD.match(first.text):
            raise InputError(f"{name} holds JSON: use --from jsonl, or --from text if it is prose")


class Texts(NamedTuple):
    """Input that is in memory: each text is a document, and may come with an id."""

    texts: Iterable[Text]

    def batches(
        self, on_fault: FaultHandler | None, record_ids: SeenIds | None = None
    ) -> Iterator[InputBatch]:
        """Read them as `Files.batches` reads JSON Lines."""
        passages = read_texts(self.texts, _TEXTS_NAME, on_fault=on_fault, seen=record_ids)
        return (InputBatch(_TEXTS_NAME, "jsonl", passages=some) for some in _group(passages, ""))

    def is_waiting(self, batch: InputBatch) -> bool:
        return False


def _group(items: Iterable[Item], path: PathLike) -> Iterator[list[Item]]:
    """Make batches. One also ends where reading on would block, so a slow writer gets answers."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        if isinstance(item, Sentence):
            size += _CHARACTERS_PER_ROW * len(item.rows)
        else:
            size += len(item.text)
            if item.is_followed and size < 2 * _BATCH_CHARACTERS:
                continue  # a record stays together, since its paragraphs may refer to each other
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
