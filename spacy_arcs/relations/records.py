"""From a predicate's frame to a record for each of its subjects and objects."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from ..syntax.enhanced import Graph, once_a_word
from ..syntax.phrases import find_name, find_phrase, is_name_part
from ..trees import NONE
from .relation import Argument, Record
from .rules import Frame
from .stance import PLAIN, Stances

_PREDICATE_PARTS = frozenset({"aux", "aux:pass", "cop", "compound:prt", "neg"})


class Selection(NamedTuple):
    """These say which relations are wanted."""

    predicates: Container[str] | None
    prepositional: bool
    clausal: bool


class _Target(NamedTuple):
    """What stands as the object."""

    predicate: str
    word: int
    markers: Sequence[int] = ()  # the preposition of an oblique, which joins the predicate


class Choice(NamedTuple):
    """A frame that is wanted. It gives a record for each of its subjects with each target."""

    frame: Frame
    subjects: list[int]
    targets: list[_Target]
    obliques: list[int]
    parts: list[int]  # the predicate's words
    particle: str | None


@once_a_word
def _later_names(graph: Graph, noun: int) -> list[int]:
    """Return the conjuncts of the names in apposition with a noun."""
    tree = graph.tree
    names = [word for word in tree.dependents(noun, ("appos",)) if tree.upos[word] == "PROPN"]
    return [word for name in names for word in tree.dependents(name, ("conj",))]


class Recorder:
    def __init__(self, graph: Graph, offsets: list[int], selection: Selection) -> None:
        """`offsets` says where each word begins in the text."""
        self.graph, self.tree, self.offsets = graph, graph.tree, offsets
        self.selection = selection
        self.stances = Stances(graph)
        self._helpers: dict[int, list[int]] = {}  # a copula's are asked for by each conjunct

    def choose(self, frame: Frame) -> Choice | None:
        """Return what is wanted of a frame, and count the cost of recording it."""
        predicates, prepositional, clausal = self.selection
        if not (frame.subjects and (frame.objects or prepositional or clausal or predicates)):
            return None
        parts, particle = self._predicate_words(frame)
        obliques = self._distinct(frame.obliques)
        targets = self._targets(frame, obliques, particle)
        if not targets:
            return None
        subjects = self._distinct(frame.subjects)
        acting = set(subjects)
        targets = [target for target in targets if target.word not in acting]
        if not (subjects and targets):
            return None
        steps = len(subjects) * len(targets) * self.tree.sentence_length(subjects[0])
        self.graph.allowance.spend(subjects[0], steps)
        return Choice(frame, subjects, targets, obliques, parts, particle)

    def record(self, choice: Choice) -> Iterator[Record]:
        frame, subjects, targets, obliques, parts, particle = choice
        # A phrase leaves out the rest of its own relation: "the firm that bought it" is "the firm".
        involved = {*subjects, *obliques, *parts, *[target.word for target in targets]}
        if frame.word != NONE:
            involved.update((frame.word, self.graph.first_conjunct(frame.word)))
        negated, modality = PLAIN if frame.clause == NONE else self.stances.of_clause(frame.clause)
        described = [
            (word, (self._preposition(word) or None, self._describe(word, involved)))
            for word in obliques
        ]
        sources = [(word, self._describe(word, involved)) for word in subjects]
        denies = self.stances.denies
        for predicate, word, markers in targets:
            is_clause = word in frame.clauses
            object_ = self._describe(word, involved, is_clause)
            # A clause's negation is its own, and the "without" of "grow without" is said already.
            is_negated = (
                negated if is_clause or self._is_negative(markers) else denies(word, negated)
            )
            head = (
                frame.rule,
                predicate,
                particle,
                tuple([self.offsets[part] for part in sorted([*parts, *markers])]),
            )
            others = tuple([oblique for other, oblique in described if other != word])
            for source, subject in sources:
                yield Record(*head, subject, object_, others, denies(source, is_negated), modality)

    def _is_negative(self, markers: Sequence[int]) -> bool:
        return any(self.tree.lemma(word) in self.graph.words.negating_markers for word in markers)

    def _predicate_words(self, frame: Frame) -> tuple[list[int], str | None]:
        """Its own word with its auxiliaries, negation and particle; and the particle's lemma."""
        if frame.word == NONE:
            return [], None
        tree, helpers = self.tree, self._helpers.get(frame.word)
        if helpers is None:
            helpers = self._helpers[frame.word] = [
                word
                for word in tree.children[frame.word]
                if tree.labels[word] in _PREDICATE_PARTS
                or (tree.labels[word] == "advmod" and self.stances.is_negator(word))
            ]
        self.graph.allowance.spend(frame.word, len(helpers))
        particles = [word for word in helpers if tree.labels[word] == "compound:prt"]
        is_object = frame.rule == "copula" and not frame.by_name_only
        parts = helpers if is_object else [frame.word, *helpers]
        return parts, tree.lemma(particles[-1]) if particles else None

    def _targets(self, frame: Frame, obliques: list[int], particle: str | None) -> list[_Target]:
        predicates, prepositional, clausal = self.selection
        direct = self._distinct(frame.objects) or (frame.clauses if clausal else ())
        name = self._name(frame.predicate, particle, "", True)
        targets = [_Target(name, word) for word in direct] if name else []
        unasked = prepositional and not (direct or frame.by_name_only)
        for word in obliques if unasked or predicates else ():
            preposition = self._preposition(word)
            if (preposition or unasked) and (
                name := self._name(frame.predicate, particle, preposition, unasked)
            ):
                targets.append(_Target(name, word, self.graph.markers(word)))
        return targets

    def _name(
        self, lemma: str, particle: str | None, preposition: str, unasked: bool
    ) -> str | None:
        """The predicate as it was asked for, if it was: "buy" also finds "buy up".

        With `unasked`, asking for the bare lemma is enough.
        """
        predicates = self.selection.predicates
        name = f"{lemma} {preposition}" if preposition else lemma
        if predicates is None:
            return name if unasked else None
        if particle and (full := f"{lemma} {particle} {preposition}".strip()) in predicates:
            return full
        return (
            name
            if name.lower() in predicates or (unasked and lemma.lower() in predicates)
            else None
        )

    def _preposition(self, word: int) -> str:
        return " ".join(map(self.graph.marker_name, self.graph.markers(word)))

    def _distinct(self, words: Sequence[int]) -> list[int]:
        """Without repeats, or conjuncts that are part of a name such as "Marlow & Finch".

        A noun that names several, as "two rivals, A and B", brings all but the first along.
        """
        tree, lists, found = self.tree, self.graph.words, [*words]
        for word in words:
            if tree.upos[word] == "NOUN":
                found += _later_names(self.graph, word)
        if len(found) < 2:
            return found
        self.graph.allowance.spend(found[0], len(found))
        return [
            w
            for w in dict.fromkeys(found)
            if tree.relations[w] != "conj" or not is_name_part(tree, w, lists)
        ]

    def _describe(self, word: int, involved: set[int], is_clause: bool = False) -> Argument:
        tree, lists, offsets = self.tree, self.graph.words, self.offsets
        named = self._named_by(word, involved) if tree.upos[word] == "NOUN" else word
        first = low = word
        stop = high = word + 1
        if named != word or tree.children[word]:
            first, stop = find_name(tree, named, lists, involved)
            low, high = find_phrase(tree, word, lists, involved, is_clause=is_clause)
            # A bracket may lie between the two, as in "its rival (Quorna)".
            low, high = tree.brackets.widen(min(low, first), max(high, stop))
        name_end, phrase_end = len(tree.forms[stop - 1]), len(tree.forms[high - 1])
        return (
            offsets[first],
            offsets[stop - 1] + name_end,
            offsets[low],
            offsets[high - 1] + phrase_end,
        )

    def _named_by(self, noun: int, involved: set[int]) -> int:
        """The name in apposition with a noun, if any: "its rival, Quorna" is Quorna."""
        tree = self.tree
        others = [*tree.dependents(noun, ("appos",))]
        if (
            noun + 1 in tree.dependents(noun, ("nmod",)) and tree.labels[noun + 1] == "nmod"
        ):  # "M. Roy"
            others.append(noun + 1)
        if tree.relations[noun] == "appos":
            others.append(tree.heads[noun])
        for word in others:
            if tree.upos[word] == "PROPN" and word not in involved:
                return word
        return noun
