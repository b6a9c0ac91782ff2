"""Which relations a user's options ask for, out of all that a frame offers."""

from collections.abc import Sequence
from typing import NamedTuple

from ..syntax.enhanced import Graph, once_a_word
from ..syntax.kinds import is_name, is_percentage, is_place
from ..syntax.phrases import is_name_part
from ..trees import NONE
from .rules import Frame
from .stance import is_negator

_PREDICATE_PARTS = frozenset({"aux", "aux:pass", "cop", "compound:prt", "neg"})
_DESCRIBING_RULES = frozenset({"apposition", "copula"})


class Selection(NamedTuple):
    """These say which relations are wanted."""

    predicates: frozenset[str] | None
    prepositional: bool
    clausal: bool


class Target(NamedTuple):
    """A target is the word that stands as the object, with the predicate that leads to it."""

    predicate: str
    word: int
    markers: Sequence[int] = ()  # the preposition of an oblique, which joins the predicate


class Choice(NamedTuple):
    """A choice is a frame that is wanted. Each subject makes a relation with each target."""

    frame: Frame
    subjects: list[int]
    targets: list[Target]
    obliques: list[int]
    parts: list[int]  # the predicate's words
    particle: str | None


@once_a_word
def _later_names(graph: Graph, noun: int) -> list[int]:
    """Return the conjuncts of the names in apposition with a noun."""
    tree = graph.tree
    names = []
    for word in tree.dependents(noun, ("appos",)):
        if tree.upos[word] == "PROPN":
            names += tree.dependents(word, ("conj",))
    return names


@once_a_word
def _examples(graph: Graph, noun: int) -> list[int]:
    """Return the words after "including" or "such as", if there is a name among them.

    The names of "the Quorna and Lumeth brands" are as good as those.
    """
    tree = graph.tree
    if tree.lemma(noun) in graph.lists.singular_counts:  # "one of its rivals, Quorna"
        hosts = noun, *tree.dependents(noun, ("nmod",))
        names = [name for host in hosts for name in tree.dependents(host, ("appos",))]
        is_one = len(names) == 1 and not tree.dependents(names[0], ("conj",))
        is_its = is_one and tree.upos[tree.heads[names[0]]] != "PROPN"
        return names if is_its and tree.upos[names[0]] == "PROPN" else []
    if tree.upos[noun] != "NOUN" or tree.has(noun, "Number", "Sing"):
        return []
    if names := _names_before(graph, noun):
        return names
    examples = [
        word
        for word in graph.arguments(noun, ("nmod",))
        if any(graph.marker_name(x) in graph.lists.example_markers for x in graph.markers(word))
    ]
    for word in examples:
        words = [word, *tree.dependents(word, ("appos", "compound"))]
        if any(tree.upos[name] == "PROPN" for name in words):
            return examples
    return []


def _names_before(graph: Graph, noun: int) -> list[int]:
    tree, lists = graph.tree, graph.lists
    nouns = lists.named_things, lists.organisation_nouns, lists.subsidiary_nouns
    if not any(tree.lemma(noun) in lemmas for lemmas in nouns) or tree.dependents(
        noun, ("nummod",)
    ):
        return []
    compounds = tree.dependents(noun, ("compound",))
    names = [name for word in compounds for name in graph.with_conjuncts(word)]
    names = [name for name in names if is_name(tree, name, lists)]
    is_list = len(names) > 1 and "CCONJ" in tree.upos[names[0] : names[-1]]
    # "The Oslo and Bergen stores" are only in those places.
    return names if is_list and not all(is_place(tree, name) for name in names) else []


def _can_take_part(graph: Graph, word: int) -> bool:
    """Refuse an article, a "which" with no noun, and the B of "A owns 60% and B 40%"."""
    tree = graph.tree
    if tree.has(word, "PronType", "Rel") or tree.has(word, "PronType", "Art"):
        return False
    if tree.relations[word] != "conj":
        return True
    follows_share = tree.upos[word] == "PROPN" and is_percentage(tree, tree.heads[word])
    has_own_share = any(is_percentage(tree, other) for other in tree.children[word])
    return not (tree.dependents(word, ("orphan",)) or (follows_share and has_own_share))


