"""Gold annotation, carried over to the tokens that the parser will see."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.training import Example

from ..arrays import Bools, Ints
from ..doc import user_data
from ..doc.batch import FREE, NO_START, START, DocBatch
from ..doc.words import (
    NO_LABEL_ID,
    ROOT_ID,
    Words,
    match_words,
    no_labels,
    read_words,
    spread_starts,
)
from ..errors import InputError
from ..layers.calibration import Arcs
from ..layers.losses import UNKNOWN_CLASS
from ..layers.word_vectors import count_words
from ..text.expansions import NO_EXPANSION, find_rule, is_learnable
from ..text.lemmatizer import marks_typo
from ..treebank.sentence import opening_words
from ..trees import NONE, ROOT, CycleError, contract, depths, renumber
from .inventory import LABEL_TASKS
from .predict import Prediction

_NOT_RELATIONS = np.array([ROOT_ID, NO_LABEL_ID, get_string_id("root")], np.uint64)


class Targets(NamedTuple):
    words: Words  # over the predicted tokens, in the sentences that are to be parsed
    start_classes: Ints  # for each token: 1, 0, or UNKNOWN_CLASS if preset or not annotated
    ids: dict[str, Ints]  # each task's string ids (by token for "expansion"); 0 where unknown
    rules: set[str]  # the expansion rules among them


def read_targets(predicted: DocBatch, reference: DocBatch) -> Targets:
    """Where the tokens differ, a merged token stands for its word nearest the root, and the first
    piece of a split token stands for the whole. The other pieces have no gold.
    """
    gold = read_words(reference, as_gold=True)
    _check_acyclic(reference, gold)
    gold.labels["lemma"][_find_misspelt(reference, gold)] = 0
    holder, exact = _match_tokens(predicted, reference)
    forms = {int(holder[token]): words for token, words in gold.fused_forms.items() if exact[token]}
    counts = count_words(len(predicted), forms)
    token_of = np.arange(len(predicted)).repeat(counts)
    gold_firsts = gold.token_bounds[:-1]
    if len(token_of) == len(gold.heads) and exact.all():
        heads, labels = gold.heads, gold.labels
    else:
        position = (np.arange(len(gold.heads)) - gold_firsts[gold.token_of]) * exact[gold.token_of]
        word_of = (counts.cumsum() - counts)[holder[gold.token_of]] + position
        tops, top_heads = contract(gold.heads, word_of)
        heads = np.full(len(token_of), NONE)
        heads[word_of[tops]] = top_heads
        labels = no_labels(len(token_of))
        for name in labels:
            labels[name][word_of[tops]] = gold.labels[name][tops]
        labels["lemma"][word_of[~exact[gold.token_of]]] = 0
    labels["deprel"][(heads < 0) | np.isin(labels["deprel"], _NOT_RELATIONS)] = 0

    # A predicted token takes the start of the first gold token that it holds.
    held, first_held = np.unique(holder, return_index=True)
    starts, trusted = np.full(len(predicted), NO_START, np.int8), np.zeros(len(predicted), bool)
    starts[held] = gold.starts[gold_firsts[first_held]]
    trusted[held] = _trusted_starts(reference, gold)[gold_firsts[first_held]]
    is_free = predicted.starts == FREE
    start_classes = np.where(is_free & trusted, starts == START, UNKNOWN_CLASS)
    word_starts = spread_starts(np.where(is_free, starts, predicted.starts), token_of)

    expansions = np.zeros(len(predicted), np.uint64)
    expansions[holder[exact]] = get_string_id(NO_EXPANSION)
    rules = set()
    for token, words in forms.items():
        expansions[token] = 0
        if is_learnable(predicted.form(token), words):
            rule = find_rule(predicted.form(token), words)
            expansions[token] = get_string_id(rule)
            rules.add(rule)
    ids = {task: labels[task] for task in LABEL_TASKS}
    words_seen = Words(token_of, word_starts, heads, labels, forms)
    return Targets(words_seen, start_classes, {**ids, "expansion": expansions}, rules)


def judge_arcs(prediction: Prediction, examples: Sequence[Example]) -> tuple[Arcs, Bools]:
    """The predicted arcs that have gold, and whether both their head and their label are right."""
    batch, words, arcs, *_ = prediction
    gold = read_targets(batch, DocBatch([example.reference for example in examples])).words
    match = match_words(words, gold)
    heads, labels = gold.heads[match], gold.labels["deprel"][match]
    is_right = (renumber(words.heads, match) == heads) & (
        (words.labels["deprel"] == labels) | (heads == ROOT)
    )
    known = (labels != 0) | (heads == ROOT)
    return Arcs(arcs.features[known], arcs.classes[known]), is_right[known]


def _find_misspelt(reference: DocBatch, gold: Words) -> Bools:
    """Flag typos, and all the pieces of a word that `goeswith` joins.

    Their lemmas are those of the words that were meant, which are often names and addresses.
    """
    feats, feats_of = reference.strings(gold.labels["feats"])
    relations, relation_of = reference.strings(gold.labels["deprel"])
    is_typo = np.array([marks_typo(x) for x in feats], bool)[feats_of]
    is_piece = np.array([x.partition(":")[0] == "goeswith" for x in relations], bool)[relation_of]
    misspelt = is_typo | is_piece
    misspelt[gold.heads[is_piece & (gold.heads >= 0)]] = True
    return misspelt


def _check_acyclic(reference: DocBatch, gold: Words) -> None:
    try:
        depths(gold.heads.tolist())
    except CycleError as error:
        token = gold.token_of[error.word]
        first, stop = reference.token_bounds[reference.doc_of[token] :][:2]
        around = opening_words([reference.form(i) for i in range(max(first, token - 4), stop)])
        raise InputError(
            f"the gold heads form a cycle through {reference.form(token)!r}, in {around}"
        ) from None


def _match_tokens(predicted: DocBatch, reference: DocBatch) -> tuple[Ints, Bools]:
    """For each gold token: the predicted one in which it begins, and whether they are the same."""
    if np.array_equal(predicted.token_bounds, reference.token_bounds) and np.array_equal(
        predicted.orths, reference.orths
    ):
        return np.arange(len(reference)), np.ones(len(reference), bool)
    (texts, bounds), (gold_texts, gold_bounds) = _characters(predicted), _characters(reference)
    for text, gold_text, doc in zip(texts, gold_texts, reference.docs, strict=True):
        if text != gold_text:
            raise InputError(
                "an example's two Docs differ in more than whitespace and case: "
                + opening_words(doc.text.split())
            )
    holder = bounds.searchsorted(gold_bounds[:-1], "right") - 1
    return holder, (bounds[holder] == gold_bounds[:-1]) & (bounds[holder + 1] == gold_bounds[1:])


def _characters(batch: DocBatch) -> tuple[list[str], Ints]:
    """Each Doc's text, folded and without whitespace, and the bounds of the tokens in them."""
    folded = ["".join(form.split()).casefold() for form in batch.forms]
    tokens: Sequence[str] = [folded[index] for index in batch.type_of.tolist()]
    bounds = batch.token_bounds.tolist()
    texts = ["".join(tokens[first:stop]) for first, stop in pairwise(bounds)]
    return texts, np.cumsum([0, *map(len, tokens)])


def _trusted_starts(reference: DocBatch, gold: Words) -> Bools:
    """Whether each word's start is annotation.

    In a Doc with some heads missing, spaCy makes up starts from the heads that it has. Those are
    right only inside and between whole trees, unless the Doc came from CoNLL-U.
    """
    from_file = np.array([user_data.has(doc, user_data.WORDS_GIVEN) for doc in reference.docs])
    doc_of = reference.doc_of[gold.token_of]
    has_heads = np.bincount(doc_of[gold.heads != NONE], minlength=len(from_file)) > 0
    sentence_of = np.cumsum(gold.starts == START)
    whole = np.bincount(sentence_of, gold.heads == NONE, 1)[sentence_of] == 0
    return (gold.starts != FREE) & ((from_file | ~has_heads)[doc_of] | (whole & np.roll(whole, 1)))
