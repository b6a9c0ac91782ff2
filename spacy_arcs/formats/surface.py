"""How a batch's tokens lie in its text: their spacing, and their multiword tokens."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Ints
from ..doc import user_data
from ..doc.batch import START, DocBatch
from ..doc.words import Words
from ..treebank.sentence import COLUMN_NAMES, FORM, ID, MISC, Sentence, UnsplitSentence
from ..treebank.spacing import count_line_breaks, layout_misc
from .cells import EMPTY_INDEX, NO_ENDING, Cells, Joiner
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
        cells: Cells,
        joined: set[int],
        openings: Sequence[Opening],
        next_opens: bool,
    ) -> None:
        """`joined` has tokens that continue a multiword token, beyond those that the Docs mark."""
        self._cells = cells
        self._first_words = words.token_bounds
        self._texts = np.array(batch.forms, object)[batch.type_of]
        self._has_gap: Bools = batch.has_space_at[batch.positions]  # after each token
        self._odd_gaps: dict[int, str] = {}  # those that hold a whitespace Token
        self._leading: dict[int, str] = defaultdict(str)  # before a Doc's first token
        self._openings: dict[int, Opening] = {}  # by a Doc's first token
        # A multiword token of several Tokens is shown at its last.
        self._is_shown = np.ones(len(batch), bool)
        self._read_whitespace(batch)
        self._read_openings(batch, openings, next_opens)
        self._add_ranges(self._find_ranges(joined | _joined_tokens(batch), words))
        self._add_spacing()

    def opening(self, token: int) -> Opening:
        """Say what a sentence that begins at this token opens."""
        if token in self._openings:
            return self._openings[token]
        gap = self._odd_gaps.get(token - 1)
        return ["newpar"] if gap and count_line_breaks(gap) >= 2 else []

    def sentences(self, token_bounds: Ints) -> list[Sentence]:
        """Make a sentence of each stretch of tokens, with its range lines, spacing and `# text`."""
        joiner, rows = Joiner(self._cells), self._cells.indices
        word_bounds = self._first_words[token_bounds]
        bodies = joiner.lines(rows, word_bounds + self._range_words.searchsorted(word_bounds))
        endings = np.where(self._has_gap[self._shown], ord(" "), NO_ENDING).astype(np.uint8)
        forms = rows[self._showing_rows, FORM]
        texts = joiner.join(forms, endings, self._shown.searchsorted(token_bounds))
        return [
            UnsplitSentence.of([f"# text = {text.rstrip()}"], body)
            for text, body in zip(texts, bodies, strict=True)
        ]

    def _gap(self, token: int) -> str:
        return self._odd_gaps.get(token) or (" " if self._has_gap[token] else "")

    def _read_whitespace(self, batch: DocBatch) -> None:
        bounds = batch.token_bounds.tolist()
        docs = batch.doc_at[batch.spaces].tolist()
        next_tokens = batch.positions.searchsorted(batch.spaces).tolist()
        for doc, token, text in zip(docs, next_tokens, batch.space_texts(), strict=True):
            if token > bounds[doc]:
                self._odd_gaps[token - 1] = self._gap(token - 1) + text
                self._has_gap[token - 1] = True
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
            if opens_after[doc]:
                self._has_gap[stop - 1] = True

    def _find_ranges(self, joined: set[int], words: Words) -> list[tuple[int, int]]:
        """List the first and last token of each fused token, and of each run of joined Tokens."""
        opens_sentence = words.starts[self._first_words[:-1]] == START
        ranges = []
        last = -1
        for first in sorted({*words.fused_forms, *(token - 1 for token in joined)}):
            if first <= last:
                continue
            last, spelling = first, self._texts[first]
            while last + 1 in joined and not opens_sentence[last + 1]:
                if len((spelling + self._gap(last) + self._texts[last + 1]).split()) > 1:
                    break  # merging Tokens has put a space in it
                self._is_shown[last] = False
                last += 1
                spelling += self._texts[last]
            if self._first_words[last + 1] - self._first_words[first] > 1:
                ranges.append((first, last))
                self._texts[last] = spelling
                if first in self._leading:
                    self._leading[last] = self._leading.pop(first)
        return ranges

    def _add_ranges(self, ranges: list[tuple[int, int]]) -> None:
        """Insert the range lines, and find the row that shows each token."""
        cells, first_words = self._cells, self._first_words
        firsts, lasts = np.array(ranges, np.int64).reshape(-1, 2).T
        self._range_words = first_words[firsts]  # the word that each range line comes before
        end_ids = cells.indices[[self._range_words, first_words[lasts + 1] - 1], ID].T.tolist()
        lines = np.full((len(ranges), len(COLUMN_NAMES)), EMPTY_INDEX)
        ids = [f"{cells.strings[first]}-{cells.strings[last]}" for first, last in end_ids]
        lines[:, ID] = cells.add(ids)
        lines[:, FORM] = cells.add(map(cell_of, self._texts[lasts]))
        cells.indices = np.insert(cells.indices, self._range_words, lines, axis=0)

        row_of = first_words[:-1] + self._range_words.searchsorted(first_words[:-1], "right")
        row_of[lasts] = self._range_words + np.arange(len(ranges))
        self._shown = np.flatnonzero(self._is_shown)
        self._showing_rows = row_of[self._shown]

    def _add_spacing(self) -> None:
        """Fill in MISC where that is empty."""
        cells = self._cells
        is_empty = cells.indices[self._showing_rows, MISC] == EMPTY_INDEX
        tokens, rows = self._shown[is_empty], self._showing_rows[is_empty]
        cells.indices[rows[~self._has_gap[tokens]], MISC] = cells.add([_misc("", "", "")])

        has_odd_whitespace = np.zeros(len(self._texts), bool)
        has_odd_whitespace[[*self._odd_gaps, *self._leading]] = True
        forms = np.array(cells.strings, object)[cells.indices[rows, FORM]]
        is_odd = has_odd_whitespace[tokens] | (forms != self._texts[tokens])
        values = []
        for token, form in zip(tokens[is_odd].tolist(), forms[is_odd], strict=True):
            original = "" if self._texts[token] == form else self._texts[token]
            values.append(_misc(self._leading.get(token, ""), self._gap(token), original))
        cells.indices[rows[is_odd], MISC] = cells.add(values)


def _joined_tokens(batch: DocBatch) -> set[int]:
    """Find the tokens that the tokenizer has marked as continuing a multiword token."""
    tokens = {
        batch.token_at_offset(index, offset)
        for index, doc in enumerate(batch.docs)
        if doc.user_data
        for offset, _ in user_data.items(doc, user_data.JOINED)
    }
    return {token for token in tokens if token}  # the first token can continue nothing
