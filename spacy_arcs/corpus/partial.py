"""Keeping all that partly annotated CoNLL-U has, while its gaps are filled."""

from collections import defaultdict

import numpy as np
from spacy.vocab import Vocab

from ..doc.constraints import FixedArc, store_constraints
from ..doc.words import Words
from ..formats.cells import Cells
from ..formats.from_conllu import TableDocs
from ..formats.labels import label_ids
from ..treebank.sentence import DEPREL, EMPTY, FEATS, UPOS
from ..treebank.table import Table
from ..trees import NONE, ROOT


def fix_arcs(made: TableDocs) -> None:
    """Turn the table's heads, relations and UPOS tags into constraints on its bare Docs."""
    table, units = made.table, made.table.units
    unit_of = np.arange(len(units.texts)).repeat(np.diff(units.word_bounds))
    # A constraint names a word by the offset of its Token, and by its position in that.
    offsets = made.offsets[unit_of].tolist()
    positions = (np.arange(len(unit_of)) - units.word_bounds[unit_of]).tolist()
    docs = made.doc_of.repeat(np.diff(table.bounds)).tolist()
    arcs: dict[tuple[int, int], list[FixedArc]] = defaultdict(list)
    for word, (head, row) in enumerate(zip(table.heads.tolist(), table.words, strict=True)):
        # Some treebanks give the root another label, which a Doc cannot hold.
        label = "" if row[DEPREL] == EMPTY or head == ROOT else row[DEPREL]
        if head == NONE and not label and row[UPOS] == EMPTY:
            continue
        head_offset = offsets[head] - offsets[word] if head >= 0 else 0
        head_position = positions[head] if head >= 0 else head
        arc = FixedArc(positions[word], head_offset, head_position, label, row[UPOS])
        arcs[docs[word], offsets[word]].append(arc)
    for (doc, offset), its_arcs in arcs.items():
        store_constraints(made.docs[doc], offset, its_arcs)


def with_given_tags(words: Words, table: Table, vocab: Vocab) -> Words:
    """Put each tag and lemma that the table has in place of the predicted one."""
    given = label_ids(Cells.from_array(table.cells), vocab.strings.add)
    # Only where some word of the sentence has features does an empty cell mean "none".
    has_features = np.logical_or.reduceat(table.cells[:, FEATS] != EMPTY, table.bounds[:-1])
    is_given = {
        # This holds for a UPOS that a Doc cannot hold too: the writer then takes the table's.
        "upos": table.cells[:, UPOS] != EMPTY,
        "xpos": given["xpos"] != 0,
        "feats": (given["feats"] != 0) & has_features.repeat(np.diff(table.bounds)),
        "lemma": given["lemma"] != 0,
    }
    tags = {name: np.where(is_given[name], given[name], words.labels[name]) for name in is_given}
    return words._replace(labels=words.labels | tags)
