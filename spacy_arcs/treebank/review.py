"""Ordering parsed sentences for an annotator, with the least certain first."""

import math
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from statistics import fmean
from typing import NamedTuple

from ..errors import InputError
from ..faults import FaultHandler
from ..files import (
    DEFAULT_ENCODING,
    PathLike,
    check_output,
    choose_output_format,
    display_name,
    files_in,
    writing,
)
from .columns import Columns, check_columns, columns_of, format_sentences, header
from .reader import CONLLU_TYPES, read_sentences
from .sentence import CONFIDENCE, ID, MISC, REVIEW_COMMENT, Row, Sentence, comment_key

# An arc is doubtful if it is more likely wrong than right.
_DOUBTFUL = 0.5


class _Entry(NamedTuple):
    certainty: float
    n_words: int
    text: str
    header: str  # of the file that the text is to go in


def review(
    source: PathLike,
    output: PathLike | None = None,
    *,
    words: int | None = None,
    exclude: PathLike | None = None,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> None:
    """Write the sentences from `parse --confidence` again, with the least certain first.

    The output ends with the sentence that brings it to `words` words. Sentences whose text is in
    the file or folder `exclude` are left out.
    """
    if words is not None and words < 1:
        raise InputError(f"--words should be 1 or more, not {words}")
    choose_output_format(output, None, ["conllu"])
    sources = files_in(source, CONLLU_TYPES)
    done = files_in(exclude, CONLLU_TYPES) if exclude else []
    check_output(output, [*sources, *done])
    excluded = set(
        map(Sentence.fingerprint, read_sentences(done, encoding=encoding, on_fault=on_fault))
    )
    sentences = read_sentences(sources, encoding=encoding, on_fault=on_fault)
    entries = _make_entries(_needing_confidences(sentences, source), excluded)
    n_written = 0
    with closing(_least_certain_first(entries)) as ordered, writing(output) as file:
        for entry in ordered:
            file.write(entry.text if n_written else entry.header + entry.text)
            n_written += entry.n_words
            if words and n_written >= words:
                break


def _needing_confidences(sentences: Iterable[Sentence], source: PathLike) -> Iterator[Sentence]:
    """Pass the sentences on, and in the end refuse them if none has had a confidence."""
    has_any = False
    for sentence in sentences:
        has_any = has_any or any(f"{CONFIDENCE}=" in row[MISC] for row in sentence.rows)
        yield sentence
    if not has_any:
        raise InputError(
            f"{display_name(source)} has no confidences: make it with parse --confidence"
        )


def _make_entries(sentences: Iterable[Sentence], excluded: set[int]) -> Iterator[_Entry]:
    columns: Columns = ()
    for sentence in sentences:
        columns = columns or columns_of(sentence)
        check_columns(sentence, columns)
        if sentence.fingerprint() not in excluded:
            certainty = _note_doubts(sentence)
            (text,) = format_sentences([sentence], columns)
            yield _Entry(certainty, len(sentence.words()), text, header(columns))


def _note_doubts(sentence: Sentence) -> float:
    """Add the comments for the annotator, and return the sentence's certainty.

    That is the share of its arcs that are expected to be right. So the least certain sentence has
    the most errors for each word that must be read, whatever its length.
    """
    confidences = {word[ID]: _read_confidence(word, sentence) for word in sentence.words()}
    certainty = fmean(confidences.values())
    # Out of its place, a sentence opens no document and no paragraph.
    sentence.comments = [
        line
        for line in sentence.comments
        if comment_key(line) not in ("newdoc", "newpar") and not REVIEW_COMMENT.match(line)
    ]
    sentence.comments.append(f"# certainty = {certainty:.3f}")
    if doubtful := [word for word, value in confidences.items() if value < _DOUBTFUL]:
        sentence.comments.append(f"# doubtful_words = {' '.join(doubtful)}")
    return certainty


def _read_confidence(word: Row, sentence: Sentence) -> float:
    """Read it from MISC. An arc with none was given to the parser, and counts as certain."""
    items = dict(item.partition("=")[::2] for item in word[MISC].split("|"))
    try:
        value = float(items.get(CONFIDENCE, 1))
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        cause = f"the {CONFIDENCE} of word {word[ID]} is not from 0 to 1, in {sentence.describe()}"
        raise InputError.at(sentence.source, sentence.line, cause)
    return value


def _least_certain_first(entries: Iterable[_Entry]) -> Generator[_Entry, None, None]:
    """Sort in a temporary file, so that memory stays flat. Ties keep their order."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE entries (certainty, n_words, text, header)")
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", entries)
        rows = database.execute("SELECT * FROM entries ORDER BY certainty, rowid")
        yield from map(_Entry._make, rows)
