"""The arcs that a basic tree implies, as enhanced UD has them (Schuster and Manning 2016).

Conjuncts share their head and their arguments, open clauses get their controller as subject, and
relative pronouns give way to their antecedents. Empty nodes for elided words are not restored.
"""

import math
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar

from ..treebank.sentence import DEPS, EMPTY, ID, Sentence
from ..trees import NONE, ROOT
from ..unicode import normalize
from .allowance import Allowance
from .tree import NOMINAL, Relations, Tree, without_subtype
from .word_lists import WordLists

SUBJECTS = frozenset({"nsubj", "csubj"})

_MARKERS = {"obl": ("case",), "nmod": ("case",), "advcl": ("mark", "case"), "acl": ("mark", "case")}
_IMPLY_ARCS = frozenset({"acl", "advcl", "conj", "xcomp"})
_NOT_INHERITED = frozenset({"root", "conj", "parataxis", "list", "dep", "punct"})
_SHARED_IF_AFTER = frozenset({"obj", "ccomp", "xcomp"})
_GAPLESS = frozenset({"obj", "ccomp"})
_LEADS_TO_PRONOUN = frozenset(
    {"nsubj", "obj", "iobj", "obl", "nmod", "advmod", "xcomp", "ccomp", "det"}
)
# The format allows only these in a marker: letters that are not capitals, and combining marks.
_MARKER_CATEGORIES = frozenset({"Ll", "Lm", "Lo", "Mc", "Me", "Mn"})

Arc = tuple[int, str]  # the dependent, and the label
Answer = TypeVar("Answer")


def once_a_word(question: Callable[["Graph", int], Answer]) -> Callable[["Graph", int], Answer]:
    """Keep each answer with its graph, for a question that a word's every dependent may ask."""

    @wraps(question)
    def ask(graph: "Graph", word: int) -> Answer:
        if (question, word) not in graph.answers:
            graph.answers[question, word] = question(graph, word)
        return graph.answers[question, word]

    return ask


