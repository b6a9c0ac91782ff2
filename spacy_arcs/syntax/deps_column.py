"""The enhanced graph as CoNLL-U writes it, in the DEPS column."""

import unicodedata
from collections import defaultdict
from functools import lru_cache

from ..treebank.sentence import DEPS, EMPTY, ID, Sentence
from ..trees import NONE, ROOT
from ..unicode import normalize
from .enhanced import Graph, once_a_word
from .tree import Tree
from .word_lists import WordLists

# These labels take a marker as their subtype, from a dependent with one of these relations.
_MARKERS = {
    "obl": ("case",),
    "nmod": ("case",),
    "advcl": ("mark", "case"),
    "acl": ("mark", "case"),
    "conj": ("cc",),
}
# The format allows only these in a marker: letters that are not capitals, and combining marks.
_MARKER_CATEGORIES = frozenset({"Ll", "Lm", "Lo", "Mc", "Me", "Mn"})


def write_deps(sentence: Sentence, lists: WordLists) -> None:
    """Set the DEPS column from the basic tree. Empty nodes go, since nothing refers to them now.

    In "We want to stay in Oslo", "We" gets `2:nsubj|4:nsubj:xsubj` and "Oslo" gets `4:obl:in`.
    """
    rows = sentence.words()
    if len(rows) < len(sentence.rows):
        sentence.rows = [row for row in sentence.rows if "." not in row[ID]]
    tree = Tree.from_rows(rows)
    graph = Graph(tree, lists)
    # Every word has its basic arc, and for most words that is all.
    labels = list(tree.labels)
    for word, head in enumerate(tree.heads):
        if head > ROOT:
            if labels[word] in _MARKERS:
                labels[word] = _with_marker(graph, word, labels[word])
            rows[word][DEPS] = f"{head + 1}:{labels[word]}"
        elif head == ROOT:
            labels[word] = "root"
            rows[word][DEPS] = "0:root"
        else:
            rows[word][DEPS] = EMPTY
    for word, arcs in _implied_heads(graph).items():
        if tree.heads[word] != NONE and word not in graph.antecedents:
            arcs.add((tree.heads[word], labels[word]))
        rows[word][DEPS] = "|".join([f"{head + 1}:{label}" for head, label in sorted(arcs)])


def _implied_heads(graph: Graph) -> dict[int, set[tuple[int, str]]]:
    """Map each word to the head and the label of every arc to it that the tree lacks.

    A relative pronoun hands its arcs to its antecedent, and hangs from that as `ref`.
    """
    tree, antecedents = graph.tree, graph.antecedents
    implied: dict[int, set[tuple[int, str]]] = defaultdict(set)

    def attach(head: int, word: int, label: str) -> None:
        if word in antecedents and label == "advmod":  # "the place where"
            label = "obl"
        if label in _MARKERS:
            label = _with_marker(graph, word, label)
        dependent = antecedents.get(word, word)
        if dependent != head:
            implied[dependent].add((head, label))

    for head, arcs in graph.added.items():
        for word, label in arcs:
            attach(head, word, label)
    for pronoun, noun in antecedents.items():
        attach(tree.heads[pronoun], pronoun, tree.labels[pronoun])
        implied[pronoun].add((noun, "ref"))
    return implied


def _with_marker(graph: Graph, word: int, label: str) -> str:
    """Return a label such as "obl:in" or "conj:and"."""
    if label == "conj":
        markers = _conjunctions(graph, graph.tree.heads[word]).get(word, [])
    else:
        markers = graph.markers(word, _MARKERS[label])
    if not markers:
        return label
    return label + _subtype(*map(graph.marker_name, markers))


@lru_cache(maxsize=2**12)
def _subtype(*marker_names: str) -> str:
    """Return ":because_of" for "because" and "of", or "" if the format forbids a name."""
    # Lower-casing can undo the normal form, which the format demands.
    names = [normalize("NFC", name) for name in marker_names]
    for name in names:
        if not name or not _MARKER_CATEGORIES.issuperset(map(unicodedata.category, name)):
            return ""
    return ":" + "_".join(names)


@once_a_word
def _conjunctions(graph: Graph, head: int) -> dict[int, list[int]]:
    """Map each conjunct to its own conjunction or the next one, with that word's fixed parts.

    In "tea, milk or juice", both "milk" and "juice" have "or".
    """
    tree = graph.tree
    found = {}
    conjunction: list[int] = []
    for word in reversed(tree.dependents(head, ("conj",))):
        if own := tree.dependents(word, _MARKERS["conj"]):
            conjunction = [own[0], *tree.dependents(own[0], ("fixed",))]
        found[word] = conjunction
    return found
