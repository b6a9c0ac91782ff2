"""Confidence, beam search, k-best trees and constraints, from gold words and sentences.

python benchmarks/search.py MODEL GOLD.conllu
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import spacy_arcs
from spacy_arcs.formats.to_conllu import to_sentences
from spacy_arcs.pipeline.k_best import rank_parses
from spacy_arcs.pipeline.loading import load_parser
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import CONFIDENCE, DEPREL, EMPTY, HEAD, MISC

BINS, WIDTH, SHARE_FIXED = 15, 8, 0.3

nlp, path = load_parser(sys.argv[1]), sys.argv[2]
gold = [row for sentence in read_sentences(path) for row in sentence.words()]


def bare_docs():
    return list(spacy_arcs.read_conllu(path, nlp.vocab, annotations=False))


def rows_of(docs):
    return [row for s in to_sentences(docs, confidence=True) for row in s.words()]


def judge(rows, *, subtypes=False):
    def arc(row):
        return row[HEAD], row[DEPREL] if subtypes else row[DEPREL].partition(":")[0]

    return np.array([arc(a) == arc(b) for a, b in zip(rows, gold, strict=True)])


def calibration(rows, right):
    values = np.array([float(row[MISC].split(CONFIDENCE + "=")[1][:5]) for row in rows])
    bins = np.minimum(values * BINS, BINS - 1).astype(int)
    error = abs(np.bincount(bins, values - right)).sum() / len(values)
    wrong = np.sort(values[~right])
    beaten = wrong.searchsorted(values[right], "left") + wrong.searchsorted(values[right], "right")
    return f"ECE {error:.4f}, AUROC {beaten.mean() / 2 / len(wrong):.4f}"


for width in WIDTH, 1:
    nlp.get_pipe("arc_parser").beam_width = width
    rows = rows_of(nlp.pipe(bare_docs()))
    free = judge(rows)
    print(
        f"Width {width}: LAS {100 * free.mean():.2f};",
        f"{calibration(rows, judge(rows, subtypes=True))};",
        f"ignoring subtypes, {calibration(rows, free)}",
    )

rankings = rank_parses(nlp, bare_docs(), WIDTH)
firsts = np.cumsum([0, *(len(sentence.words()) for sentence in read_sentences(path))])[:-1]
by_rank = [judge(rows_of(ranking.docs[rank] for ranking in rankings)) for rank in range(WIDTH)]
best = np.add.reduceat(np.array(by_rank), firsts, axis=1).max(axis=0).sum() / len(gold)
print(f"The first of {WIDTH} trees: LAS {100 * by_rank[0].mean():.2f}; the best: {100 * best:.2f}")

draw, sentences = random.Random(0), list(read_sentences(path))
is_open = np.array([draw.random() >= SHARE_FIXED for _ in gold])
for row, flag in zip((row for s in sentences for row in s.words()), is_open, strict=True):
    row[HEAD:MISC] = [EMPTY] * 3 if flag else [row[HEAD], row[DEPREL], EMPTY]
with TemporaryDirectory() as scratch:
    partial = Path(scratch, "partial.conllu")
    partial.write_text("".join(sentence.to_text() for sentence in sentences), "utf-8")
    completed = Path(scratch, "completed.conllu")
    spacy_arcs.parse_corpus(partial, completed, model=nlp, keep_arcs=True)
    fixed = judge([row for sentence in read_sentences(completed) for row in sentence.words()])
print(
    f"With {SHARE_FIXED:.0%} of the arcs fixed ({fixed[~is_open].mean():.0%} kept),",
    f"LAS on the others: {100 * fixed[is_open].mean():.2f},",
    f"against {100 * free[is_open].mean():.2f}",
)
