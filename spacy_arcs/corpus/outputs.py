"""Writing a stream of parsed Docs as CoNLL-U, JSON Lines or a DocBin."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from ..doc.confidence import require_calibrated
from ..errors import InputError
from ..faults import FaultHandler
from ..files import PathLike, choose_output_format, writing_bytes
from ..formats.doc_bins import LosslessDocBin, writing_doc_bin
from ..formats.graphs import derive_graph
from ..formats.sentence_ids import id_stem
from ..formats.to_conllu import Naming, SentenceWriter
from ..treebank.columns import format_sentences, header, other_cells
from ..treebank.sentence import (
    COLUMN_NAMES,
    EMPTY,
    FORM,
    HEAD,
    ID,
    RANK_COMMENT,
    Sentence,
    comment_key,
)
from .streaming import ParsedBatch

PARSE_FORMATS = ("conllu", "jsonl", "spacy", "html")
# This is encoded as a byte that UTF-8 never holds.
_BLANK, _BLANK_BYTE = "\udcff", b"\xff"


class Encoded(NamedTuple):
    data: Any  # UTF-8, or a DocBin
    n_sentences: int


@dataclass(frozen=True)
class ParseEncoder:
    """Turns each batch into its piece of the output, with no need to see the others."""

    format: str
    enhanced: bool = False
    confidence: bool = False

    def __post_init__(self) -> None:
        if self.format == "spacy" and self.enhanced:
            raise InputError("a Doc has no place for enhanced arcs: write conllu or jsonl")

    @property
    def command(self) -> str:
        return f"parse --to {self.format}"

    @property
    def names_sentences(self) -> bool:
        return self.format != "spacy"

    def encode(
        self,
        batch: ParsedBatch,
        n_before: int | None,
        prefix: str = "",
        on_fault: FaultHandler | None = None,
    ) -> Encoded:
        """A sentence's id is `prefix` and its number in the file, unless its input names it.

        If the sentences before the batch are not counted yet, the numbers wait for `fill_numbers`.
        """
        if self.format == "spacy":
            return Encoded(_doc_bin(batch), 0)
        style = batch.source.style
        top = header(style.columns) if style.is_top and self.format == "conllu" else ""
        if not batch.docs:
            return Encoded(top.encode(), 0)
        if self.confidence and self.format != "html":  # a page shows any that there are
            for token in islice((x for x in batch.docs[0] if not x.is_space), 1):
                require_calibrated(token)
        naming, by_rank = _naming(batch, n_before is not None, prefix or style.id_prefix), []
        ranks = zip(*(x.docs for x in batch.rankings), strict=False) if batch.rankings else None
        writer = SentenceWriter(confidence=self.confidence, naming=naming)
        for docs in ranks or [batch.docs]:
            writer.n_sentences = n_before or 0
            by_rank.append(writer.convert(docs, batch.openings))
        trees = _ranked(by_rank, batch) if batch.rankings else list(enumerate(by_rank[0]))
        for _, sentence in trees:
            if self.enhanced or (style.has_graph and not sentence.has_graph()):
                derive_graph(sentence, batch.docs[0].lang_)
        if self.format == "jsonl":
            ids = [batch.records and batch.records[doc].record_id for doc in writer.doc_of]
            texts = [_json_line(sentence, ids[place]) for place, sentence in trees]
        else:
            columns = style.columns if self.format == "conllu" else COLUMN_NAMES
            texts = [top, *format_sentences((sentence for _, sentence in trees), columns)]
        return Encoded("".join(texts).encode(errors="surrogateescape"), len(by_rank[0]))

    def write(self, pieces: Iterable[Any], path: PathLike | None) -> None:
        """A file appears only once it is complete."""
        if self.format != "spacy":
            write_pieces(pieces, path)
            return
        with writing_doc_bin(path) as doc_bin:
            for piece in pieces:
                doc_bin.merge(piece)


def write_parses(batches: Iterable[ParsedBatch], path: PathLike | None) -> None:
    """Write in the format of the file's name."""
    encoder, n_before = ParseEncoder(choose_output_format(path, None, PARSE_FORMATS)), 0

    def encode(batch: ParsedBatch) -> Any:
        nonlocal n_before
        data, n_sentences = encoder.encode(batch, n_before)
        n_before += n_sentences
        return data

    encoder.write(map(encode, batches), path)


def write_pieces(pieces: Iterable[bytes], path: PathLike | None) -> None:
    with writing_bytes(path) as file:
        for piece in pieces:
            file.write(piece)
            file.flush()


def fill_numbers(encoded: Encoded, n_before: int) -> Any:
    """The data of a batch that was encoded before its place in the file was known."""
    if not encoded.n_sentences:
        return encoded.data
    pieces = encoded.data.split(_BLANK_BYTE)
    pieces[1::2] = [b"%d" % (n_before + int(number)) for number in pieces[1::2]]
    return b"".join(pieces)


def _doc_bin(batch: ParsedBatch) -> LosslessDocBin:
    for doc, record in zip(batch.docs, batch.records or (), strict=False):
        doc.user_data["id"] = record.record_id
    return LosslessDocBin(batch.docs)


def _naming(batch: ParsedBatch, is_counted: bool, prefix: str) -> Naming:
    def name(number: int, doc: int, number_in_doc: int) -> str:
        if not batch.records:
            return f"{prefix}{number}" if is_counted else f"{prefix}{_BLANK}{number}{_BLANK}"
        passage = batch.records[doc]
        return f"{id_stem(passage.record_id)}-p{passage.number}-s{number_in_doc}"

    return name


def _ranked(by_rank: list[list[Sentence]], batch: ParsedBatch) -> list[tuple[int, Sentence]]:
    """Each sentence, with its place, once for each tree. The later ones get ids of their own."""
    assert batch.rankings
    log_probs = [column for ranking in batch.rankings for column in ranking.log_probs.T.tolist()]
    sentences = []
    for place, (column, *trees) in enumerate(zip(log_probs, *by_rank, strict=True)):
        for rank, (sentence, log_prob) in enumerate(zip(trees, column, strict=True), 1):
            comments = [c for c in sentence.comments if not RANK_COMMENT.match(c)]
            if rank > 1:
                comments = [
                    f"{comment}-rank{rank}" if comment_key(comment) == "sent_id" else comment
                    for comment in comments
                    if comment_key(comment) not in ("newdoc", "newpar")
                ]
            ranking = [f"# rank = {rank}", f"# probability = {math.exp(log_prob):.4g}"]
            sentence.comments = comments + ranking
            sentences += [(place, sentence)] * (log_prob > -math.inf)
    return sentences


def _json_line(sentence: Sentence, record_id: Any) -> str:
    words = []
    for row in sentence.words():
        values: list[Any] = [None if value == EMPTY else value for value in row]
        values[ID], values[FORM] = int(row[ID]), row[FORM]
        values[HEAD] = values[HEAD] and int(row[HEAD])
        words.append(dict(zip(map(str.lower, COLUMN_NAMES), values, strict=True)))
        if sentence.plus:
            words[-1] = other_cells(sentence, row) | words[-1]
    metadata = sentence.metadata()
    record: dict[str, Any] = {} if record_id is None else {"id": record_id}
    record.update(sent_id=metadata.get("sent_id"), text=metadata.get("text"), words=words)
    ranking = filter(None, map(RANK_COMMENT.fullmatch, sentence.comments))
    record.update({match[1]: json.loads(match[2]) for match in ranking})
    return json.dumps(record, ensure_ascii=False) + "\n"