class Graph:
    def __init__(self, tree: Tree, words: WordLists, most_steps: float = math.inf) -> None:
        """Add the implied arcs. Each takes one of the `most_steps` that its sentence is allowed."""
        self.tree, self.words = tree, words
        self.allowance = Allowance(tree, most_steps)
        self.answers: dict[Any, Any] = {}  # for `once_a_word`
        self._arguments: dict[tuple[int, Relations], list[int]] = {}
        self._first_conjuncts = tree.chain_tops("conj")
        self.antecedents: dict[int, int] = {}  # of relative pronouns
        self.added: dict[int, list[Arc]] = defaultdict(list)  # by head
        relations = tree.relations
        dependents = [word for word in tree.top_down if relations[word] in _IMPLY_ARCS]
        for word in dependents:
            if relations[word] == "conj":
                self._inherit_head(word)
        for word in dependents:
            first = self.first_conjunct(word)
            if tree.labels[first].endswith(":relcl") and relations[first] != "xcomp":
                self._resolve_relative(word)
            if relations[word] == "conj":
                self._share_arguments(word)
            if relations[first] == "xcomp":
                self._control(word)
        self._arguments.clear()  # those were of the graph as it grew

    @cached_property
    def controlling(self) -> dict[int, int]:
        """Map each open clause to the nearest clause above it that is not open."""
        return self.tree.chain_tops("xcomp")

    def arcs(self, head: int) -> list[Arc]:
        """The basic and the added ones, with each relative pronoun replaced by its antecedent."""
        labels = self.tree.labels
        arcs = [(word, labels[word]) for word in self.tree.children[head]]
        if head in self.added:
            arcs += self.added[head]
        if self.antecedents:
            return [(self.antecedents.get(word, word), label) for word, label in arcs]
        return arcs

    def arguments(self, head: int, relations: Relations) -> list[int]:
        """As `Tree.dependents`, by the implied arcs too."""
        if (head, relations) not in self._arguments:
            self._arguments[head, relations] = [
                word for word, label in self.arcs(head) if without_subtype(label) in relations
            ]
        return self._arguments[head, relations]

    def first_conjunct(self, word: int) -> int:
        return self._first_conjuncts.get(word, word)

    def with_conjuncts(self, word: int) -> list[int]:
        return [word, *self.tree.dependents(word, ("conj",))]

    def markers(self, word: int, relations: Relations = ("case",)) -> list[int]:
        """A word's preposition or subordinator, with its fixed parts; else its first conjunct's."""
        tree = self.tree
        found = tree.dependents(word, relations)
        if not found and tree.relations[word] == "conj":
            found = tree.dependents(self.first_conjunct(word), relations)
        return [found[-1], *tree.dependents(found[-1], ("fixed",))] if found else []

    def marker_lemmas(self, word: int) -> set[str]:
        """Those of all its own prepositions and subordinators."""
        return set(map(self.tree.lemma, self.tree.dependents(word, ("mark", "case"))))

    def marker_name(self, word: int) -> str:
        """Its lemma, though a participle keeps its form: "including", not "include"."""
        tree = self.tree
        return tree.forms[word].lower() if tree.upos[word] == "VERB" else tree.lemma(word)

    def is_passive(self, verb: int) -> bool:
        tree = self.tree
        return tree.has(verb, "Voice", "Pass") or any(
            tree.labels[word] in ("aux:pass", "nsubj:pass", "obl:agent")
            for word in tree.children[verb]
        )

    def _inherit_head(self, word: int) -> None:
        first = self.first_conjunct(word)
        if self.tree.relations[first] not in _NOT_INHERITED and self.tree.heads[first] > ROOT:
            self.added[self.tree.heads[first]].append((word, self.tree.labels[first]))

    def _share_arguments(self, word: int) -> None:
        tree, first = self.tree, self.tree.heads[word]
        if first <= ROOT:
            return
        own = {tree.relations[child] for child in tree.children[word]}
        is_predicate = tree.upos[word] in ("VERB", "AUX") or "cop" in own
        is_predicate |= bool(tree.dependents(first, ("cop",)))
        if not is_predicate or own & SUBJECTS or "expl" in own:
            return
        subjects, others = _shareable(self, first)
        if subjects and not tree.has(word, "Mood", "Imp"):
            subtype = ":pass" if self.is_passive(word) else ""
            self._add(word, [(subject, relation + subtype) for subject, relation in subjects])
        # What follows both conjuncts, as in "bought and sold shares", belongs to both.
        for relation, arcs in others.items():
            if relation not in own:
                self._add(word, arcs[bisect_right(arcs, word, key=lambda arc: arc[0]) :])

    def _control(self, clause: int) -> None:
        head = self.tree.heads[self.first_conjunct(clause)]
        if head > ROOT and not self.tree.dependents(clause, SUBJECTS):
            self._add(clause, [(word, "nsubj:xsubj") for word in _controllers(self, head)])

    def _add(self, head: int, arcs: list[Arc]) -> None:
        self.allowance.spend(head, len(arcs))
        self.added[head] += arcs

    def _resolve_relative(self, clause: int) -> None:
        tree = self.tree
        noun = tree.heads[self.first_conjunct(clause)]
        is_adverbial = tree.relations[self.first_conjunct(clause)] == "advcl"  # as in a cleft
        if noun <= ROOT or (is_adverbial and tree.upos[noun] not in NOMINAL):
            return
        pronoun = self._find_pronoun(clause)
        if pronoun != NONE:
            self.antecedents[pronoun] = noun
        elif tree.relations[clause] == "acl":
            self._fill_gap(clause, noun)

    def _find_pronoun(self, clause: int) -> int:
        tree, pending = self.tree, [clause]
        for word in pending:
            is_listed = (
                tree.upos[word] in ("PRON", "DET")
                and tree.lemma(word) in self.words.relative_pronouns
            )
            if word != clause and (
                tree.has(word, "PronType", "Rel")
                or (is_listed and word < clause and not tree.has(word, "PronType", "Dem"))
            ):
                return word
            pending += tree.dependents(word, _LEADS_TO_PRONOUN)
        return NONE

    def _fill_gap(self, clause: int, noun: int) -> None:
        """With no pronoun, as in "the firm we bought", the noun takes the first free place."""
        tree = self.tree
        if not tree.dependents(clause, SUBJECTS):
            self.added[clause].append((noun, "nsubj" + ":pass" * self.is_passive(clause)))
            return
        while (inner := tree.dependents(clause, ("xcomp",))) and tree.upos[inner[0]] == "VERB":
            clause = inner[0]
        is_stranded = any(tree.upos[word] == "ADP" for word in tree.dependents(clause, ("obl",)))
        is_full = tree.dependents(clause, _GAPLESS) or self.is_passive(clause)
        is_object = tree.upos[clause] == "VERB" and not (is_full or is_stranded)
        is_object &= tree.lemma(noun) not in self.words.adverbial_nouns  # "the day it fell"
        self.added[clause].append((noun, "obj" if is_object else "obl"))


