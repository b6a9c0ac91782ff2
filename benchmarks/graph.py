"""Enhanced arcs and noun chunks on gold trees, and the time that extracting relations takes.

python benchmarks/graph.py GOLD.conllu TEXT.conllu
"""

import io
import sys
from functools import partial
from pathlib import Path

import measuring  # isort: skip
from udtools import udeval

import spacy_arcs
from spacy_arcs.syntax.deps_column import write_deps
from spacy_arcs.syntax.word_lists import word_lists_for
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import DEPS, HEAD, ID
from spacy_arcs.treebank.spacing import raw_text

INSIDE_CHUNKS = ("compound", "flat", "fixed", "goeswith", "nmod:poss")


def added_arcs(sentence) -> set[tuple[str, str]]:
    """Those from a word other than the basic head. Empty nodes are left out, as udeval does."""
    arcs = ((row, arc) for row in sentence.words() for arc in row[DEPS].split("|"))
    return {
        (row[ID], arc)
        for row, arc in arcs
        if arc.split(":")[0] != row[HEAD] and "." not in arc.split(":")[0]
    }


def print_enhanced(gold: Path) -> None:
    system, right, total = "", 0, 0
    for sentence in read_sentences(gold):
        expected = added_arcs(sentence)
        write_deps(sentence, word_lists_for("en"))
        found = added_arcs(sentence)
        right, total = right + len(expected & found), total + len(expected) + len(found)
        system += sentence.to_text()
    files = (udeval.load_conllu(io.StringIO(x), "", {}) for x in (gold.read_text("utf-8"), system))
    elas = udeval.evaluate(*files)["ELAS"].f1
    print(f"ELAS {100 * elas:.2f}; F1 on the added arcs alone {200 * right / total:.2f}")


def print_chunks(gold: Path) -> None:
    covered = []
    for doc in spacy_arcs.read_conllu(gold, spacy_arcs.load().vocab):
        roots = {chunk.root for chunk in spacy_arcs.noun_chunks(doc)}
        nominals = (token for token in doc if token.pos_ in ("NOUN", "PROPN", "PRON"))
        covered += [
            token in roots for token in nominals if not token.dep_.startswith(INSIDE_CHUNKS)
        ]
    print(f"Nominal heads that are the root of a chunk: {sum(covered) / len(covered):.2%}")


def print_time(text: Path, size: int) -> None:
    items = measuring.read_items(text, 200_000, size)
    texts = ["".join(raw_text(sentences)).strip() for sentences in items]
    n_words = sum(len(sentence.words()) for sentences in items for sentence in sentences)
    parsing = extracting = 0.0
    for _ in range(measuring.REPEATS):
        nlp, docs = spacy_arcs.load(), []
        nlp("Warm up the compiled code.")
        parsing = max(parsing, measuring.timed(partial(docs.extend, nlp.pipe(texts)), n_words))
        work = partial(list, map(nlp.add_pipe("arc_relations"), docs))
        extracting = max(extracting, measuring.timed(work, n_words))
    print(
        f"{size} sentences a Doc: extraction takes {parsing / extracting:.2f} of the parsing time"
    )


print_enhanced(Path(sys.argv[1]))
print_chunks(Path(sys.argv[1]))
for size in (1, measuring.SENTENCES_PER_PARAGRAPH) if sys.argv[2:] else ():
    print_time(Path(sys.argv[2]), size)
