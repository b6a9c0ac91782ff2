"""From a batch of Docs to its predicted words, sentences, tags and trees."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..model.common import Layer
from ..model.encoder import WINDOW
from ..model.tagging import best_combinations
from ..model.word_vectors import count_words
from ..transitions.greedy import greedy_search
from ..transitions.state import MAX_WORDS
from ..transitions.systems import System
from ..trees import ROOT, Floats, Ints, bounds_of, pack
from . import fused, user_data
from .batch import DEP, FREE, LABEL_ATTRS, LEMMA, MORPH, NO_START, POS, START, DocBatch
from .expansions import NO_EXPANSION, apply_rule, find_rule, rule_parts
from .inventory import TAG_TASKS, Inventory, LabelSet
from .lemmas import predict_lemmas
from .words import ROOT_ID, Words, spread_starts


def predict_words(model: Layer, system: System, inventory: Inventory, batch: DocBatch) -> Words:
    """The lemmas' strings are added to the Docs' vocabulary; the Docs are left as they are."""
    if not len(batch):
        nothing = np.zeros(0, np.int64)
        return Words(nothing, nothing, nothing, np.zeros((0, len(LABEL_ATTRS)), np.uint64), {})
    X = model.predict(batch)
    starts = batch.starts.copy()
    for tokens in _in_runs((starts == FREE).nonzero()[0]):
        features = model.get_ref("gaps").predict(gap_inputs(batch, X, tokens))
        starts[tokens] = np.where(_best(model.get_ref("starts"), features), START, NO_START)
    forms = _expand_tokens(model.get_ref("expansion"), inventory.sets["expansion"], batch, X)
    token_of = np.arange(len(batch))
    if forms:
        token_of = token_of.repeat(count_words(len(batch), forms))
        starts = spread_starts(starts, token_of)
        X = model.get_ref("words").predict((X, word_parts(batch, forms)))
    heads = _parse(model.get_ref("moves"), system, X, bounds_of(starts == START))

    labels = np.zeros((len(X), len(LABEL_ATTRS)), np.uint64)
    labels[:, DEP] = ROOT_ID
    for dependents in _in_runs((heads != ROOT).nonzero()[0]):
        features = model.get_ref("arcs").predict(arc_inputs(heads, X, dependents))
        labels[dependents, DEP] = inventory.sets["deprel"].ids[
            _best(model.get_ref("deprel"), features)
        ]
    tags = best_combinations([*map(model.get_ref, TAG_TASKS)], inventory.tags.combinations, X)
    labels[:, POS : MORPH + 1] = inventory.tags.ids[tags]
    words = Words(token_of, starts, heads, labels, forms)
    if inventory.lemmatizer:
        labels[:, LEMMA] = predict_lemmas(inventory, batch, words, tags)
    return words


def gap_inputs(batch: DocBatch, X: Floats, tokens: Ints) -> tuple[Floats, Ints, Ints]:
    """What decides whether a sentence starts at each of `tokens`, none of which opens a Doc."""
    return X, tokens[:, None] - np.arange(2), batch.spacing[tokens]


def arc_inputs(heads: Ints, X: Floats, dependents: Ints) -> tuple[Floats, Ints, None]:
    return X, np.array([dependents, heads[dependents]]).T, None


def word_parts(batch: DocBatch, forms: dict[int, Sequence[str]]) -> dict[int, Sequence[str]]:
    """The names under which the network knows the words of each fused token."""
    return {token: rule_parts(find_rule(batch.form(token), forms[token])) for token in forms}


def cut_long_sentences(bounds: Ints) -> Ints:
    """Bounds with further ones added, so that no piece is longer than the parser's state."""
    if bounds[-1] <= MAX_WORDS:
        return bounds
    too_long = np.flatnonzero(np.diff(bounds) > MAX_WORDS)
    cuts = [np.arange(bounds[i] + MAX_WORDS, bounds[i + 1], MAX_WORDS) for i in too_long]
    return np.sort(np.concatenate([bounds, *cuts]))


def _in_runs(indices: Ints) -> Iterator[Ints]:
    """A few at a time, which bounds the memory for a long Doc."""
    return (indices[first : first + WINDOW] for first in range(0, len(indices), WINDOW))


def _best(layer: Layer, X: Floats) -> Ints:
    return layer.predict(X).argmax(1)


def _parse(scorer: Layer, system: System, X: Floats, bounds: Ints) -> Ints:
    pieces = cut_long_sentences(bounds)
    heads = np.empty(len(X), np.int64)
    for first, last in pack(pieces, WINDOW):
        start, stop = pieces[first], pieces[last]
        found = greedy_search(
            system, scorer.predict(X[start:stop]), pieces[first : last + 1] - start
        )
        heads[start:stop] = np.where(found == ROOT, ROOT, found + start)
    if len(pieces) > len(bounds):
        # The root of a sentence's first piece adopts those of its other pieces.
        roots = np.flatnonzero(heads == ROOT)
        chief = roots[pieces.searchsorted(bounds[bounds.searchsorted(roots, "right") - 1])]
        heads[roots] = np.where(chief == roots, ROOT, chief)
    return heads


def _expand_tokens(
    layer: Layer, rules: LabelSet, batch: DocBatch, X: Floats
) -> dict[int, Sequence[str]]:
    """The words of each fused token: those that its Doc already records, or else predicted."""
    forms = fused.fused_forms(fused.read_records(batch))
    if len(rules) < 2:
        return forms
    is_given = np.array([user_data.has(doc, user_data.WORDS_GIVEN) for doc in batch.docs])
    candidates = np.flatnonzero(~is_given[batch.doc_of])
    none = rules.names.index(NO_EXPANSION)
    for tokens in _in_runs(candidates):
        scores = layer.predict(X[tokens])
        for row in np.flatnonzero(scores.argmax(1) != none):
            token = int(tokens[row])
            better = np.flatnonzero(scores[row] > scores[row, none])
            for rule in better[np.argsort(-scores[row, better])]:
                if words := apply_rule(rules.names[rule], batch.form(token)):
                    forms.setdefault(token, words)
                    break
    return forms
