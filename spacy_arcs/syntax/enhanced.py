"""The arcs that a basic tree implies, as enhanced UD has them (Schuster and Manning 2016).

Conjuncts share their head and their arguments, open clauses get their controller as subject, and
relative pronouns give way to their antecedents. Empty nodes for elided words are not restored.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from operator import itemgetter
from typing import Any, TypeVar

from ..trees import NONE, ROOT
from .allowance import Allowance
from .tree import NOMINAL, Relations, Tree, without_subtype
from .word_lists import WordLists

SUBJECTS = frozenset({"nsubj", "csubj"})

_IMPLY_ARCS = frozenset({"acl", "advcl", "conj", "xcomp"})
_NOT_INHERITED = frozenset({"root", "conj", "parataxis", "list", "dep", "punct"})
_SHARED_IF_AFTER = frozenset({"obj", "ccomp", "xcomp"})
_GAPLESS = frozenset({"obj", "ccomp"})
_LEADS_TO_PRONOUN = frozenset(
    {"nsubj", "obj", "iobj", "obl", "nmod", "advmod", "xcomp", "ccomp", "det"}
)

ArcTo = tuple[int, str]  # the dependent, and the label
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
    """A graph is a tree together with the arcs that the tree implies.

    Take "the firm that bought Quorna and wants to sell". The tree has bought -nsubj-> that.
    `antecedents` maps "that" to "firm", so `arcs` gives bought -nsubj-> firm. `added` holds
    firm -acl:relcl-> wants, wants -nsubj-> firm and sell -nsubj:xsubj-> firm.
    """

    def __init__(self, tree: Tree, lists: WordLists, most_steps: float = math.inf) -> None:
        """Add the implied arcs. Each takes one of the `most_steps` that its sentence is allowed."""
        self.tree = tree
        self.lists = lists
        self.allowance = Allowance(tree, most_steps)
        self.answers: dict[Any, Any] = {}  # for `once_a_word`
        self.antecedents: dict[int, int] = {}  # of relative pronouns
        self.added: dict[int, list[ArcTo]] = defaultdict(list)  # by head
        self._arguments: dict[tuple[int, Relations], list[int]] = {}
        self._first_conjuncts = tree.chain_tops("conj")
        if not _IMPLY_ARCS.isdisjoint(tree.relations):
            self._add_implied_arcs()

    def _add_implied_arcs(self) -> None:
        """Work from the top down, so that a clause can pass on what it was given."""
        tree = self.tree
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

    def arcs(self, head: int) -> list[ArcTo]:
        """Return a head's basic and added arcs, with antecedents for relative pronouns."""
        labels = self.tree.labels
        arcs = [(word, labels[word]) for word in self.tree.children[head]]
        if head in self.added:
            arcs += self.added[head]
        if self.antecedents:
            return [(self.antecedents.get(word, word), label) for word, label in arcs]
        return arcs

    def arguments(self, head: int, relations: Relations) -> list[int]:
        """Return the words that one of `relations` attaches, by a basic or an implied arc."""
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
        """Return a word's preposition or subordinator, with its fixed parts.

        A conjunct that has none takes the first conjunct's. In "because of rain and wind", both
        nouns have the markers "because" and "of".
        """
        tree = self.tree
        found = tree.dependents(word, relations)
        if not found and tree.relations[word] == "conj":
            found = tree.dependents(self.first_conjunct(word), relations)
        return [found[-1], *tree.dependents(found[-1], ("fixed",))] if found else []

    def preposition(self, word: int) -> str:
        """Return a word's preposition, such as "in" or "because of", or "" if it has none."""
        return " ".join(map(self.marker_name, self.markers(word)))

    def marker_lemmas(self, word: int) -> set[str]:
        """Return the lemmas of all a word's own prepositions and subordinators."""
        return set(map(self.tree.lemma, self.tree.dependents(word, ("mark", "case"))))

    def marker_name(self, word: int) -> str:
        """Return a marker's lemma. A participle keeps its form: "including", not "include"."""
        tree = self.tree
        return tree.forms[word].lower() if tree.upos[word] == "VERB" else tree.lemma(word)

    @once_a_word
    def is_passive(self, verb: int) -> bool:
        tree = self.tree
        return tree.has(verb, "Voice", "Pass") or any(
            tree.labels[word] in ("aux:pass", "nsubj:pass", "obl:agent")
            for word in tree.children[verb]
        )

    def _inherit_head(self, word: int) -> None:
        """In "bought Quorna and Lumeth", make "Lumeth" an object of "bought" too."""
        first = self.first_conjunct(word)
        if self.tree.relations[first] not in _NOT_INHERITED and self.tree.heads[first] > ROOT:
            self.added[self.tree.heads[first]].append((word, self.tree.labels[first]))

    def _share_arguments(self, word: int) -> None:
        """In "Veltrix bought and sold shares", give "sold" the arguments of "bought"."""
        tree = self.tree
        first = tree.heads[word]
        if first <= ROOT:
            return
        own = {tree.relations[child] for child in tree.children[word]}
        is_predicate = (
            tree.upos[word] in ("VERB", "AUX") or "cop" in own or tree.dependents(first, ("cop",))
        )
        if not is_predicate or own & SUBJECTS or "expl" in own:
            return
        subjects, others = _shareable(self, first)
        if subjects and not tree.has(word, "Mood", "Imp"):
            subtype = ":pass" if self.is_passive(word) else ""
            self._add(word, [(subject, relation + subtype) for subject, relation in subjects])
        # What follows both conjuncts, as in "bought and sold shares", belongs to both.
        for relation, arcs in others.items():
            if relation not in own:
                n_before = bisect_right(arcs, word, key=itemgetter(0))
                self._add(word, arcs[n_before:])

    def _control(self, clause: int) -> None:
        """In "They forced Veltrix to sell", make "Veltrix" the subject of "sell"."""
        head = self.tree.heads[self.first_conjunct(clause)]
        if head > ROOT and not self.tree.dependents(clause, SUBJECTS):
            self._add(clause, [(word, "nsubj:xsubj") for word in _controllers(self, head)])

    def _add(self, head: int, arcs: list[ArcTo]) -> None:
        self.allowance.spend(head, len(arcs))
        self.added[head] += arcs

    def _resolve_relative(self, clause: int) -> None:
        """Give the noun its place in its relative clause: the pronoun's, or else the gap."""
        tree = self.tree
        first = self.first_conjunct(clause)
        noun = tree.heads[first]
        is_adverbial = tree.relations[first] == "advcl"  # as in a cleft
        if noun <= ROOT or (is_adverbial and tree.upos[noun] not in NOMINAL):
            return
        pronoun = self._find_pronoun(clause)
        if pronoun != NONE:
            self.antecedents[pronoun] = noun
        elif tree.relations[clause] == "acl":
            self._fill_gap(clause, noun)

    def _find_pronoun(self, clause: int) -> int:
        """Search a clause breadth first, so as to find the "whose" of "whose owner left" too."""
        pending = [clause]
        for word in pending:
            if word != clause and self._is_relative_pronoun(word, clause):
                return word
            pending += self.tree.dependents(word, _LEADS_TO_PRONOUN)
        return NONE

    def _is_relative_pronoun(self, word: int, clause: int) -> bool:
        """Go by the features, or else by the word list, since some treebanks have no features."""
        tree = self.tree
        return tree.has(word, "PronType", "Rel") or (
            word < clause
            and tree.upos[word] in ("PRON", "DET")
            and tree.lemma(word) in self.lists.relative_pronouns
            and not tree.has(word, "PronType", "Dem")
        )

    def _fill_gap(self, clause: int, noun: int) -> None:
        """With no pronoun, as in "the firm we bought", the noun takes the first free place."""
        tree = self.tree
        if not tree.dependents(clause, SUBJECTS):
            label = "nsubj:pass" if self.is_passive(clause) else "nsubj"
            self.added[clause].append((noun, label))
            return
        # In "the firm we want to buy", the gap is in the innermost open clause.
        inner = tree.dependents(clause, ("xcomp",))
        while inner and tree.upos[inner[0]] == "VERB":
            clause = inner[0]
            inner = tree.dependents(clause, ("xcomp",))
        is_stranded = any(tree.upos[word] == "ADP" for word in tree.dependents(clause, ("obl",)))
        is_full = tree.dependents(clause, _GAPLESS) or self.is_passive(clause)
        is_adverbial = tree.lemma(noun) in self.lists.adverbial_nouns  # "the day it fell"
        is_object = tree.upos[clause] == "VERB" and not (is_full or is_stranded or is_adverbial)
        self.added[clause].append((noun, "obj" if is_object else "obl"))


@once_a_word
def _shareable(graph: Graph, first: int) -> tuple[list[ArcTo], dict[str, list[ArcTo]]]:
    """Return a first conjunct's subjects, and by relation the rest that it can share, in order."""
    subjects = []
    others = defaultdict(list)
    for word, label in graph.arcs(first):
        relation = without_subtype(label)
        if relation in SUBJECTS and not label.endswith(":xsubj"):
            subjects.append((word, relation))
        elif relation in _SHARED_IF_AFTER or label == "obl:agent":
            others[relation].append((word, label))
    return subjects, {relation: sorted(arcs) for relation, arcs in others.items()}


@once_a_word
def _controllers(graph: Graph, head: int) -> list[int]:
    """Return who acts in a verb's open clause: its object ("force"), or its subject ("promise")."""
    objects = []
    if graph.tree.lemma(head) not in graph.lists.subject_control_verbs:
        objects = graph.arguments(head, ("iobj",)) or graph.arguments(head, ("obj",))
    return objects or graph.arguments(head, ("nsubj",))
