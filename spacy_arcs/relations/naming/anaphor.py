"""What a word that refers back tells of its antecedent, and which mentions agree with that."""

from collections.abc import Callable, Iterator
from functools import cached_property

from ...syntax.kinds import PEOPLE, is_percentage
from .mentions import Kind, Mention, modifiers
from .roles import OBJECTS, ancestors, gender, is_source, refers, relation_of


class Anaphor:
    """This is a pronoun, or a noun such as "the firm", whose antecedent is being sought."""

    def __init__(self, mention: Mention, referent: Callable[[Mention], Mention]) -> None:
        """`referent` follows another mention back to what that stands for."""
        self.mention = mention
        self.referent = referent
        self.sentence = mention.sentence
        self.tree = mention.tree
        self.lists = mention.lists
        self.head = self.tree.heads[mention.word]
        self.is_subject = self.tree.relations[mention.word] == "nsubj"
        self.is_possessor = self.tree.labels[mention.word].endswith(":poss")

    @cached_property
    def clauses(self) -> list[int]:
        """List the words above the mention, from its head up to the root."""
        return list(ancestors(self.mention))

    @cached_property
    def acts(self) -> bool:
        """Say whether it does what only a firm or a person does, so that it is no mere thing."""
        tree, lists = self.tree, self.lists
        lemma = tree.lemma(self.head)
        if self.is_possessor:
            return lemma in lists.event_nouns or lemma in lists.stake_nouns or self._is_held_in_part
        if not self.is_subject:
            return False
        words = [*tree.dependents(self.head, ("xcomp",))]
        if tree.labels[self.mention.word] == "nsubj":
            words += [self.head, *tree.dependents(self.head, ("conj",))]
        for clause in tree.dependents(self.head, ("advcl",)):  # "it grew when it bought Zenith"
            subjects = map(self.sentence.mention, tree.dependents(clause, ("nsubj",)))
            is_same = any(subject.form == self.mention.form for subject in subjects)
            if is_same and tree.dependents(clause, ("obj",)):
                words.append(clause)
        verbs = (
            lists.acting_verbs,
            lists.speaking_verbs,
            lists.holding_verbs,
            lists.organisation_nouns,
        )
        return any(tree.lemma(word) in lemmas for word in words for lemmas in verbs)

    @property
    def is_held(self) -> bool:
        """Say whether it is what someone buys, sells or owns."""
        is_patient = self.tree.labels[self.mention.word] in ("obj", "nsubj:pass")
        return is_patient and self.tree.lemma(self.head) in self.lists.holding_verbs

    @cached_property
    def details(self) -> set[str]:
        """Give the words that set "the Danish airline" apart from "the company"."""
        if self.mention.is_pronoun:
            return set()
        words = {self.mention.lemma, *modifiers(self.tree, self.mention.word)}
        return {self.lists.trades.get(word, word) for word in words} - self.lists.general_nouns

    @cached_property
    def others(self) -> list[Mention]:
        """List what it cannot be, since that has another part in its clause: "it bought Zenith"."""
        tree, word = self.tree, self.mention.word
        if self.is_possessor:
            words = list(tree.dependents(self.head, ("nmod",)))
            if self._is_held_in_part:
                words += [subject.word for subject in self._all_subjects_above()][:1]
        elif self.is_subject:
            clauses = tree.dependents(self.head, ("xcomp", "advcl", "conj"))
            verbs = [self.head, *(x for x in clauses if not tree.dependents(x, ("nsubj",)))]
            words = [x for verb in verbs for x in tree.dependents(verb, (*OBJECTS, "obl"))]
            words += [x for noun in words for x in tree.dependents(noun, ("nmod",)) if x > noun]
            if tree.labels[self.head] == "acl:relcl":
                words.append(tree.heads[self.head])
            words = [x for x in words if x < word or not refers(self.sentence.mention(x))]
        else:
            words = [subject.word for subject in self._all_subjects_above()][:1]
        mentions = [self.sentence.mention(other) for other in words if other != word]
        return [self.referent(other) for other in mentions]

    @property
    def _is_held_in_part(self) -> bool:
        """Recognise "Acme owns 5% of its equity". A firm may buy or sell its own shares, though."""
        tree, lists = self.tree, self.lists
        if len(self.clauses) < 3 or tree.dependents(self.head, ("amod",)):
            return False
        noun, part, verb = self.clauses[:3]
        is_stock = tree.lemma(noun) in lists.stock_nouns or tree.lemma(noun) in lists.capital_nouns
        verbs = lists.owning_verbs if self.mention.is_pronoun else lists.holding_verbs
        return is_stock and tree.lemma(verb) in verbs and is_percentage(tree, part)

    def _all_subjects_above(self) -> Iterator[Mention]:
        tree = self.tree
        for clause in self.clauses:
            words = tree.dependents(clause, ("nsubj",))
            if not words and tree.relations[clause] == "xcomp":  # "helped Zenith boost its"
                words = tree.dependents(tree.heads[clause], OBJECTS)
            for word in words:
                if word == self.mention.word or word in self.clauses:
                    continue
                is_relative = tree.labels[clause] == "acl:relcl" and tree.upos[word] == "PRON"
                if is_relative and tree.lemma(word) in self.lists.relative_pronouns:
                    word = tree.heads[clause]
                yield self.sentence.mention(word)

    def subjects_above(self) -> Iterator[Mention]:
        """Yield the subjects that may bind it. One that follows does so only in "After it ..."."""
        tree = self.tree
        is_fronted = self.mention.is_pronoun and any(
            tree.relations[word] in ("advcl", "obl") for word in self.clauses
        )
        for subject in self._all_subjects_above():
            if subject.word < self.mention.word or (is_fronted and not refers(subject)):
                yield subject

    def may_be(self, other: Mention) -> bool:
        """Say whether nothing rules a mention out. It may still be one that has no name."""
        if other.is_pronoun and not refers(other):
            return False
        target = self.referent(other)
        if not self._agrees(other, target):
            return False
        return not any(target.is_same(excluded) for excluded in self.others)

    def _agrees(self, other: Mention, target: Mention) -> bool:
        mention, lists = self.mention, self.lists
        kind = target.kind
        is_subject = relation_of(other) == "nsubj"
        if mention.is_plural and mention.is_pronoun:
            is_actor = is_subject or not self.acts or other.kind is not Kind.THING
            is_firm = kind is Kind.ORGANISATION or (kind is Kind.UNSURE and is_subject)
            return (other.is_plural and is_actor) or is_firm
        if other.is_plural and not other.is_name:
            return False
        if mention.form in lists.personal_pronouns:
            if kind is Kind.PERSON:
                return gender(target) in (None, lists.personal_pronouns[mention.form])
            if kind is Kind.UNSURE:
                return is_subject or not target.is_name or target.label in PEOPLE
            return kind is Kind.THING and is_subject and not target.is_pronoun
        if kind is Kind.PERSON:
            return False
        if kind is Kind.THING:
            return target.is_pronoun or (mention.is_pronoun and not self.acts)
        if kind is Kind.PLACE:
            return is_subject
        return mention.is_pronoun or not self._contradicts(target)

    def _contradicts(self, other: Mention) -> bool:
        """Say whether a court is being taken for "the firm", or an airline for "the bank"."""
        lists, words = self.lists, other.description
        trade = lists.trades.get(self.mention.lemma)
        if self.mention.lemma in words or trade in words:
            return False
        if words & lists.public_bodies:
            return True
        return trade is not None and not words.isdisjoint(lists.trades)

    def precedes(self, other: Mention) -> bool:
        """Say whether a mention comes earlier, and is neither around this one nor inside it."""
        if other.sentence is not self.sentence:
            return True
        is_inside = self.tree.heads[other.word] == self.mention.word
        return other.word < self.mention.word and other.word != self.head and not is_inside

    def candidates(self, mentions: list[Mention]) -> list[Mention]:
        return [
            other
            for other in mentions
            if self.precedes(other) and not is_source(other) and self.may_be(other)
        ]
