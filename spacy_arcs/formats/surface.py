"""How a batch's tokens lie in its text: their spacing, and their multiword tokens."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..doc import user_data
from ..doc.batch import START, DocBatch
from ..doc.words import Words
from ..treebank.sentence import COLUMN_NAMES, EMPTY, FORM, ID, MISC, Row, Sentence
from ..treebank.spacing import count_line_breaks, layout_misc
from .labels import cell_of

# What a Doc opens: "newdoc" with any id, "newpar", both or neither.
Opening = Sequence[str]

_misc = lru_cache(maxsize=1024)(layout_misc)


class Surface:
    """Adds to the words' rows all that CoNLL-U says of the text, and cuts them into sentences.

    The Tokens "I", "do", "n't", "\\n" and "care", of which "n't" is joined to "do", become

        # text = I don't care
        1    I
        2-3  don't  SpacesAfter=\\n
        2    do
        3    n't
        4    care   SpaceAfter=No

    A token's spacing goes on the row that *shows* it in the text. That is the range line of a
    multiword token, and any other token's own row.
    """

    def __init__(
        self,
        batch: DocBatch,
        words: Words,
        rows: list[Row],
        joined: set[int],
        openings: Sequence[Opening],
        next_opens: bool,
    ) -> None:
        """`joined` has tokens that continue a multiword token, beyond those that the Docs mark."""
        self._rows = rows
        self._first_words: list[int] = words.token_bounds.tolist()
        self._texts: list[str] = np.array(batch.forms, object)[batch.type_of].tolist()
        has_space = batch.has_space_at[batch.positions].view(np.int8)
        self._gaps: list[str] = np.array(["", " "], object)[has_space].tolist()  # after each token
        self._leading: dict[int, str] = defaultdict(str)  # before a Doc's first token
        self._openings: dict[int, Opening] = {}  # by a Doc's first token
        # A multiword token of several Tokens is shown at its last, and the others have None.
        self._shown: list[Row | None] = list(map(rows.__getitem__, self._first_words[:-1]))
        self._ranges: list[tuple[int, Row]] = []  # each with the word that it comes before
        self._read_whitespace(batch)
        self._read_openings(batch, openings, next_opens)
        self._add_ranges(joined | _joined_tokens(batch), words)
        self._parts_of_text = self._add_spacing()

    def opening(self, token: int) -> Opening:
        """Say what a sentence that begins at this token opens."""
        if token in self._openings:
            return self._openings[token]
        gap = self._gaps[token - 1]
        return ["newpar"] if gap != " " and count_line_breaks(gap) >= 2 else []

    def sentence(self, first: int, stop: int) -> Sentence:
        """Make a sentence of these tokens, with its range lines, spacing and `# text`."""
        start, end = self._first_words[first], self._first_words[stop]
        rows = self._rows[start:end]
        low, high = bisect_left(self._ranges, (start,)), bisect_left(self._ranges, (end,))
        for word, row in reversed(self._ranges[low:high]):
            rows.insert(word - start, row)
        text = "".join(self._parts_of_text[first:stop]).rstrip()
        return Sentence([f"# text = {text}"], rows)

    def _read_whitespace(self, batch: DocBatch) -> None:
        bounds = batch.token_bounds.tolist()
        docs = batch.doc_at[batch.spaces].tolist()
        next_tokens = batch.positions.searchsorted(batch.spaces).tolist()
        for doc, token, text in zip(docs, next_tokens, batch.space_texts(), strict=True):
            if token > bounds[doc]:
                self._gaps[token - 1] += text
            elif token < bounds[doc + 1]:
                self._leading[token] += text

    def _read_openings(
        self, batch: DocBatch, openings: Sequence[Opening], next_opens: bool
    ) -> None:
        opens_after = [*map(bool, openings[1:]), next_opens]
        for doc, (first, stop) in enumerate(pairwise(batch.token_bounds.tolist())):
            if first == stop:
                continue
            self._openings[first] = openings[doc]
            # CoNLL-U allows no SpaceAfter=No before a new paragraph.
            if opens_after[doc] and not self._gaps[stop - 1]:
                self._gaps[stop - 1] = " "

    def _add_ranges(self, joined: set[int], words: Words) -> None:
        """Make a range line for each fused token, and for each run of joined Tokens."""
        opens_sentence = words.starts[words.token_bounds[:-1]] == START
        last = -1
        for first in sorted({*words.fused_forms, *(token - 1 for token in joined)}):
            if first <= last:
                continue
            last, spelling = first, self._texts[first]
            while last + 1 in joined and not opens_sentence[last + 1]:
                if len((spelling + self._gaps[last] + self._texts[last + 1]).split()) > 1:
                    break  # merging Tokens has put a space in it
                last += 1
                spelling += self._texts[last]
            self._add_range(first, last, spelling)

    def _add_range(self, first: int, last: int, spelling: str) -> None:
        first_word, last_word = self._first_words[first], self._first_words[last + 1] - 1
        if first_word == last_word:
            return
        row = [EMPTY] * len(COLUMN_NAMES)
        row[ID] = f"{self._rows[first_word][ID]}-{self._rows[last_word][ID]}"
        row[FORM] = cell_of(spelling)
        self._ranges.append((first_word, row))
        self._shown[first:last] = [None] * (last - first)
        self._shown[last] = row
        self._texts[last] = spelling
        if first < last and first in self._leading:
            self._leading[last] = self._leading.pop(first)

    def _add_spacing(self) -> list[str]:
        """Fill in MISC where that is empty, and return each token's part of `# text`."""
        parts, leading = [], self._leading
        tokens = zip(self._shown, self._texts, self._gaps, strict=True)
        for token, (row, text, gap) in enumerate(tokens):
            if row is None:
                parts.append("")
                continue
            form = row[FORM]
            if (gap != " " or form != text or token in leading) and row[MISC] == EMPTY:
                row[MISC] = _misc(leading.get(token, ""), gap, text if text != form else "")
            parts.append(form + " " if gap else form)
        return parts


def _joined_tokens(batch: DocBatch) -> set[int]:
    """Find the tokens that the tokenizer has marked as continuing a multiword token."""
    tokens = {
        batch.token_at_offset(index, offset)
        for index, doc in enumerate(batch.docs)
        for offset, _ in user_data.items(doc, user_data.JOINED)
    }
    return {token for token in tokens if token}  # the first token can continue nothing
