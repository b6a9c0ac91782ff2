"""Gold annotation, carried over to the tokens that the parser will see."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..arrays import Bools, Ints, bounds_from_sizes
from ..doc.batch import FREE, NO_START, DocBatch, Labels
from ..doc.words import NO_LABEL_ID, ROOT_ID, Words, no_labels, read_words, spread_starts
from ..errors import InputError
from ..layers.word_vectors import count_words
from ..text.lemmatizer import marks_typo
from ..treebank.sentence import opening_words
from ..treebank.table import text_bounds
from ..trees import NONE, CycleError, check_acyclic, contract

_NOT_RELATIONS = np.array([ROOT_ID, NO_LABEL_ID, get_string_id("root")], np.uint64)


class Targets(NamedTuple):
    """A batch of examples, whose two sides may be cut into different tokens."""

    batch: DocBatch  # the Docs that the parser sees
    words: Words  # the gold, over the tokens of `batch`, in the sentences that are to be parsed
    reference: DocBatch
    reference_words: Words
    # For each token of `reference`:
    holder: Ints  # the token of `batch` in which it begins
    is_exact: Bools  # whether the two are the same
    # For each token of `batch`:
    first_held: Ints  # the first token of `reference` that begins in it, or NONE


def read_targets(batch: DocBatch, reference: DocBatch) -> Targets:
    """Carry the annotation of `reference` over to the tokens of `batch`.

    A merged token stands for its word nearest the root. The first part of a split token stands
    for the whole, and the other parts have no gold. Neither kind has a lemma:

        reference   the  e  -  mail  cannot    wait       heads  3 3 3 5 5 ROOT
        batch       the  e-mail      can  not  wait       heads  1 4 4 NONE ROOT

    Here `holder` is 0 1 1 1 2 4, and `first_held` is 0 1 4 NONE 5.
    """
    gold = read_words(reference, as_gold=True)
    _check_acyclic(reference, gold)
    gold.labels["lemma"][_find_misspelt(reference, gold)] = 0
    holder, is_exact = _match_tokens(batch, reference)
    fused_forms = {
        int(holder[token]): forms for token, forms in gold.fused_forms.items() if is_exact[token]
    }
    sizes = count_words(len(batch), fused_forms)
    token_of = np.arange(len(batch)).repeat(sizes)
    if len(token_of) == len(gold.heads) and is_exact.all():
        heads, labels = gold.heads, gold.labels
    else:
        heads, labels = _carry_over(gold, holder, is_exact, bounds_from_sizes(sizes))
    labels["deprel"][(heads < 0) | np.isin(labels["deprel"], _NOT_RELATIONS)] = 0

    # A token keeps a preset start, or else takes that of the first gold token that it holds.
    holders, firsts = np.unique(holder, return_index=True)
    first_held = np.full(len(batch), NONE)
    first_held[holders] = firsts
    gold_starts = np.full(len(batch), NO_START, np.int8)
    gold_starts[holders] = gold.starts[gold.token_bounds[firsts]]
    starts = np.where(batch.starts == FREE, gold_starts, batch.starts)

    words = Words(token_of, spread_starts(starts, token_of), heads, labels, fused_forms)
    return Targets(batch, words, reference, gold, holder, is_exact, first_held)


def _carry_over(
    gold: Words, holder: Ints, is_exact: Bools, token_bounds: Ints
) -> tuple[Ints, Labels]:
    """Return the heads and labels of the words in other tokens, which have these bounds."""
    is_kept = is_exact[gold.token_of]
    # A gold word keeps its place in a token that is the same. All others go to a token's one word.
    place = np.arange(len(gold.heads)) - gold.token_bounds[gold.token_of]
    word_of = token_bounds[holder[gold.token_of]] + np.where(is_kept, place, 0)
    tops, top_heads = contract(gold.heads, word_of)
    heads = np.full(token_bounds[-1], NONE)
    heads[word_of[tops]] = top_heads
    labels = no_labels(len(heads))
    for name, ids in labels.items():
        ids[word_of[tops]] = gold.labels[name][tops]
    labels["lemma"][word_of[~is_kept]] = 0
    return heads, labels


def _find_misspelt(reference: DocBatch, gold: Words) -> Bools:
    """Flag typos, and all the parts of a word that `goeswith` joins.

    Their lemmas are those of the words that were meant, which are often names and addresses.
    """
    feats, feats_of = reference.strings(gold.labels["feats"])
    relations, relation_of = reference.strings(gold.labels["deprel"])
    is_typo = np.array([marks_typo(x) for x in feats], bool)[feats_of]
    is_part = np.array([x.partition(":")[0] == "goeswith" for x in relations], bool)[relation_of]
    misspelt = is_typo | is_part
    misspelt[gold.heads[is_part & (gold.heads >= 0)]] = True
    return misspelt


def _check_acyclic(reference: DocBatch, gold: Words) -> None:
    try:
        check_acyclic(gold.heads.tolist())
    except CycleError as error:
        token = gold.token_of[error.word]
        doc = reference.doc_of[token]
        first, stop = reference.token_bounds[doc : doc + 2]
        around = opening_words([reference.form(i) for i in range(max(first, token - 4), stop)])
        raise InputError(
            f"the gold heads form a cycle through {reference.form(token)!r}, in {around}"
        ) from None


def _match_tokens(predicted: DocBatch, reference: DocBatch) -> tuple[Ints, Bools]:
    """Find the predicted token in which each gold one begins, and whether they are the same."""
    has_same_sizes = np.array_equal(predicted.token_bounds, reference.token_bounds)
    if has_same_sizes and np.array_equal(predicted.orths, reference.orths):
        return np.arange(len(reference)), np.ones(len(reference), bool)
    texts, bounds = _characters(predicted)
    gold_texts, gold_bounds = _characters(reference)
    for text, gold_text, doc in zip(texts, gold_texts, reference.docs, strict=True):
        if text != gold_text:
            raise InputError(
                "an example's two Docs differ in more than whitespace and case: "
                + opening_words(doc.text.split())
            )
    holder = bounds.searchsorted(gold_bounds[:-1], "right") - 1
    return holder, (bounds[holder] == gold_bounds[:-1]) & (bounds[holder + 1] == gold_bounds[1:])


def _characters(batch: DocBatch) -> tuple[list[str], Ints]:
    """Return each Doc's text, folded and without whitespace, and the tokens' bounds in them."""
    folded = ["".join(form.split()).casefold() for form in batch.forms]
    tokens: Sequence[str] = [folded[index] for index in batch.type_of.tolist()]
    bounds = batch.token_bounds.tolist()
    texts = ["".join(tokens[first:stop]) for first, stop in pairwise(bounds)]
    return texts, text_bounds(tokens)
