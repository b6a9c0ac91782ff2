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
    """This works out each clause's stance from its own words, and from the clause above it.

    In "Analysts say that Veltrix failed to buy Quorna", "say" is plain. "Failed" is reported, as
    the complement of "say". "Buy" inherits that, and "failed" negates it.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.tree = graph.tree
        self.lists = graph.lists
        self._known: dict[int, Stance] = {}
        self._negated: dict[int, bool] = {}

    def of_clause(self, word: int) -> Stance:
        """Return the stance of the clause that a word heads, after those of all above it."""
        unknown = []
        above = word
        while above > ROOT and above not in self._known:
            unknown.append(above)
            above = self.tree.heads[above]
        for clause in reversed(unknown):
            self._known[clause] = self._derive(clause)
        return self._known[word]

    def denies(self, argument: int, clause_is_negated: bool) -> bool:
        """Say whether the relation fails to hold of this argument.

        It may exclude itself ("no firm", "neither A nor B", "A but not B"), or escape the negation
        of its clause ("not A but B").
        """
        tree = self.tree
        if tree.upos[argument] != "PROPN" and self.is_negator(argument):
            return True
        if tree.dependents(argument, ("cop",)):  # then its negation is that of its clause
            return clause_is_negated
        first = self.graph.first_conjunct(argument)
        if first != argument and self._is_joined_by(argument, self.lists.contrast_conjunctions):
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
        """Combine a clause's own stance with what its head passes down."""
        tree, lists = self.tree, self.lists
        head, relation = tree.heads[word], tree.relations[word]
        if head <= ROOT:
            return own
        above = self._known[head]
        governor = tree.lemma(head)
        if relation == "conj":
            return self._of_conjunct(word, own, above)
        hearsay = REPORTED if governor in lists.reporting_verbs else None
        inherited = own.modality or above.modality
        if self._is_complement(word):
            if governor in lists.negating_verbs:
                # "Failed to buy" did not buy; "did not fail to buy" did.
                return Stance(own.negated == above.negated, inherited or hearsay)
            if governor in lists.entailing_verbs or governor in lists.light_verbs:
                return Stance(own.negated != above.negated, inherited)  # "managed to buy"
            if relation == "xcomp":  # "hoped to buy"
                return Stance(own.negated != above.negated, inherited or hearsay or MODAL)
            if relation == "advcl" and hearsay:  # "accused of selling"
                return Stance(own.negated, own.modality or hearsay)
        has_subject = tree.dependents(word, SUBJECTS)
        if relation in ("ccomp", "csubj") or (tree.labels[word] == "acl" and has_subject):
            if governor in lists.factive_verbs:  # "knew that it bought"
                return own
            is_denied = governor in lists.negating_verbs and not above.negated
            return Stance(own.negated != is_denied, own.modality or REPORTED)
        if relation in ("acl", "advcl") and not has_subject and tree.has(word, "VerbForm", "Inf"):
            return Stance(own.negated, own.modality or MODAL)  # a purpose, or "a plan to buy"
        # Other clauses, relative ones above all, are taken for granted whatever the main one says.
        return own

    def _of_conjunct(self, word: int, own: Stance, first: Stance) -> Stance:
        """In "did not buy or sell", the second verb is under the first one's auxiliaries."""
        tree, lists = self.tree, self.lists
        stands_alone = (
            tree.dependents(word, ("aux", "cop", *SUBJECTS))
            or self._is_joined_by(word, lists.contrast_conjunctions)
            or (
                tree.has(word, "VerbForm", "Fin")
                and not self._is_joined_by(word, lists.disjunctions)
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
        """Return the modality that a word and its own dependents give, such as "may" or "if"."""
        tree, lists = self.tree, self.lists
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
                if lemma in lists.conditionals:
                    return CONDITIONAL
                if lemma in lists.hearsay:
                    found = REPORTED
                elif lemma in lists.modals or self._is_unreal(child):
                    found = found or MODAL
            elif relation == "amod":
                if tree.forms[child].lower() in lists.hedging_adjectives:
                    found = found or MODAL
            elif relation in ("advcl", "obl"):
                markers = self.graph.marker_lemmas(child)
                if markers & lists.conditionals or self._is_inverted(child):
                    return CONDITIONAL
                if markers & lists.hearsay:
                    found = REPORTED
            elif relation == "parataxis" and tree.lemma(child) in lists.reporting_verbs:
                found = REPORTED
        return found

    def _is_unreal(self, word: int) -> bool:
        """Say whether a word is in the future, or in a mood such as the conditional."""
        feats = self.tree.feats[word]
        # Looking at the string settles it for nearly every word.
        if "Fut" not in feats and ("Mood" not in feats or "Mood=Ind" in feats):
            return False
        return self.tree.has(word, "Tense", "Fut") or any(
            self.tree.has(word, "Mood", mood) for mood in _UNREAL_MOODS
        )

    def _is_inverted(self, clause: int) -> bool:
        """Recognise the condition in "Had it bought the firm, ..."."""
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
        tree, lists = self.tree, self.lists
        for child in tree.children[word]:
            relation = tree.relations[child]
            if relation == "amod" and tree.lemma(word) in lists.event_nouns:  # "a failed purchase"
                if tree.lemma(child) in lists.negating_verbs:
                    return True
            elif relation in _OPERATORS and self._negates(child):
                following = tree.lemma(child + 1) if child + 1 < len(tree.heads) else ""
                if following not in lists.negator_cancellers:  # "not only"
                    return True
        return False

    def _negates(self, operator: int) -> bool:
        tree, lists = self.tree, self.lists
        lemma = tree.lemma(operator)
        if lemma in lists.negator_hosts:  # "no longer"
            return any(map(self.is_negator, tree.children[operator]))
        is_marker = tree.relations[operator] in ("case", "cc", "mark")
        return (is_marker and lemma in lists.negating_markers) or self.is_negator(operator)

    def is_negator(self, word: int) -> bool:
        tree = self.tree
        if "Neg" in tree.feats[word]:
            return tree.has(word, "Polarity", "Neg") or tree.has(word, "PronType", "Neg")
        return tree.labels[word].endswith("neg") or tree.lemma(word) in self.lists.negators

    def _is_joined_by(self, word: int, conjunctions: frozenset[str]) -> bool:
        return any(
            self.tree.lemma(cc) in conjunctions for cc in self.tree.dependents(word, ("cc",))
        )

    def _is_complement(self, word: int) -> bool:
        """Say whether a word names the event that its head starts, stops, plans or completes."""
        tree, lists = self.tree, self.lists
        if tree.lemma(word) in lists.event_nouns and tree.upos[word] == "NOUN":
            return tree.labels[word] in ("obj", "nsubj:pass")
        if tree.relations[word] != "advcl":
            return tree.relations[word] == "xcomp"
        governor = tree.lemma(tree.heads[word])
        markers = self.graph.marker_lemmas(word)
        if tree.dependents(word, SUBJECTS) or not markers or tree.has(word, "VerbForm", "Inf"):
            return False
        # "Barred from buying", but not "failed after buying".
        if governor in lists.negating_verbs:
            return bool(markers & lists.prevention_markers)
        return not markers & lists.negating_markers
