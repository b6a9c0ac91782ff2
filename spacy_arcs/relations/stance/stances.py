"""Each word's stance, worked out from the top of its tree down."""

from ...syntax.enhanced import SUBJECTS, Graph
from ...trees import ROOT
from . import grammar
from .context import Context, Stance
from .cues import MODAL, own_modality
from .entailment import passed_down
from .negation import has_negator, is_joined_by, is_negator


class Stances:
    """This works out each clause's stance from its own words, and from the clause above it.

    In "Analysts say that Veltrix failed to buy Quorna", "say" is plain. "Failed" is reported, as
    the complement of "say". "Buy" inherits that, and "failed" negates it.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.tree = graph.tree
        self.lists = graph.lists
        self._known: dict[int, Stance] = {}
        self._clauses: dict[int, int] = {}  # the nearest at or above each known word

    def of_clause(self, word: int) -> Stance:
        """Return the stance of the clause that a word heads, after those of all above it."""
        tree = self.tree
        unknown = []
        above = word
        while above > ROOT and above not in self._known:
            unknown.append(above)
            above = tree.heads[above]
        for below in reversed(unknown):
            is_clause = grammar.is_clause(tree, below)
            self._clauses[below] = below if is_clause else self._clauses[tree.heads[below]]
            self._known[below] = self._derive(below)
        return self._known[word]

    def denies(self, argument: int, clause_is_negated: bool) -> bool:
        """Say whether the relation fails to hold of this argument.

        It may exclude itself ("no firm", "neither A nor B", "A but not B"), or escape the negation
        of its clause ("not A but B").
        """
        graph, tree = self.graph, self.tree
        if tree.upos[argument] != "PROPN" and is_negator(graph, argument):
            return True
        if tree.dependents(argument, ("cop",)):  # then its negation is that of its clause
            return clause_is_negated
        first = graph.first_conjunct(argument)
        if first != argument and is_joined_by(graph, argument, self.lists.contrast_conjunctions):
            return has_negator(graph, argument)
        return (
            clause_is_negated
            or has_negator(graph, argument)
            or (first != argument and has_negator(graph, first))
        )

    def _derive(self, word: int) -> Stance:
        graph, tree = self.graph, self.tree
        negated = tree.has(word, "Polarity", "Neg") or has_negator(graph, word)
        is_conjunct = tree.relations[word] == "conj" and tree.heads[word] > ROOT
        given = self._of_conjunct(word) if is_conjunct else self._in_place_of(word, word)
        # Two negations cancel, as in "failed not to buy", but not in "did not buy, nor sell".
        negated = (negated or given.negated) if is_conjunct else negated != given.negated
        return Stance(negated, own_modality(graph, word) or given.modality)

    def _in_place_of(self, word: int, place: int) -> Stance:
        """Return what is passed down to a word that stands where `place` does."""
        head = self.tree.heads[place]
        if head <= ROOT:
            return passed_down(self.graph, word, None)
        clause = self._clauses[head]
        context = Context(place, head, self._known[head], clause, self._known[clause])
        return passed_down(self.graph, word, context)

    def _of_conjunct(self, word: int) -> Stance:
        """In "did not buy or sell", the second verb is under the first one's auxiliaries."""
        graph, tree, lists = self.graph, self.tree, self.lists
        first = graph.first_conjunct(word)
        shared = self._known[tree.heads[word]]
        if not grammar.is_clause(tree, word) and tree.lemma(word) in lists.event_nouns:
            return self._in_place_of(word, first)  # "rumours of a loss and the sale of Quorna"
        if self._is_stray(word, first):
            return Stance(False, MODAL)
        is_finite = tree.has(word, "VerbForm", "Fin")
        stands_alone = (
            tree.dependents(word, SUBJECTS)
            or (tree.dependents(word, ("aux", "cop")) and not self._is_open(word))
            or is_joined_by(graph, word, lists.contrast_conjunctions)
            or (is_finite and not is_joined_by(graph, word, lists.disjunctions))
        )
        if not stands_alone or grammar.is_alternative(graph, first):
            return shared
        if shared.modality != MODAL:
            return Stance(False, shared.modality)
        # It escapes the first one's modal verb, but not what surrounds them both. A finite verb is
        # no conjunct of the infinitive in "hopes to grow, and bought Quorna", whatever the parse.
        if grammar.is_finite(graph, word):
            first = graph.first_conjunct(graph.controlling.get(first, first))
            return Stance(False, self._in_place_of(word, first).modality)
        return Stance(False, self._in_place_of(first, first).modality)

    def _is_open(self, word: int) -> bool:
        """Recognise the "be sold" of "may close or be sold", which has no tense of its own."""
        return self.tree.has(grammar.verbs_of(self.tree, word)[0], "VerbForm", "Inf")

    def _is_stray(self, word: int, first: int) -> bool:
        """Recognise "plans to grow and buy Quorna" where the parse joins "buy" to "plans"."""
        graph, tree = self.graph, self.tree
        if not grammar.is_finite(graph, first):
            return False
        if tree.dependents(first, ("xcomp",)) and grammar.is_gerund(tree, word):
            return True
        if not grammar.is_infinitive(graph, word):
            return False
        # The infinitive in "did not grow or buy Quorna" is in its right place.
        return bool(tree.dependents(first, ("xcomp",))) or tree.has(first, "Tense", "Past")
