"""Completing partly annotated CoNLL-U."""

from collections.abc import Callable, Sequence

import numpy as np
from spacy.tokens import Doc

from ..doc import user_data
from ..doc.batch import LABEL_ATTRS, DocBatch
from ..doc.constraints import FixedArc, store_constraints
from ..doc.words import read_words, write_words
from ..errors import InputError
from ..faults import FaultHandler, skip_or_raise
from ..formats.from_conllu import label_ids
from ..pipeline.k_best import Ranking
from ..treebank.sentence import DEPREL, EMPTY, FEATS, UPOS, Sentence
from ..trees import NONE


def complete(
    parse: Callable[[list[Doc]], list[Ranking]],
    docs: list[Doc],
    sentences: list[Sentence],
    on_fault: FaultHandler | None,
) -> list[tuple[Sentence, Ranking]]:
    """Parse the bare Docs made from these sentences, keeping all that the sentences have."""
    _fix_arcs(docs, sentences)
    try:
        rankings = parse(docs)
    except InputError as error:
        if len(docs) > 1:
            halves = slice(len(docs) // 2), slice(len(docs) // 2, None)
            return [x for h in halves for x in complete(parse, docs[h], sentences[h], on_fault)]
        fault = InputError.at(sentences[0].source, sentences[0].line, str(error))
        skip_or_raise(fault, len(sentences[0].to_text()), on_fault)
        return []
    for ranked in zip(*(ranking.docs for ranking in rankings), strict=True):
        _restore_tags(ranked, sentences)
        for doc in ranked:
            user_data.clear(doc, user_data.CONSTRAINTS)
    return list(zip(sentences, rankings, strict=True))


def _fix_arcs(docs: Sequence[Doc], sentences: Sequence[Sentence]) -> None:
    """Turn each sentence's heads and labels into constraints on the bare Doc made from it."""
    batch = DocBatch(docs)
    token_of = read_words(batch).token_of
    offsets = batch.offsets[token_of].tolist()
    positions = (np.arange(len(token_of)) - token_of.searchsorted(token_of)).tolist()
    first = 0
    for doc, sentence in zip(docs, sentences, strict=True):
        arcs: dict[int, list[FixedArc]] = {}
        for word, (head, row) in enumerate(zip(sentence.heads(), sentence.words(), strict=True)):
            offset, label = offsets[first + word], "" if row[DEPREL] == EMPTY else row[DEPREL]
            if head >= 0:
                target = offsets[first + head] - offset, positions[first + head]
            else:
                # Some treebanks give the root another label, which a Doc cannot hold.
                target, label = (0, head), label * (head == NONE)
            if head != NONE or label or row[UPOS] != EMPTY:
                arcs.setdefault(offset, []).append(
                    FixedArc(positions[first + word], *target, label, row[UPOS])
                )
        for offset, its_arcs in arcs.items():
            store_constraints(doc, offset, its_arcs)
        first += len(sentence.words())


def _restore_tags(docs: Sequence[Doc], sentences: Sequence[Sentence]) -> None:
    """Put each tag and lemma that the sentences have in place of the predicted one."""
    batch = DocBatch(docs)
    words = read_words(batch)
    rows = [sentence.words() for sentence in sentences]
    given = label_ids(docs[0].vocab, [row for its in rows for row in its], len(words.heads))
    given["deprel"][:] = 0
    # Only where some word has features does an empty cell mean "none".
    has_features = [any(row[FEATS] != EMPTY for row in its) for its in rows]
    given["feats"][~np.repeat(has_features, [*map(len, rows)])] = 0
    labels = {name: np.where(ids != 0, ids, words.labels[name]) for name, ids in given.items()}
    # A UPOS that a Doc cannot hold is written back wherever the Doc has none.
    has_upos = np.array([row[UPOS] != EMPTY for its in rows for row in its])
    labels["upos"][has_upos] = given["upos"][has_upos]
    write_words(batch, words._replace(labels=labels), LABEL_ATTRS)
