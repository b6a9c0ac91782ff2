"""Syntactic words, and how they are read from and written to Docs.

A whitespace Token holds no word, and most others hold one. A *fused* token, whose words do not
spell it (French "du"), holds several: it shows the arc and tags of its *top* word, the one nearest
the root, and `fused` keeps the rest.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from spacy import attrs
from spacy.strings import get_string_id

from ..arrays import Bools, Ints, bounds_of
from ..jit import kernel
from ..treebank.sentence import EMPTY
from ..trees import NONE, ROOT
from . import fused, user_data
from .batch import LABEL_ATTRS, NO_START, START, DocBatch, Labels

# That of the one example which `nlp.initialize()` makes up when it is given none.
PLACEHOLDER_TEXT = "x y z "

ROOT_LABEL = "ROOT"
ROOT_ID = get_string_id(ROOT_LABEL)
# A head needs a label to show in a Doc. This one stands in where the label is unknown.
NO_LABEL_ID = get_string_id(EMPTY)

# A kernel needs ids in the type of the arrays that hold them.
_ROOT_IDS = np.uint64(ROOT_ID), np.uint64(get_string_id("root"))
_NO_LABEL = np.uint64(NO_LABEL_ID)

_SPACE_LABELS = {"deprel": "dep", "upos": "SPACE", "xpos": "_SP", "feats": EMPTY, "lemma": ""}
_SPACE_IDS = {name: np.uint64(get_string_id(label)) for name, label in _SPACE_LABELS.items()}


class Words(NamedTuple):
    """The words of a `DocBatch`. Arrays have one item for each word."""

    token_of: Ints
    starts: Ints  # START, FREE or NO_START
    heads: Ints  # see `trees`
    labels: Labels
    fused_forms: fused.FusedForms

    @classmethod
    def unannotated(cls, token_of: Ints, starts: Ints, fused_forms: fused.FusedForms) -> "Words":
        """Make words that have no heads and no labels."""
        n_words = len(token_of)
        return cls(token_of, starts, np.full(n_words, NONE), no_labels(n_words), fused_forms)

    @property
    def token_bounds(self) -> Ints:
        """Each token's first word, followed by the number of words."""
        if not self.fused_forms:
            return np.arange(len(self.token_of) + 1)
        return bounds_of(np.diff(self.token_of, prepend=-1) > 0)

    def sentence_bounds(self) -> Ints:
        """Return each sentence's first word, followed by the number of words."""
        return bounds_of(self.starts == START)

    def bare(self) -> "Words":
        """Return the same words and sentences, with no annotation."""
        return self.unannotated(self.token_of, self.starts, self.fused_forms)


def no_labels(n_words: int) -> Labels:
    """Return labels that are all unknown."""
    return {name: np.zeros(n_words, np.uint64) for name in LABEL_ATTRS}


def read_words(batch: DocBatch, *, as_gold: bool = False) -> Words:
    """Read the words as the Docs now have them.

    spaCy stores a root and a missing head alike. With `as_gold` only the root label makes a root;
    otherwise any label does.
    """
    labels = {name: ids[batch.positions] for name, ids in batch.labels_at.items()}
    tokens = np.arange(len(batch))
    heads: Ints = np.empty_like(tokens)
    is_whole = _read_heads(batch.positions, batch.distances_at, labels["deprel"], as_gold, heads)
    if is_whole:  # then the trees alone say where the sentences start
        starts: Ints = np.full(len(heads), START, np.int8)
    else:
        starts = _starts_among_fragments(batch, heads)
    _clear_starts_under_arcs(heads, starts)
    entries = fused.read_entries(batch)
    if not entries:
        return Words(tokens, starts, heads, labels, {})
    token_of, heads, labels = fused.expand(batch, entries, starts, heads, labels)
    return Words(token_of, spread_starts(starts, token_of), heads, labels, fused.forms_of(entries))


