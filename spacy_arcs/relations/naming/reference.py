"""What "it", "she" and "the company" refer to. Where there is doubt, they refer to nothing.

A reference is settled by the first of these that applies:

1. A description that was given earlier: "media giant Zenith ... the media giant".
2. The subject of a clause that holds it: "Zenith said that it ...".
3. The nearest sentence with a candidate, if that is the only one or is a subject with no rival.
"""

from collections.abc import Iterator
from functools import cached_property

from .mentions import MEMORY, Kind, Mention, modifiers
from .names import PEOPLE, naming_word
from .roles import (
    OBJECTS,
    ancestors,
    depth,
    gender,
    is_aside,
    is_source,
    is_topic,
    origins,
    refers,
    relation_of,
)

# How many references may lead from one to the next, as in "Zenith ... The firm ... It".
_MOST_STEPS = 8
# How many sentences with no candidate may be passed over.
_PRONOUN_REACH, _NOUN_REACH = 2, 10

_QUOTATION_MARKS = frozenset('"“”')


def referent(mention: Mention, steps: int = _MOST_STEPS) -> Mention:
    """Follow a mention back to the first one that it is known to stand for, which may be itself."""
    if steps not in mention.referents:
        word = naming_word(mention.tree, mention.lists, mention.word)
        other: Mention | None = mention.sentence.mention(word)
        if other is mention:
            other = Search(mention, steps - 1).antecedent() if steps and refers(mention) else None
        mention.referents[steps] = referent(other, steps - 1) if other and steps else mention
    return mention.referents[steps]


