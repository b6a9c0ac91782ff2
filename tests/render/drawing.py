"""Made-up sentences, traces and pages for the tests of pictures."""

import random

from support import conllu

from spacy_arcs.render.tree_page import tree_figures, tree_page_around
from spacy_arcs.transitions.systems import System
from spacy_arcs.transitions.trace import trace_oracle
from spacy_arcs.treebank.sentence import Sentence
from spacy_arcs.trees import NONE, ROOT

HEBREW = ["הילד", "קרא", "ספר", "על", "Python", "אתמול", "."], [1, ROOT, 1, 4, 2, 1, 1]
CROSSING = ["A", "man", "came", "who", "sang"], [1, 2, ROOT, 4, 1]
WIDE = ["WWWWWWWWWWWW", "i", "Donaudampfschifffahrtskapitän", "図書館員", "."], [1, ROOT, 1, 4, 2]


# Against ENGLISH: one sentence for two, "don't" unsplit, and each kind of error in the rest.
RESEGMENTED = conllu("""
    1 Owls  _ _ _ _ 3 nsubj:pass _ _
    2 don't _ _ _ _ 3 aux        _ _
    3 sing  _ _ _ _ 0 root       _ _
    4 .     _ _ _ _ 3 dep        _ _
    5 Two   _ _ _ _ 6 nsubj      _ _
    6 hunt  _ _ _ _ 3 parataxis  _ _
    7 and   _ _ _ _ 8 cc         _ _
    8 one   _ _ _ _ 6 conj       _ _
    9 too   _ _ _ _ 6 orphan     _ _
""")


def long_tree(n_words=100):
    chance, heads = random.Random(0), [ROOT]
    heads += [max(0, word - chance.choice([1, 1, 1, 2, 3, 30])) for word in range(1, n_words)]
    return [chance.choice(["a", "owl", "lantern", "nevertheless"]) for _ in heads], heads


def sentence(words, heads, labels=None, *, tag="NOUN", misc=None, comments=()):
    labels = labels or ["root" if head == ROOT else "compound:prt" for head in heads]
    rows = [
        [str(i), word, "_", tag, "_", "_", "_" if head == NONE else str(head + 1), label, "_", item]
        for i, (word, head, label, item) in enumerate(
            zip(words, heads, labels, misc or ["_"] * len(words), strict=True), 1
        )
    ]
    return Sentence([*comments], rows)


def trees(*sentences):
    return "".join(tree_page_around([tree_figures(sentences)]))


def trace(words, heads, system=None):
    labels = ["root" if head == ROOT else "dep" for head in heads]
    return trace_oracle(system or System.named("arc-hybrid"), words, heads, labels)


def middle(box):
    return box["x"] + box["width"] / 2


def overlap(a, b):
    return all(a[x] < b[y] and b[x] < a[y] for x, y in [("left", "right"), ("top", "bottom")])


def shown_step(browser):
    return browser.each("tr[aria-current]", "node.sectionRowIndex")
