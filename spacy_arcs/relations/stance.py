"""Whether a clause is negated, and whether the text commits to it."""

from typing import NamedTuple

from ..syntax.enhanced import SUBJECTS, Graph
from ..trees import ROOT

MODAL, QUESTION, CONDITIONAL, REPORTED = "modal", "question", "conditional", "reported"

_OPERATORS = frozenset({"advmod", "neg", "aux", "mark", "cc", "det", "case"})
_UNREAL_MOODS = ("Cnd", "Des", "Imp", "Irr", "Jus", "Nec", "Opt", "Pot")


class Stance(NamedTuple):
    negated: bool
    modality: str | None  # why the clause is not asserted


PLAIN = Stance(False, None)


class Stances:
    """Works out each clause's stance from its own words, and from the clause above it."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.tree, self.words = graph, graph.tree, graph.words
        self._known: dict[int, Stance] = {}
        self._negated: dict[int, bool] = {}

    def of_clause(self, word: int) -> Stance:
        path = []
        while word > ROOT and word not in self._known:
            path.append(word)
            word = self.tree.heads[word]
        for word in reversed(path):
            self._known[word] = self._derive(word)
        return self._known[word]

    def denies(self, argument: int, clause_is_negated: bool) -> bool:
        """Whether the relation fails to hold of this argument.

        It may exclude itself ("no firm", "neither A nor B", "A but not B"), or escape the negation
        of its clause ("not A but B").
        """
        tree = self.tree
        if tree.upos[argument] != "PROPN" and self.is_negator(argument):
            return True
        if tree.dependents(argument, ("cop",)):  # then its negation is that of its clause
            return clause_is_negated
        first = self.graph.first_conjunct(argument)
        if first != argument and self._is_joined_by(argument, self.words.contrast_conjunctions):
            return self._has_negator(argument)
        return (
            clause_is_negated
            or self._has_negator(argument)
            or (first != argument and self._has_negator(first))
        )

    def _derive(self, word: int) -> Stance:
        negated = self.tree.has(word, "Polarity", "Neg") or self._has_negator(word)
        return self._in_context(word, Stance(negated, self._own_modality(word)))

    def _in_context(self, word: int, own: Stance) -> Stance:
        tree, words = self.tree, self.words
        head, relation = tree.heads[word], tree.relations[word]
        if head <= ROOT:
            return own
        above, governor = self._known[head], tree.lemma(head)
        if relation == "conj":
            return self._of_conjunct(word, own, above)
        hearsay = REPORTED if governor in words.reporting_verbs else None
        inherited = own.modality or above.modality
        if self._is_complement(word):
            if governor in words.negating_verbs:
                # "Failed to buy" did not buy; "did not fail to buy" did.
                return Stance(own.negated == above.negated, inherited or hearsay)
            entailed = governor in words.entailing_verbs or governor in words.light_verbs
            if relation == "xcomp" or entailed:
                hedge = None if entailed else hearsay or MODAL
                return Stance(own.negated != above.negated, inherited or hedge)
            if relation == "advcl" and hearsay:  # "accused of selling"
                return Stance(own.negated, own.modality or hearsay)
        has_subject = tree.dependents(word, SUBJECTS)
        if relation in ("ccomp", "csubj") or (tree.labels[word] == "acl" and has_subject):
            if governor in words.factive_verbs:
                return own
            is_denied = governor in words.negating_verbs and not above.negated
            return Stance(own.negated != is_denied, own.modality or REPORTED)
        if relation in ("acl", "advcl") and not has_subject and tree.has(word, "VerbForm", "Inf"):
            return Stance(own.negated, own.modality or MODAL)  # a purpose, or "a plan to buy"
        # Other clauses, relative ones above all, are taken for granted whatever the main one says.
        return own

    def _of_conjunct(self, word: int, own: Stance, first: Stance) -> Stance:
        """In "did not buy or sell", the second verb is under the first one's auxiliaries."""
        tree, words = self.tree, self.words
        stands_alone = (
            tree.dependents(word, ("aux", "cop", *SUBJECTS))
            or self._is_joined_by(word, words.contrast_conjunctions)
            or (
                tree.has(word, "VerbForm", "Fin")
                and not self._is_joined_by(word, words.disjunctions)
            )
        )
        if not stands_alone:
            return Stance(own.negated or first.negated, own.modality or first.modality)
        # It escapes the first one's modal verb, but not what surrounds them both.
        shared = first.modality
        if shared == MODAL:
            shared = self._in_context(self.graph.first_conjunct(word), PLAIN).modality
        return Stance(own.negated, own.modality or shared)

    def _own_modality(self, word: int) -> str | None:
        tree, words = self.tree, self.words
        if self._is_inverted(word):
            return CONDITIONAL
        is_planned = tree.has(word, "VerbForm", "Inf") and tree.dependents(word, ("cop",))
        found = MODAL if is_planned or self._is_unreal(word) else None
        for child in tree.children[word]:
            relation = tree.relations[child]
            if relation == "punct":
                if "?" in tree.forms[child] or tree.forms[child] in "？؟":
                    return QUESTION
            elif relation in ("aux", "advmod", "cop", "mark"):
                lemma = tree.lemma(child)
                if lemma in words.conditionals:
                    return CONDITIONAL
                if lemma in words.hearsay:
                    found = REPORTED
                elif lemma in words.modals or self._is_unreal(child):
                    found = found or MODAL
            elif relation == "amod":
                if tree.forms[child].lower() in words.hedging_adjectives:
                    found = found or MODAL
            elif relation in ("advcl", "obl"):
                markers = self.graph.marker_lemmas(child)
                if markers & words.conditionals or self._is_inverted(child):
                    return CONDITIONAL
                if markers & words.hearsay:
                    found = REPORTED
            elif relation == "parataxis" and tree.lemma(child) in words.reporting_verbs:
                found = REPORTED
        return found

    def _is_unreal(self, word: int) -> bool:
        feats = self.tree.feats[word]
        if "Fut" not in feats and ("Mood" not in feats or "Mood=Ind" in feats):
            return False
        return self.tree.has(word, "Tense", "Fut") or any(
            self.tree.has(word, "Mood", mood) for mood in _UNREAL_MOODS
        )

    def _is_inverted(self, clause: int) -> bool:
        """As the condition in "Had it bought the firm, ..."."""
        tree = self.tree
        if tree.relations[clause] != "advcl" or tree.dependents(clause, ("mark", "advmod")):
            return False
        parts = tree.dependents(clause, ("aux", "nsubj"))
        return [tree.relations[word] for word in parts[:2]] == ["aux", "nsubj"]

    def _has_negator(self, word: int) -> bool:
        # Each conjunct asks this of the first.
        if word not in self._negated:
            self._negated[word] = self._look_for_negator(word)
        return self._negated[word]

    def _look_for_negator(self, word: int) -> bool:
        tree, words = self.tree, self.words
        for child in tree.children[word]:
            relation = tree.relations[child]
            if relation == "amod" and tree.lemma(word) in words.event_nouns:  # "a failed purchase"
                if tree.lemma(child) in words.negating_verbs:
                    return True
            elif relation in _OPERATORS and self._negates(child):
                following = tree.lemma(child + 1) if child + 1 < len(tree.heads) else ""
                if following not in words.negator_cancellers:  # "not only"
                    return True
        return False

    def _negates(self, operator: int) -> bool:
        tree, words = self.tree, self.words
        lemma = tree.lemma(operator)
        if lemma in words.negator_hosts:  # "no longer"
            return any(map(self.is_negator, tree.children[operator]))
        is_marker = tree.relations[operator] in ("case", "cc", "mark")
        return (is_marker and lemma in words.negating_markers) or self.is_negator(operator)

    def is_negator(self, word: int) -> bool:
        tree = self.tree
        if "Neg" in tree.feats[word]:
            return tree.has(word, "Polarity", "Neg") or tree.has(word, "PronType", "Neg")
        return tree.labels[word].endswith("neg") or tree.lemma(word) in self.words.negators

    def _is_joined_by(self, word: int, conjunctions: frozenset[str]) -> bool:
        return any(
            self.tree.lemma(cc) in conjunctions for cc in self.tree.dependents(word, ("cc",))
        )

    def _is_complement(self, word: int) -> bool:
        """Whether it names the event that its head starts, stops, plans or completes."""
        tree, words = self.tree, self.words
        if tree.lemma(word) in words.event_nouns and tree.upos[word] == "NOUN":
            return tree.labels[word] in ("obj", "nsubj:pass")
        if tree.relations[word] != "advcl":
            return tree.relations[word] == "xcomp"
        governor = tree.lemma(tree.heads[word])
        markers = self.graph.marker_lemmas(word)
        if tree.dependents(word, SUBJECTS) or not markers or tree.has(word, "VerbForm", "Inf"):
            return False
        # "Barred from buying", but not "failed after buying".
        return (
            bool(markers & words.prevention_markers)
            if governor in words.negating_verbs
            else not markers & words.negating_markers
        )
