"""From the words that were chosen to the stretches of text that a relation shows."""

from collections.abc import Iterator

from ..doc.syntax_trees import DocTree
from ..syntax.brackets import Stretch
from ..syntax.enhanced import Graph
from ..syntax.kinds import proper_nouns
from ..syntax.phrases import find_clause, find_name, find_phrase
from ..trees import NONE
from .naming.entity_types import TypeFilter
from .naming.namer import Namer
from .naming.names import is_name_word
from .naming.shares import Share, find_share
from .relation import Argument, StoredEntity, StoredRelation
from .selection import Choice, Target
from .stance import PLAIN, Stances


class Describer:
    """This finds each argument's name and phrase, and whether the relation is denied of it.

    "Veltrix bought its rival, Quorna, but not Lumeth" has two targets. "Rival" gets the name
    "Quorna" and the phrase "its rival, Quorna". The relation with "Lumeth" is negated.
    """

    def __init__(
        self, doc_tree: DocTree, graph: Graph, stances: Stances, namer: Namer, types: TypeFilter
    ) -> None:
        self.namer = namer
        self.types = types
        self.doc_tree = doc_tree
        self.tree = doc_tree.tree
        self.graph = graph
        self.stances = stances

    def describe(self, choice: Choice) -> Iterator[StoredRelation]:
        """Yield a relation for each of the choice's subjects with each of its targets."""
        frame, stances = choice.frame, self.stances
        acting = [word for word in choice.subjects if self._is_wanted_subject(word)]
        if not acting or self._is_unknown_holding(choice):
            return
        stance = PLAIN if frame.clause == NONE else stances.of_clause(frame.clause)
        involved = self._involved(choice)
        subjects = {word: self._nominal(word, involved) for word in acting}
        obliques = {
            word: (self.graph.preposition(word) or None, self._nominal(word, involved))
            for word in choice.obliques
        }
        for target in choice.targets:
            share = self._share(choice, target)
            negated = stance.negated
            if target.word in frame.clauses:  # its negation is its own affair
                object_ = self._clause(target.word, involved)
            else:
                object_ = self._nominal(target.word, involved)
                if not self._has_negative_preposition(target):
                    negated = stances.denies(target.word, negated)
            # A set, since the words of a fused token begin at the same place.
            offsets = {self.doc_tree.starts[word] for word in [*choice.parts, *target.markers]}
            predicate_offsets = tuple(sorted(offsets))
            others = [word for word in obliques if word != target.word]
            for word, subject in subjects.items():
                object_entity = self._object_entity(choice, target, share, word)
                if not self.types.keeps_object(object_entity):
                    continue
                yield StoredRelation(
                    rule=frame.rule,
                    predicate=target.predicate,
                    particle=choice.particle,
                    predicate_offsets=predicate_offsets,
                    subject=subject,
                    object=object_,
                    obliques=tuple([obliques[other] for other in others]),
                    negated=stances.denies(word, negated),
                    modality=stance.modality,
                    subject_entity=self.namer.entity(word),
                    object_entity=object_entity,
                    oblique_entities=tuple(map(self.namer.entity, others)),
                    share=self.doc_tree.characters(*share.words) if share and share.words else None,
                )

    def _is_wanted_subject(self, word: int) -> bool:
        return self.types.keeps_subject(self.namer.entity(word))

    def _is_unknown_holding(self, choice: Choice) -> bool:
        """Recognise "its unit" or "the firm's unit", which tell nothing unless we know whose."""
        if choice.frame.rule != "holding":
            return False
        tree, lists = self.tree, self.graph.lists
        words = [*choice.subjects, *(target.word for target in choice.targets)]
        references = [word for word in words if tree.upos[word] == "PRON"]
        if choice.frame.word != NONE and tree.lemma(choice.frame.word) in lists.subsidiary_nouns:
            references += [word for word in choice.subjects if not proper_nouns(tree, word)]
        return not all(map(self.namer.entity, references))

    def _share(self, choice: Choice, target: Target) -> Share | None:
        frame = choice.frame
        if target.word in frame.clauses:
            return None
        return find_share(self.graph, frame.predicate, frame.word, target.word)

    def _object_entity(
        self, choice: Choice, target: Target, share: Share | None, subject: int
    ) -> StoredEntity | None:
        if target.word in choice.frame.clauses:
            return None
        word = share.whole if share else target.word
        if word == NONE:
            return self.namer.unstated_whole(target.word, [subject, *choice.obliques])
        entity = self.namer.entity(word)
        # To give "Veltrix is a chipmaker" the same name twice would say nothing.
        if entity == self.namer.entity(subject) and not is_name_word(self.tree, word):
            return None
        return entity

    def _involved(self, choice: Choice) -> set[int]:
        """Return the words that phrases leave out: "the firm that bought it" is "the firm"."""
        involved = {*choice.subjects, *choice.obliques, *choice.parts}
        involved.update([target.word for target in choice.targets])
        if choice.frame.word != NONE:
            involved.add(choice.frame.word)
            involved.add(self.graph.first_conjunct(choice.frame.word))
        return involved

    def _has_negative_preposition(self, target: Target) -> bool:
        """Recognise a predicate such as "grow without", which needs no negation besides."""
        lemmas = map(self.tree.lemma, target.markers)
        return not self.graph.lists.negating_markers.isdisjoint(lemmas)

    def _nominal(self, word: int, involved: set[int]) -> Argument:
        phrase = word, word + 1
        if self.tree.children[word]:
            phrase = find_phrase(self.tree, word, self.graph.lists, involved)
        return self._argument(word, phrase, involved)

    def _clause(self, word: int, involved: set[int]) -> Argument:
        return self._argument(word, find_clause(self.tree, word, involved), involved)

    def _argument(self, word: int, phrase: Stretch, involved: set[int]) -> Argument:
        """Find a word's name, and widen its phrase to hold that."""
        tree, doc_tree = self.tree, self.doc_tree
        named = self._counted_by(word, involved)
        if named == word and tree.upos[word] == "NOUN":
            named = self._named_by(word, involved)
        if named == word and not tree.children[word]:
            start, end = doc_tree.characters(word, word + 1)
            return start, end, start, end
        first, stop = find_name(tree, named, self.graph.lists, involved)
        first, stop = doc_tree.whole_tokens(named, first, stop)
        low, high = doc_tree.whole_tokens(word, *phrase)
        # A bracket may lie between the two, as in "its rival (Quorna)".
        low, high = tree.brackets.widen(min(low, first), max(high, stop))
        return doc_tree.characters(first, stop) + doc_tree.characters(low, high)

    def _counted_by(self, word: int, involved: set[int]) -> int:
        """Return the "units" of "900 of the units" or "a host of units", or else the word."""
        tree, lists = self.tree, self.graph.lists
        if tree.upos[word] != "NUM" and tree.lemma(word) not in lists.quantifiers:
            return word
        is_single = tree.lemma(word) in lists.fractions or tree.lemma(word) in lists.singular_counts
        if is_single or tree.dependents(word, ("cop",)):
            return word
        for noun in tree.dependents(word, ("nmod",)):
            is_plural = tree.upos[noun] == "NOUN" and tree.has(noun, "Number", "Plur")
            is_counted = is_plural and self.graph.preposition(noun) in lists.of_prepositions
            if is_counted and noun not in involved:
                return noun
        return word

    def _named_by(self, noun: int, involved: set[int]) -> int:
        """Return the name in apposition with a noun, if any: "its rival, Quorna" is Quorna."""
        tree = self.tree
        candidates = list(tree.dependents(noun, ("appos",)))
        following = noun + 1
        if following in tree.dependents(noun, ("nmod",)) and tree.labels[following] == "nmod":
            candidates.append(following)  # French has "M. Roy" so
        if tree.relations[noun] == "appos":
            candidates.append(tree.heads[noun])
        for word in candidates:
            if tree.upos[word] == "PROPN" and word not in involved:
                return word
        return noun
