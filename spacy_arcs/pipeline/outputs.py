"""Writing a stream of parsed Docs as CoNLL-U, JSON Lines or a DocBin."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError
from ..files import PathLike, file_type, writing
from ..graph.enhanced import write_deps
from ..graph.word_lists import load_word_lists
from ..treebank.sentence import COLUMN_NAMES, EMPTY, FORM, HEAD, ID, Sentence, comment_key
from .doc_bins import DOC_BIN_TYPE, writing_doc_bin
from .streaming import ParsedBatch
from .to_conllu import SentenceWriter

_RANK_COMMENT = re.compile(r"# (rank|probability) = ((?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e-[0-9]+)?)$")
_FORMAT_OF = {".jsonl": "jsonl", DOC_BIN_TYPE: "spacy", ".html": "html"}


def choose_format(path: PathLike | None, given: str | None) -> str:
    return given or _FORMAT_OF.get(file_type(path or ""), "conllu")


def write_parses(
    batches: Iterable[ParsedBatch],
    path: PathLike | None,
    output_format: str | None = None,
    *,
    enhanced: bool = False,
    confidence: bool = False,
) -> None:
    """A file appears only once it is complete."""
    output_format = choose_format(path, output_format)
    if output_format == "spacy":
        if enhanced:
            raise InputError("a Doc has no place for enhanced arcs: write conllu or jsonl")
        with writing_doc_bin(path) as doc_bin:
            for doc in (doc for batch in batches for doc in batch.docs):
                doc_bin.add(doc)
        return
    encode = _json_line if output_format == "jsonl" else Sentence.to_text
    with writing(path) as file:
        for sentences in batch_sentences(batches, enhanced=enhanced, confidence=confidence):
            file.write("".join(map(encode, sentences)))
            file.flush()


def batch_sentences(
    batches: Iterable[ParsedBatch], *, enhanced: bool = False, confidence: bool = False
) -> Iterator[list[Sentence]]:
    writer = SentenceWriter(confidence=confidence)
    for batch in (batch for batch in batches if batch.docs):
        sentences = (
            _ranked(writer, batch) if batch.rankings else writer.convert(batch.docs, batch.openings)
        )
        for sentence in sentences if enhanced else ():
            write_deps(sentence, load_word_lists())
        yield sentences


def _ranked(writer: SentenceWriter, batch: ParsedBatch) -> list[Sentence]:
    """Each sentence once for each of its trees. The later ones get ids of their own."""
    assert batch.rankings
    start, by_rank = writer.n_sentences, []
    for docs in zip(*(ranking.docs for ranking in batch.rankings), strict=False):
        writer.n_sentences = start
        by_rank.append(writer.convert(docs, batch.openings))
    log_probs = [column for ranking in batch.rankings for column in ranking.log_probs.T.tolist()]
    sentences = []
    for trees, column in zip(zip(*by_rank, strict=True), log_probs, strict=True):
        for rank, (sentence, log_prob) in enumerate(zip(trees, column, strict=True), 1):
            comments = [c for c in sentence.comments if not _RANK_COMMENT.match(c)]
            if rank > 1:
                comments = [
                    f"{comment}-rank{rank}" if comment_key(comment) == "sent_id" else comment
                    for comment in comments
                    if comment_key(comment) not in ("newdoc", "newpar")
                ]
            ranking = [f"# rank = {rank}", f"# probability = {math.exp(log_prob):.4g}"]
            sentence.comments = comments + ranking
            sentences += [sentence] * (log_prob > -math.inf)
    return sentences


def _json_line(sentence: Sentence) -> str:
    words = []
    for row in sentence.words():
        values: list[Any] = [None if value == EMPTY else value for value in row]
        values[ID], values[FORM] = int(row[ID]), row[FORM]
        values[HEAD] = values[HEAD] and int(row[HEAD])
        words.append(dict(zip(map(str.lower, COLUMN_NAMES), values, strict=True)))
    metadata = sentence.metadata()
    record = {"sent_id": metadata.get("sent_id"), "text": metadata.get("text"), "words": words}
    ranking = filter(None, map(_RANK_COMMENT.fullmatch, sentence.comments))
    record.update({match[1]: json.loads(match[2]) for match in ranking})
    return json.dumps(record, ensure_ascii=False) + "\n"