@kernel
def _read_heads(
    positions: Ints, distances_at: Ints, relations: Ints, as_gold: bool, heads: Ints
) -> bool:
    """Fill in each token's head, and say whether all are known. A head on whitespace is not."""
    n_unknown = 0
    for token, position in enumerate(positions):
        relation = relations[token]
        target = position + distances_at[position]
        if relation == 0:
            head = NONE
        elif target != position:
            head = np.searchsorted(positions, target)
            if head == len(positions) or positions[head] != target:
                head = NONE
        elif as_gold:
            head = ROOT if relation in _ROOT_IDS else NONE
        else:
            head = NONE if relation == _NO_LABEL else ROOT
        heads[token] = head
        n_unknown += head == NONE
    return n_unknown == 0


@kernel
def _clear_starts_under_arcs(heads: Ints, starts: Ints) -> None:
    """No sentence can start at a word if an arc passes over the gap before it."""
    furthest_head = -1
    for word in range(len(heads)):
        if word <= furthest_head:
            starts[word] = NO_START
        furthest_head = max(furthest_head, heads[word])
    earliest_head = len(heads)
    for word in range(len(heads) - 1, -1, -1):
        if heads[word] >= 0:
            earliest_head = min(earliest_head, heads[word])
        if word > earliest_head:
            starts[word] = NO_START


def write_words(
    batch: DocBatch, words: Words, names: Iterable[str], others: Mapping[int, Ints] | None = None
) -> None:
    """Write the heads, the sentence starts and the labels with these `names` to the Docs.

    "deprel" must be among the names, and the labels' strings must be in the Docs' vocabulary.
    `others` has further attributes to write in the same pass, with a value for each position.
    """
    for doc in batch.docs:
        if doc.user_data:
            user_data.clear(doc, user_data.WORDS)
    heads = words.heads
    starts = words.starts
    labels = {name: words.labels[name] for name in names}
    if words.fused_forms:
        token_bounds = words.token_bounds
        tops, heads = fused.write_entries(
            batch, token_bounds, heads, words.labels, words.fused_forms
        )
        starts = starts[token_bounds[:-1]]
        labels = {name: ids[tops] for name, ids in labels.items()}
    # spaCy stores a head as its distance from the dependent.
    distances: Ints = batch.positions.take(heads, mode="clip") - batch.positions
    distances[heads < 0] = 0
    if len(batch.spaces):
        distances, starts, labels = _add_spaces(batch, distances, starts, labels)

    columns = {LABEL_ATTRS[name]: ids for name, ids in labels.items()}
    columns[attrs.HEAD] = distances.view(np.uint64)
    columns.update(others or {})
    attributes = list(columns)
    values: Any = np.empty((len(distances), len(attributes)), np.uint64)
    for index, column in enumerate(columns.values()):
        values[:, index] = column
    bounds = batch.bounds.tolist()
    for doc, first, stop in zip(batch.docs, bounds, bounds[1:], strict=False):
        doc.from_array(attributes, values[first:stop])

    # spaCy has now derived the starts from the heads, and may have them wrong.
    is_doubtful = np.zeros(len(batch.docs), bool)
    _find_doubtful(distances, labels["deprel"] == 0, starts, batch.doc_at, is_doubtful)
    for index in is_doubtful.nonzero()[0].tolist():
        wanted: Any = starts[bounds[index] : bounds[index + 1]].astype(np.uint64)
        batch.docs[index].from_array([attrs.SENT_START], wanted)


@kernel
def _find_doubtful(
    distances: Ints, is_headless: Bools, starts: Ints, doc_at: Ints, is_doubtful: Bools
) -> None:
    """Flag each Doc in which spaCy might not find some sentence's start.

    In one pass from left to right it carries a start up to the root. That fails if a head is
    missing, or if the way from the first word to the root ever turns left.
    """
    for position in range(len(distances)):
        above = position
        while starts[position] == START and distances[above] > 0:
            above += distances[above]
        if is_headless[position] or (starts[position] == START and distances[above] < 0):
            is_doubtful[doc_at[position]] = True


def word_types(batch: DocBatch, words: Words) -> tuple[list[str], Ints]:
    """Return a list of forms, and the index in it of each word's form."""
    if not words.fused_forms:
        return batch.forms, batch.type_of
    forms = list(batch.forms)
    type_of = batch.type_of[words.token_of]
    token_bounds = words.token_bounds
    for token, its_forms in words.fused_forms.items():
        new_types = range(len(forms), len(forms) + len(its_forms))
        type_of[token_bounds[token] : token_bounds[token + 1]] = new_types
        forms += its_forms
    return forms, type_of


