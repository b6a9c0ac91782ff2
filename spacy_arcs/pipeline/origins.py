"""Putting back what a Doc cannot hold of the CoNLL-U that it was read from.

That is the comments, MISC, DEPS, empty nodes, range lines, and the exact spelling of each value
that has not been edited since.
"""

from typing import NamedTuple

import numpy as np

from ..treebank.sentence import (
    CONFIDENCE,
    DEPREL,
    DEPS,
    EMPTY,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Row,
    Sentence,
    comment_key,
    with_misc,
)
from . import user_data
from .batch import DocBatch
from .from_conllu import Unit, doc_labels, split_units
from .words import Words

# The column that each of a word's labels goes to, in the order of `Words.labels`.
_COLUMNS = (DEPREL, UPOS, XPOS, FEATS, LEMMA)


class _Origin(NamedTuple):
    sentence: Sentence
    units: list[Unit]
    position: int  # into `units`
    tree_is_hidden: bool  # the Doc was not given the tree, and has none of its own


class Origins:
    """Finds the source of each token that is still as it was read, and merges it into its rows."""

    def __init__(self, batch: DocBatch, words: Words, token_rows: list[list[Row]]) -> None:
        self._token_rows = token_rows
        self._origins: dict[int, _Origin] = {}
        self.joined: set[int] = set()  # tokens that continue a multiword token
        for index, doc in enumerate(batch.docs):
            if sources := list(user_data.items(doc, user_data.SOURCE)):
                first, stop = batch.token_bounds[index : index + 2].tolist()
                labels = words.labels[slice(*words.token_of.searchsorted([first, stop]))]
                is_set = [column.any() for column in labels.T]
                for offset, (text, hidden) in sources:
                    token = batch.token_at_offset(index, offset)
                    if token is not None:
                        unset = [hidden and not flag for flag in is_set]
                        self._merge(
                            batch, words, range(token, stop), Sentence.from_text(text), unset
                        )

    def restore(self, first: int, stop: int) -> Sentence | None:
        """The source sentence with its edits, if it still consists of just these tokens."""
        origin = self._origins.get(first)
        if origin is None or len(origin.units) != stop - first:
            return None
        for token in range(first, stop):
            if token not in self._origins or self._origins[token].sentence is not origin.sentence:
                return None
        source = origin.sentence
        new_rows = [row for rows in self._token_rows[first:stop] for row in rows]
        pairs = list(zip(source.words(), new_rows, strict=True))
        same_tree = origin.tree_is_hidden or all(
            old[HEAD:DEPS] == new[HEAD:DEPS] for old, new in pairs
        )
        for old, new in pairs:
            # The enhanced graph would contradict a new tree.
            arcs = old[HEAD:MISC] if same_tree else [new[HEAD], new[DEPREL], EMPTY]
            if CONFIDENCE in old[MISC] and not same_tree:
                old[MISC] = with_misc(old[MISC], CONFIDENCE, None)
            old[LEMMA:MISC] = new[LEMMA:HEAD] + arcs
        if not same_tree:
            source.rows = [row for row in source.rows if "." not in row[ID]]
        return source

    def comments(self, token: int) -> list[str]:
        """Those of a source sentence that began at `token`, less its text."""
        origin = self._origins.get(token)
        if origin is None or origin.position:
            return []
        return [line for line in origin.sentence.comments if comment_key(line) != "text"]

    def _merge(
        self, batch: DocBatch, words: Words, tokens: range, sentence: Sentence, unset: list[bool]
    ) -> None:
        """Walk the Doc's tokens and the source's side by side, by their characters."""
        units = split_units(sentence)
        strings = batch.docs[batch.doc_of[tokens.start]].vocab.strings
        token, index, lead = tokens.start, 0, 0
        word = int(np.searchsorted(words.token_of, token))
        while token < tokens.stop and index < len(units):
            unit, rows, form = units[index], self._token_rows[token], batch.form(token)
            if lead == 0 and form == unit.text and len(rows) == len(unit.words):
                self._origins[token] = _Origin(sentence, units, index, unset[0])
                if index and not units[index - 1].ends_token and token - 1 in self._origins:
                    self.joined.add(token)
                for position, (old, new) in enumerate(zip(unit.words, rows, strict=True)):
                    labels = words.labels[word + position].tolist()
                    for column, read, label, absent in zip(
                        _COLUMNS, doc_labels(old), labels, unset, strict=True
                    ):
                        if absent or strings[read] == label:
                            new[column] = old[column]
                    new[FORM], new[MISC] = old[FORM], old[MISC]
                token, index, word = token + 1, index + 1, word + len(rows)
            elif lead <= 0:
                lead += len("".join(form.split()))
                token, word = token + 1, word + len(rows)
            else:
                lead -= len("".join(unit.text.split()))
                index += 1
