"""The arcs that a basic tree implies, as enhanced UD has them (Schuster and Manning 2016).

Conjuncts share their head and their arguments, open clauses get their controller as subject, and
relative pronouns give way to their antecedents. Empty nodes for elided words are not restored.
"""

from collections import defaultdict
from collections.abc import Container

from ..treebank.sentence import DEPS, EMPTY, ID, Sentence
from ..trees import NONE, ROOT
from .tree import NOMINAL, Tree, without_subtype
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

Arc = tuple[int, str]  # the dependent, and the label


class Graph:
    def __init__(self, tree: Tree, words: WordLists) -> None:
        self.tree, self.words = tree, words
        self.antecedents: dict[int, int] = {}  # of relative pronouns
        self.added: dict[int, list[Arc]] = defaultdict(list)  # by head
        relations = tree.relations
        dependents = [word for word in tree.top_down if relations[word] in _IMPLY_ARCS]
        for word in dependents:
            if relations[word] == "conj":
                self._inherit_head(word)
        for word in dependents:
            if tree.labels[self.first_conjunct(word)].endswith(":relcl"):
                self._resolve_relative(word)
            if relations[word] == "conj":
                self._share_arguments(word)
            if relations[self.first_conjunct(word)] == "xcomp":
                self._control(word)

    def arcs(self, head: int) -> list[Arc]:
        """The basic and the added ones, with each relative pronoun replaced by its antecedent."""
        labels = self.tree.labels
        arcs = [(word, labels[word]) for word in self.tree.children[head]]
        if head in self.added:
            arcs += self.added[head]
        if self.antecedents:
            return [(self.antecedents.get(word, word), label) for word, label in arcs]
        return arcs

    def arguments(self, head: int, relations: Container[str]) -> list[int]:
        """As `Tree.dependents`, by the implied arcs too."""
        return [word for word, label in self.arcs(head) if without_subtype(label) in relations]

    def first_conjunct(self, word: int) -> int:
        while self.tree.relations[word] == "conj" and self.tree.heads[word] > ROOT:
            word = self.tree.heads[word]
        return word

    def with_conjuncts(self, word: int) -> list[int]:
        return [word, *self.tree.dependents(word, ("conj",))]

    def markers(self, word: int, relations: Container[str] = ("case",)) -> list[int]:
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
        if not tree.has(word, "Mood", "Imp"):
            subtype = ":pass" * self.is_passive(word)
            for subject, label in self.arcs(first):
                if without_subtype(label) in SUBJECTS and not label.endswith(":xsubj"):
                    self.added[word].append((subject, without_subtype(label) + subtype))
        # What follows both conjuncts, as in "bought and sold shares", belongs to both.
        for argument, label in self.arcs(first):
            relation = without_subtype(label)
            if (
                argument > word
                and relation not in own
                and (relation in _SHARED_IF_AFTER or label == "obl:agent")
            ):
                self.added[word].append((argument, label))

    def _control(self, clause: int) -> None:
        tree = self.tree
        head = tree.heads[self.first_conjunct(clause)]
        if head <= ROOT or tree.dependents(clause, SUBJECTS):
            return
        controllers = []
        if tree.lemma(head) not in self.words.subject_control_verbs:
            controllers = self.arguments(head, ("iobj",)) or self.arguments(head, ("obj",))
        self.added[clause] += [
            (word, "nsubj:xsubj") for word in controllers or self.arguments(head, ("nsubj",))
        ]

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


def write_deps(sentence: Sentence, words: WordLists) -> None:
    """Set the DEPS column from the basic tree. Empty nodes go, since nothing refers to them now."""
    graph = Graph(Tree.from_sentence(sentence), words)
    tree = graph.tree
    heads: list[set[tuple[int, str]]] = [set() for _ in tree.heads]
    for head in tree.top_down:
        if tree.heads[head] == ROOT:
            heads[head].add((ROOT, "root"))
        for word, label in [(w, tree.labels[w]) for w in tree.children[head]] + graph.added.get(
            head, []
        ):
            if word in graph.antecedents and label == "advmod":  # "the place where"
                label = "obl"
            if graph.antecedents.get(word, word) != head:
                heads[graph.antecedents.get(word, word)].add(
                    (head, _with_marker(graph, word, label))
                )
    for pronoun, noun in graph.antecedents.items():
        heads[pronoun].add((noun, "ref"))
    sentence.rows = [row for row in sentence.rows if "." not in row[ID]]
    for row, arcs in zip(sentence.words(), heads, strict=True):
        row[DEPS] = "|".join(f"{head + 1}:{label}" for head, label in sorted(arcs)) or EMPTY


def _with_marker(graph: Graph, word: int, label: str) -> str:
    """As "obl:in" or "conj:and"."""
    tree, markers = graph.tree, []
    if label == "conj":
        later = [other for other in tree.dependents(tree.heads[word], ("conj",)) if other >= word]
        markers = next(filter(None, (tree.dependents(other, ("cc",)) for other in later)), [])[:1]
        markers = [*markers, *(tree.dependents(markers[0], ("fixed",)) if markers else [])]
    elif label in _MARKERS:
        markers = graph.markers(word, _MARKERS[label])
    lemmas = list(map(graph.marker_name, markers))
    # The format allows only letters here.
    return f"{label}:{'_'.join(lemmas)}" if lemmas and all(map(str.isalpha, lemmas)) else label