class Selector:
    """This applies a selection to the frames of one graph.

    The frame of "Veltrix merged with Dravik" has no object, so by default it gives nothing. With
    `prepositional`, or with the predicate "merge with", its oblique "Dravik" becomes a target.
    """

    def __init__(self, graph: Graph, selection: Selection) -> None:
        self.graph = graph
        self.tree = graph.tree
        self.selection = selection
        self._helpers: dict[int, list[int]] = {}  # a copula's are asked for by each conjunct

    def choose(self, frame: Frame) -> Choice | None:
        """Return what is wanted of a frame, and count the cost of describing it."""
        selection = self.selection
        needs_object = not (selection.prepositional or selection.clausal or selection.predicates)
        if not frame.subjects or (needs_object and not frame.objects):
            return None
        asked = selection.predicates
        if frame.by_name_only and (not asked or frame.retells in asked):
            return None
        parts, particle = self._predicate_words(frame)
        obliques = self._distinct(frame.obliques)
        targets = self._targets(frame, obliques, particle)
        if not targets:
            return None
        subjects = self._participants(frame, frame.subjects)
        acting = set(subjects)
        targets = [target for target in targets if target.word not in acting]
        if not (subjects and targets):
            return None
        steps = len(subjects) * len(targets) * self.tree.sentence_length(subjects[0])
        self.graph.allowance.spend(subjects[0], steps)
        return Choice(frame, subjects, targets, obliques, parts, particle)

    def _predicate_words(self, frame: Frame) -> tuple[list[int], str | None]:
        """Return the predicate's word with its helpers, and the lemma of its particle."""
        if frame.word == NONE:
            return [], None
        helpers = self._helpers_of(frame.word)
        self.graph.allowance.spend(frame.word, len(helpers))
        particle = None
        for word in helpers:
            if self.tree.labels[word] == "compound:prt" and frame.rule != "paraphrase":
                particle = self.tree.lemma(word)
        if frame.rule == "copula" and not frame.by_name_only:  # then its word is the object
            return helpers, particle
        return [frame.word, *helpers], particle

    def _helpers_of(self, head: int) -> list[int]:
        """Return a word's auxiliaries, copula, negation and particle."""
        if head not in self._helpers:
            labels = self.tree.labels
            self._helpers[head] = [
                word
                for word in self.tree.children[head]
                if labels[word] in _PREDICATE_PARTS
                or (labels[word] == "advmod" and is_negator(self.graph, word))
            ]
        return self._helpers[head]

    def _targets(self, frame: Frame, obliques: list[int], particle: str | None) -> list[Target]:
        """List the objects, or else the clauses, and then the obliques that are wanted."""
        selection, lemma = self.selection, frame.predicate
        objects: Sequence[int] = self._participants(frame, frame.objects)
        if selection.clausal and not objects:
            objects = frame.clauses
        targets = []
        if name := self._asked_name(lemma, particle, "") or self._default_name(lemma, ""):
            targets = [Target(name, word) for word in objects]
        takes_any_oblique = selection.prepositional and not objects and not frame.by_name_only
        if not takes_any_oblique and not selection.predicates:
            return targets
        for word in obliques:
            preposition = self.graph.preposition(word)
            if not preposition and not takes_any_oblique:
                continue
            name = self._asked_name(lemma, particle, preposition)
            if not name and takes_any_oblique:
                name = self._default_name(lemma, preposition)
            if name:
                targets.append(Target(name, word, self.graph.markers(word)))
        return targets

    def _asked_name(self, lemma: str, particle: str | None, preposition: str) -> str | None:
        """Return "buy up from" or else "buy from", if the user has asked for that very name."""
        predicates = self.selection.predicates
        if predicates is None:
            return None
        if particle:
            name = f"{lemma} {particle} {preposition}".strip()
            if name in predicates:
                return name
        name = _join(lemma, preposition)
        return name if name.lower() in predicates else None

    def _default_name(self, lemma: str, preposition: str) -> str | None:
        """Return "buy from", if the user wants every predicate or has asked for the bare "buy"."""
        predicates = self.selection.predicates
        if predicates is None or lemma.lower() in predicates:
            return _join(lemma, preposition)
        return None

    def _participants(self, frame: Frame, words: Sequence[int]) -> list[int]:
        """Put names for "several firms, including A and B", and drop what is no argument."""
        found = []
        for word in words:
            if frame.rule not in _DESCRIBING_RULES and (examples := _examples(self.graph, word)):
                found += examples
            elif _can_take_part(self.graph, word):
                found.append(word)
        return self._distinct(found)

    def _distinct(self, words: Sequence[int]) -> list[int]:
        """Drop repeats, and conjuncts that are part of a name such as "Marlow & Finch".

        A noun that names several, as "two rivals, A and B", brings all but the first along.
        """
        tree = self.tree
        found = list(words)
        for word in words:
            if tree.upos[word] == "NOUN":
                found += _later_names(self.graph, word)
        if len(found) < 2:
            return found
        self.graph.allowance.spend(found[0], len(found))
        return [
            word
            for word in dict.fromkeys(found)
            if tree.relations[word] != "conj" or not is_name_part(tree, word, self.graph.lists)
        ]


def _join(lemma: str, preposition: str) -> str:
    return f"{lemma} {preposition}" if preposition else lemma