class Search:
    """This looks for the antecedent of one mention."""

    def __init__(self, mention: Mention, steps: int) -> None:
        self.mention = mention
        self.steps = steps
        self.sentence = mention.sentence
        self.tree = mention.tree
        self.lists = mention.lists
        self.head = self.tree.heads[mention.word]
        self.is_subject = self.tree.relations[mention.word] == "nsubj"
        self.is_possessor = self.tree.labels[mention.word].endswith(":poss")

    def antecedent(self) -> Mention | None:
        mention, lists = self.mention, self.lists
        if not mention.sentence.is_readable:
            return None
        if mention.is_pronoun:
            is_object = not (self.is_subject or self.is_possessor)
            return None if mention.is_plural and is_object else self._nearest(_PRONOUN_REACH)
        nearest = None
        if mention.lemma in lists.organisation_nouns:
            nearest = self._nearest(_NOUN_REACH)
        described = self._described()
        if not described:
            # "The Danish firm" tells something new, so it may as well be of a firm further back.
            if nearest and self._details and not self._is_in_focus(nearest):
                return None
            return nearest
        if nearest and any(map(referent(nearest, self.steps).is_same, described)):
            return nearest
        # The firm in focus may be a bank too, though the text has not said so.
        if nearest and len(self._details) == 1 and mention.lemma not in lists.general_nouns:
            return None
        return self._only(described)

    def _nearest(self, reach: int) -> Mention | None:
        for subject in self._subjects_above():
            if self._may_be(subject):
                return self._bound_by(subject)
        for sentence in self.sentence.and_earlier(reach):
            candidates = self._candidates(sentence.mentions)
            if not all(map(is_aside, candidates)):
                return self._most_salient(candidates)
            # In "a refusal to rescue Zenith, forcing the firm to close", even an aside is too near.
            is_near = sentence is self.sentence and not self.is_subject
            if is_near and any(
                other.is_name and relation_of(other) == "obj" for other in candidates
            ):
                return None
        return None

    # What is known of the mention itself

    @cached_property
    def _clauses(self) -> list[int]:
        """List the words above the mention, from its head up to the root."""
        return list(ancestors(self.mention))

    @cached_property
    def _acts(self) -> bool:
        """Say whether it does what only a firm or a person does, so that it is no mere thing."""
        tree, lists = self.tree, self.lists
        lemma = tree.lemma(self.head)
        if self.is_possessor:
            return lemma in lists.event_nouns or lemma in lists.stake_nouns
        if tree.labels[self.mention.word] != "nsubj":
            return False
        words = [self.head, *tree.dependents(self.head, ("xcomp", "conj"))]
        verbs = (
            lists.acting_verbs,
            lists.speaking_verbs,
            lists.holding_verbs,
            lists.organisation_nouns,
        )
        return any(tree.lemma(word) in lemmas for word in words for lemmas in verbs)

    @cached_property
    def _details(self) -> set[str]:
        """Give the words that set "the Danish airline" apart from "the company"."""
        if self.mention.is_pronoun:
            return set()
        words = {self.mention.lemma, *modifiers(self.tree, self.mention.word)}
        return {self.lists.trades.get(word, word) for word in words} - self.lists.general_nouns

    @cached_property
    def _others(self) -> list[Mention]:
        """List what it cannot be, since that has another part in its clause: "it bought Zenith"."""
        tree, word = self.tree, self.mention.word
        if self.is_possessor:
            words = tree.dependents(self.head, ("nmod",))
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
        return [referent(other, self.steps) for other in mentions]

    def _all_subjects_above(self) -> Iterator[Mention]:
        tree = self.tree
        for clause in self._clauses:
            words = tree.dependents(clause, ("nsubj",))
            if not words and tree.relations[clause] == "xcomp":  # "helped Zenith boost its"
                words = tree.dependents(tree.heads[clause], OBJECTS)
            for word in words:
                if word == self.mention.word or word in self._clauses:
                    continue
                is_relative = tree.labels[clause] == "acl:relcl" and tree.upos[word] == "PRON"
                if is_relative and tree.lemma(word) in self.lists.relative_pronouns:
                    word = tree.heads[clause]
                yield self.sentence.mention(word)

    def _subjects_above(self) -> Iterator[Mention]:
        """Yield the subjects that may bind it. One that follows does so only in "After it ..."."""
        tree = self.tree
        is_fronted = self.mention.is_pronoun and any(
            tree.relations[word] in ("advcl", "obl") for word in self._clauses
        )
        for subject in self._all_subjects_above():
            if subject.word < self.mention.word or (is_fronted and not refers(subject)):
                yield subject

    # Which mentions agree with it

    def _may_be(self, other: Mention) -> bool:
        """Say whether nothing rules a mention out. It may still be one that has no name."""
        if other.is_pronoun and not refers(other):
            return False
        target = referent(other, self.steps)
        if not self._agrees(other, target):
            return False
        return not any(target.is_same(excluded) for excluded in self._others)

    def _agrees(self, other: Mention, target: Mention) -> bool:
        mention, lists = self.mention, self.lists
        kind = target.kind
        is_subject = relation_of(other) == "nsubj"
        if mention.is_plural and mention.is_pronoun:
            is_actor = is_subject or not self._acts or other.kind is not Kind.THING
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
            return target.is_pronoun or (mention.is_pronoun and not self._acts)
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

    def _is_sound(self, other: Mention) -> bool:
        """Say whether the best candidate is good enough to be the answer."""
        mention, target = self.mention, referent(other, self.steps)
        if (other.is_plural and not other.is_pronoun) or relation_of(other) == "conj":
            return False
        may_be_person = target.kind is Kind.UNSURE and target.label in PEOPLE
        if mention.form in self.lists.personal_pronouns:
            return target.kind is Kind.PERSON or may_be_person
        if may_be_person:
            # A lone word that comes again and again with no title is mostly a mistyped firm.
            is_repeated = bool(target.namesakes)
            is_firm = is_repeated and (self._acts or self.is_possessor or not mention.is_pronoun)
            return is_firm and relation_of(other) == "nsubj" and not self._has_other_firm(other)
        if mention.is_pronoun:
            return True
        return target.kind is Kind.ORGANISATION and not self._differs_in_origin(target)

    def _is_in_focus(self, chosen: Mention) -> bool:
        """Say whether both are what their sentences are about, and nothing else has been."""
        are_topics = is_topic(self.mention) and (is_topic(chosen) or refers(chosen))
        return are_topics and not self._has_earlier_rival(chosen)

    def _has_other_firm(self, chosen: Mention) -> bool:
        """Say whether any other organisation is named just before the mention."""
        known = [referent(chosen, self.steps), *self._others]
        return any(
            other.kind is Kind.ORGANISATION and not any(map(other.is_same, known))
            for sentence in self.sentence.and_earlier(_PRONOUN_REACH)
            for other in filter(self._precedes, sentence.names)
        )

    def _has_earlier_rival(self, chosen: Mention) -> bool:
        """Say whether something else that would fit has lately been what a sentence is about."""
        target = referent(chosen, self.steps)
        return any(
            is_topic(other) and self._is_rival(other, chosen)
            for sentence in chosen.sentence.and_earlier(_PRONOUN_REACH)
            for other in self._candidates(sentence.mentions)
            if referent(other, self.steps).kind in (target.kind, Kind.UNSURE)
        )

    def _differs_in_origin(self, other: Mention) -> bool:
        """Say whether "the Danish firm" is being taken for one that was called Dutch."""
        own, its = origins(self.mention), origins(other)
        return bool(own and its) and own.isdisjoint(its)

    # Choosing

    def _described(self) -> list[Mention]:
        """List the names that were described with all of the details that it gives."""
        if not self._details:
            return []
        return [
            other
            for sentence in self.sentence.and_earlier(MEMORY)
            for other in sentence.names
            if self._details <= other.description
            and other.kind is self.mention.kind
            and self._precedes(other)
            and not any(other.is_same(excluded) for excluded in self._others)
        ]

    def _precedes(self, other: Mention) -> bool:
        """Say whether a mention comes earlier, and is neither around this one nor inside it."""
        if other.sentence is not self.sentence:
            return True
        is_inside = self.tree.heads[other.word] == self.mention.word
        return other.word < self.mention.word and other.word != self.head and not is_inside

    def _candidates(self, mentions: list[Mention]) -> list[Mention]:
        return [
            other
            for other in mentions
            if self._precedes(other) and not is_source(other) and self._may_be(other)
        ]

    def _bound_by(self, subject: Mention) -> Mention | None:
        """Take the subject of a clause above, unless something in between competes with it."""
        tree, word = self.tree, self.mention.word
        if not _QUOTATION_MARKS.isdisjoint(tree.forms[subject.word : word]):
            return None  # a speaker would say "I" or "we"
        verb = tree.heads[subject.word]
        is_complement = any(
            tree.relations[clause] == "ccomp" and tree.heads[clause] == verb
            for clause in self._clauses
        )
        is_press = not subject.description.isdisjoint(self.lists.news_outlets)
        if is_complement and (is_press or tree.lemma(verb) in self.lists.alleging_verbs):
            return None  # it may well be speaking of another
        candidates = self._candidates(self.sentence.mentions)
        objects = [
            other
            for other in candidates
            if other.word in tree.dependents(verb, OBJECTS) and other.kind is not Kind.THING
        ]
        is_blamed = self.is_possessor and tree.lemma(verb) in self.lists.blaming_verbs
        if objects and is_blamed:  # "fined Zenith for its"
            return objects[0] if self._is_sound(objects[0]) else None
        is_close = self.is_possessor or (is_complement and tree.heads[self.head] == verb)
        if is_close and self.mention.is_pronoun:
            is_clear = all(other is subject for other in objects) and self._is_sound(subject)
            return subject if is_clear else None
        return self._unless_rivalled(subject, candidates)

    def _most_salient(self, candidates: list[Mention]) -> Mention | None:
        subjects = [other for other in candidates if is_topic(other)]
        if subjects:
            return self._unless_rivalled(min(subjects, key=depth), candidates)
        # A word that is only in the background needs a strong sign that a firm or person is meant.
        is_held = self.tree.lemma(self.head) in self.lists.holding_verbs and not self.is_subject
        is_actor = self._acts or is_held or self.mention.kind is not Kind.THING
        if self.mention.is_plural or not is_actor:
            return None
        only = self._only([other for other in candidates if not is_aside(other)])
        if only and self._is_sound(only) and not self._has_earlier_rival(only):
            return only
        return None

    def _only(self, candidates: list[Mention]) -> Mention | None:
        """Return the one thing that all of these mentions stand for, if there is one."""
        targets = [referent(other, self.steps) for other in candidates]
        if targets and all(map(targets[0].is_same, targets)):
            return candidates[0]
        return None

    def _unless_rivalled(self, best: Mention, candidates: list[Mention]) -> Mention | None:
        if not self._is_sound(best):
            return None
        if self._speaks_again(best):
            return best
        rivals = [other for other in candidates if self._is_rival(other, best)]
        if self._continues(best):
            rivals = [other for other in rivals if is_topic(other)]
        return None if rivals else best

    def _is_rival(self, other: Mention, best: Mention) -> bool:
        target = referent(other, self.steps)
        if is_aside(other) or target.is_same(referent(best, self.steps)):
            return False
        if refers(target):  # it stands for one of the others, though which is not known
            return False
        # In "Zenith reported a loss. Its sales fell", nobody thinks of the loss.
        is_thing = target.kind is Kind.THING and not target.is_plural
        return not (is_thing and self.is_possessor and not is_topic(other))

    def _speaks_again(self, subject: Mention) -> bool:
        """Recognise "Zenith said ... It added", whatever Zenith spoke of."""
        its_tree = subject.tree
        verbs = {self.tree.lemma(self.head), its_tree.lemma(its_tree.heads[subject.word])}
        are_subjects = self.is_subject and relation_of(subject) == "nsubj"
        return are_subjects and not self._details and verbs <= self.lists.speaking_verbs

    def _continues(self, subject: Mention) -> bool:
        """Recognise a clause that goes on about the last subject: "It also ...", or a next deal."""
        tree, lists = self.tree, self.lists
        if not self.is_subject or tree.labels[self.mention.word] == "nsubj:pass":
            return False
        if self._details or tree.relations[self.head] == "advcl":
            return False
        adverbs = tree.dependents(self.head, ("advmod",))
        if any(tree.lemma(word) in lists.continuing_adverbs for word in adverbs):
            return True
        its_tree = subject.tree
        if its_tree.labels[subject.word] != "nsubj":
            return False
        verbs = {tree.lemma(self.head), its_tree.lemma(its_tree.heads[subject.word])}
        return len(verbs) == 1 or verbs <= lists.trade_verbs
