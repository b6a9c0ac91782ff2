"""`.spacy` files, always with the user data that makes them lossless."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

import numpy as np
from spacy import attrs
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Packer

from ..doc.batch import group_docs
from ..errors import InputError
from ..faults import FaultHandler
from ..files import (
    DEFAULT_ENCODING,
    PathLike,
    display_name,
    file_type,
    files_in,
    open_bytes,
    reading,
    writing_bytes,
)
from ..text.hashing import distinct
from ..treebank.reader import CONLLU_TYPES, marks_entities, read_sentences
from ..treebank.sentence import Sentence
from .to_conllu import to_sentences

DOC_BIN_TYPE = ".spacy"
TREEBANK_TYPES = (*CONLLU_TYPES, DOC_BIN_TYPE)


# Over twice as fast as zlib's default, for a file about a quarter larger.
_COMPRESSION_LEVEL = 2
_TOKENS_AT_ONCE = 5000  # whose arrays fit in the CPU's cache
_MSGPACK_BYTES = b"\xc6"  # "bin 32": a length in four bytes, then the bytes
# The attributes whose values are strings that a file must carry.
_STRING_ATTRS = ("ORTH", "NORM", "TAG", "DEP", "LEMMA", "MORPH", "ENT_TYPE", "ENT_KB_ID", "ENT_ID")


class LosslessDocBin(DocBin):
    """This keeps user data, and runs no Python for each Token. spaCy's builds nine strings."""

    def __init__(self, docs: Iterable[Doc] = ()) -> None:
        super().__init__(store_user_data=True)
        self._string_columns = [self.attrs.index(attrs.IDS[name]) for name in _STRING_ATTRS]
        self._string_ids = {0}
        self.extend(docs)

    def add(self, doc: Doc) -> None:
        self.extend([doc])

    def extend(self, docs: Iterable[Doc]) -> None:
        """Add Docs. Their strings are looked up for many at once."""
        for vocab, run in groupby(docs, attrgetter("vocab")):
            for group in group_docs(run, enough_tokens=_TOKENS_AT_ONCE):
                self._add_group(group, vocab.strings)

    def _add_group(self, docs: list[Doc], strings: Any) -> None:
        ids: set[int] = set()
        for doc in docs:
            self.tokens.append(doc.to_array(self.attrs))
            self.spaces.append(doc.to_array([attrs.SPACY]).astype(bool).reshape(-1, 1))
            self.cats.append(doc.cats)
            self.flags.append({"has_unknown_spaces": doc.has_unknown_spaces})
            self.span_groups.append(doc.spans.to_bytes())
            self.user_data.append(_packer().pack(doc.user_data))
            for span in chain(*doc.spans.values()):
                ids.update(key for key in (span.label, span.kb_id, span.id) if key in strings)
        values = np.concatenate(self.tokens[-len(docs) :]).take(self._string_columns, axis=1)
        values = values[values != 0]
        ids.update(values[distinct(values)[0]].tolist())
        ids -= self._string_ids
        self._string_ids |= ids
        self.strings.update(map(strings.__getitem__, ids))

    def to_bytes(self) -> bytes:
        compressor = zlib.compressobj(_COMPRESSION_LEVEL)
        return b"".join([*map(compressor.compress, self._message()), compressor.flush()])

    def _message(self) -> Iterator[bytes]:
        """Yield the msgpack map that spaCy documents, in pieces: whole, it takes three copies."""
        packer = _packer()
        lengths = np.array([len(tokens) for tokens in self.tokens], np.int32)
        small = {"version": self.version, "attrs": self.attrs, "strings": sorted(self.strings)}
        arrays = {"tokens": self.tokens, "spaces": self.spaces, "lengths": [lengths]}
        lists = "cats", "flags", "span_groups", "user_data"
        yield packer.pack_map_header(len(small) + len(arrays) + len(lists))
        yield from map(packer.pack, chain(*small.items()))
        for name, parts in arrays.items():
            size = sum(part.nbytes for part in parts)
            yield packer.pack(name) + _MSGPACK_BYTES + size.to_bytes(4, "big")
            yield from (part.tobytes() for part in parts)
        for name in lists:
            yield packer.pack(name) + packer.pack_array_header(len(getattr(self, name)))
            yield from map(packer.pack, getattr(self, name))


@cache
def _packer() -> Packer:
    """Keep one packer, since `srsly.msgpack_dumps` looks through the entry points at each call."""
    return Packer(use_bin_type=True)


def read_doc_bin(path: PathLike) -> DocBin:
    with reading(path), open_bytes(path) as file:
        data = file.read()
    try:
        return DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError):
        name = display_name(path)
        raise InputError(f"{name}: this is not a .spacy file, or it is damaged") from None


@contextmanager
def writing_doc_bin(path: PathLike | None) -> Iterator[LosslessDocBin]:
    """Yield a DocBin to fill, then write it to `path` or to standard output."""
    with writing_bytes(path) as file:
        if file.isatty():
            raise InputError("a .spacy file is binary: name it with -o, or redirect the output")
        doc_bin = LosslessDocBin()
        yield doc_bin
        file.write(doc_bin.to_bytes())


def holds_entities(path: PathLike, encoding: str = DEFAULT_ENCODING) -> bool:
    """Say whether a CoNLL-U or .spacy file is annotated with entities."""
    if file_type(path) != DOC_BIN_TYPE:
        return marks_entities(path, encoding)
    doc_bin = read_doc_bin(path)
    if attrs.ENT_IOB not in doc_bin.attrs:
        return False
    column = doc_bin.attrs.index(attrs.ENT_IOB)
    return any(tokens[:, column].any() for tokens in doc_bin.tokens)


def read_any_sentences(
    source: PathLike,
    *,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
    entities: bool = False,
) -> Iterator[Sentence]:
    """Read the sentences of a CoNLL-U or .spacy file, or of a folder of them."""
    for path in files_in(source, TREEBANK_TYPES):
        if file_type(path) == DOC_BIN_TYPE:
            yield from to_sentences(read_doc_bin(path).get_docs(Vocab()), entities=entities)
        else:
            yield from read_sentences(path, encoding=encoding, on_fault=on_fault, entities=entities)