def word_forms(batch: DocBatch, words: Words) -> list[str]:
    """Return each word's form."""
    forms, type_of = word_types(batch, words)
    return list(map(forms.__getitem__, type_of.tolist()))


def match_words(words: Words, others: Words) -> Ints:
    """Find the nearest of `others` to each word. They may differ in which tokens hold several."""
    position = np.arange(len(words.token_of)) - words.token_bounds[words.token_of]
    bounds = others.token_bounds
    return np.minimum(bounds[words.token_of] + position, bounds[words.token_of + 1] - 1)


def spread_starts(starts: Ints, token_of: Ints) -> Ints:
    """Turn the tokens' starts into the words'. No sentence starts inside a token."""
    spread = starts[token_of]
    spread[1:][token_of[1:] == token_of[:-1]] = NO_START
    return spread


def _starts_among_fragments(batch: DocBatch, heads: Ints) -> Ints:
    """Return the Docs' sentence starts, mended where spaCy has derived them from partial trees."""
    starts = batch.starts.copy()
    is_parsed = batch.any_in_doc(heads != NONE)
    has_gaps = batch.any_in_doc(heads == NONE)
    for index in np.unique(batch.doc_of[is_parsed & has_gaps]):
        tokens = slice(batch.token_bounds[index], batch.token_bounds[index + 1])
        if sources := dict(user_data.items(batch.docs[index], user_data.SOURCE)):
            is_start = np.isin(batch.offsets[tokens], list(sources))
        else:  # every root but the first opens a sentence; fragments join their neighbours
            sentence_of = np.cumsum(starts[tokens] == START)
            rooted = np.unique(sentence_of[heads[tokens] == ROOT])
            is_start = (starts[tokens] == START) & np.isin(sentence_of, rooted[1:])
        starts[tokens] = np.where(is_start, START, NO_START)
        starts[tokens.start] = START
    # Among whole trees, a sentence starts wherever no arc passes over.
    starts[is_parsed & ~has_gaps] = START
    return starts


def _add_spaces(
    batch: DocBatch, distances: Ints, starts: Ints, labels: Labels
) -> tuple[Ints, Ints, Labels]:
    r"""Turn arrays over tokens into arrays over positions, by filling in the whitespace.

    Each whitespace Token hangs from its *anchor*, which is usually the token before it. One that
    opens a sentence leans on the token after it instead, and takes over its start:

        position   "\n"    "Go"      "\n"      "home"
        distance    1       0         -1        -2
        start       START   NO_START  NO_START  NO_START
        deprel      dep     ROOT      dep       advmod
    """
    for vocab in batch.vocabs:
        for label in _SPACE_LABELS.values():
            vocab.strings.add(label, allow_transient=False)  # type: ignore[call-arg]
    size = batch.bounds[-1]
    spaces = batch.spaces
    anchors = batch.anchor_spaces()
    lone = spaces[anchors == spaces]  # the first position of a Doc with no token is its root

    labels_at = {}
    for name, ids in labels.items():
        ids_at = np.zeros(size, np.uint64)
        ids_at[batch.positions] = ids
        ids_at[lone] = _SPACE_IDS[name]
        # Whitespace is given only the kinds of label that its anchor has, and keeps its own tags.
        ids_at[spaces] = np.where(ids_at[anchors], _SPACE_IDS[name], 0)
        if name != "deprel" and batch.has_tags:
            own = batch.labels_at[name][spaces]
            ids_at[spaces] = np.where(own, own, ids_at[spaces])
        labels_at[name] = ids_at
    labels_at["deprel"][lone] = ROOT_ID

    distances_at = np.zeros(size, np.int64)
    distances_at[batch.positions] = distances
    distances_at[spaces] = anchors - spaces
    distances_at[labels_at["deprel"] == 0] = 0

    starts_at = np.full(size, NO_START, np.int8)
    starts_at[batch.positions] = starts
    starts_at[lone] = START
    is_leaning = anchors > spaces
    leaned_on, first_leaning = np.unique(anchors[is_leaning], return_index=True)
    starts_at[spaces[is_leaning][first_leaning]] = starts_at[leaned_on]
    starts_at[leaned_on] = NO_START
    return distances_at, starts_at, labels_at