@once_a_word
def _shareable(graph: Graph, first: int) -> tuple[list[Arc], dict[str, list[Arc]]]:
    """Return a first conjunct's subjects, and by relation the rest that it can share, in order."""
    subjects, others = [], defaultdict(list)
    for word, label in graph.arcs(first):
        relation = without_subtype(label)
        if relation in SUBJECTS and not label.endswith(":xsubj"):
            subjects.append((word, relation))
        elif relation in _SHARED_IF_AFTER or label == "obl:agent":
            others[relation].append((word, label))
    return subjects, {relation: sorted(arcs) for relation, arcs in others.items()}


@once_a_word
def _controllers(graph: Graph, head: int) -> list[int]:
    objects = []
    if graph.tree.lemma(head) not in graph.words.subject_control_verbs:
        objects = graph.arguments(head, ("iobj",)) or graph.arguments(head, ("obj",))
    return objects or graph.arguments(head, ("nsubj",))


def write_deps(sentence: Sentence, words: WordLists) -> None:
    """Set the DEPS column from the basic tree. Empty nodes go, since nothing refers to them now."""
    graph = Graph(Tree.from_sentence(sentence), words)
    tree = graph.tree
    heads: list[set[tuple[int, str]]] = [set() for _ in tree.heads]
    for head in tree.top_down:
        if tree.heads[head] == ROOT:
            heads[head].add((ROOT, "root"))
        basic = [(word, tree.labels[word]) for word in tree.children[head]]
        for word, label in basic + graph.added.get(head, []):
            if word in graph.antecedents and label == "advmod":  # "the place where"
                label = "obl"
            dependent = graph.antecedents.get(word, word)
            if dependent != head:
                heads[dependent].add((head, _with_marker(graph, word, label)))
    for pronoun, noun in graph.antecedents.items():
        heads[pronoun].add((noun, "ref"))
    sentence.rows = [row for row in sentence.rows if "." not in row[ID]]
    for row, arcs in zip(sentence.words(), heads, strict=True):
        row[DEPS] = "|".join(f"{head + 1}:{label}" for head, label in sorted(arcs)) or EMPTY


def _with_marker(graph: Graph, word: int, label: str) -> str:
    """Return a label such as "obl:in" or "conj:and"."""
    markers = []
    if label == "conj":
        markers = _conjunctions(graph, graph.tree.heads[word]).get(word, [])
    elif label in _MARKERS:
        markers = graph.markers(word, _MARKERS[label])
    names = []
    for marker in markers:
        # Lower-casing can undo the normal form, which the format demands.
        names.append(normalize("NFC", graph.marker_name(marker)))
        if not names[-1] or not _MARKER_CATEGORIES.issuperset(map(unicodedata.category, names[-1])):
            return label
    return f"{label}:{'_'.join(names)}" if names else label


@once_a_word
def _conjunctions(graph: Graph, head: int) -> dict[int, list[int]]:
    """Map each conjunct to its own conjunction or the next one, with that word's fixed parts."""
    tree, found, conjunction = graph.tree, {}, list[int]()
    for word in reversed(tree.dependents(head, ("conj",))):
        if own := tree.dependents(word, ("cc",)):
            conjunction = [own[0], *tree.dependents(own[0], ("fixed",))]
        found[word] = conjunction
    return found
