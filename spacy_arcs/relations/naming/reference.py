"""What "it", "she" and "the company" refer to. Where there is doubt, they refer to nothing.

A reference is settled by the first of these that applies:

1. The conjunct just before: "Zenith and its owner", "founded Zenith and sold it".
2. A description that was given earlier: "media giant Zenith ... the media giant".
3. The subject of a clause that holds it: "Zenith said that it ...".
4. The nearest sentence with a candidate, if that is the only one or is a subject with no rival.
5. The firm that the text has named far more often than any other.
"""

from functools import cached_property, partial

from ...syntax.kinds import PEOPLE
from ...trees import ROOT
from .anaphor import Anaphor
from .mentions import MEMORY, Kind, Mention, modifiers
from .names import naming_word
from .roles import (
    OBJECTS,
    depth,
    is_aside,
    is_topic,
    origins,
    refers,
    relation_of,
)

# How many references may lead from one to the next, as in "Zenith ... The firm ... It".
_MOST_STEPS = 8
# How many sentences with no candidate may be passed over.
_PRONOUN_REACH, _NOUN_REACH = 2, 10

# The text is about a firm that it names this many times as often as any other.
_TOPIC_LEAD = 3

_QUOTATION_MARKS = frozenset('"“”')


def referent(mention: Mention, steps: int = _MOST_STEPS) -> Mention:
    """Follow a mention back to the first one that it is known to stand for, which may be itself."""
    if steps not in mention.referents:
        word = naming_word(mention.tree, mention.lists, mention.word)
        other: Mention | None = mention.sentence.mention(word)
        if other is mention:
            other = None
            if steps and refers(mention):
                other = Search(Anaphor(mention, partial(referent, steps=steps - 1))).antecedent()
        mention.referents[steps] = referent(other, steps - 1) if other and steps else mention
    return mention.referents[steps]


class Search:
    """This chooses an antecedent, among the mentions that agree with an anaphor."""

    def __init__(self, anaphor: Anaphor) -> None:
        self.anaphor = anaphor
        self.mention = anaphor.mention
        self.referent = anaphor.referent
        self.tree = anaphor.tree
        self.lists = anaphor.lists

    def antecedent(self) -> Mention | None:
        mention, lists = self.mention, self.lists
        if not mention.sentence.is_readable:
            return None
        if mention.is_pronoun:
            if shared := self._object_before() or self._conjunct_before():
                return shared
            is_object = not (self.anaphor.is_subject or self.anaphor.is_possessor)
            return None if mention.is_plural and is_object else self._nearest(_PRONOUN_REACH)
        nearest = None
        if mention.lemma in lists.organisation_nouns:
            nearest = self._nearest(_NOUN_REACH)
        described = self._described()
        if not described:
            # "The Danish firm" tells something new, so it may as well be of a firm further back.
            if nearest and self.anaphor.details and not self._is_in_focus(nearest):
                nearest = None
            return nearest or self._topic_of_text()
        if nearest and any(map(self.referent(nearest).is_same, described)):
            return nearest
        # The firm in focus may be a bank too, though the text has not said so.
        if nearest and len(self.anaphor.details) == 1 and mention.lemma not in lists.general_nouns:
            return None
        return self._only(described)

    @cached_property
    def _main_firm(self) -> Mention | None:
        """Give the latest mention of a firm that fits, if it far outnumbers all others that do."""
        anaphor = self.anaphor
        groups: list[list[Mention]] = []
        for sentence in self.mention.sentence.and_earlier(MEMORY):
            for other in anaphor.candidates(sentence.names):
                if other.kind in (Kind.ORGANISATION, Kind.UNSURE):
                    group = next((x for x in groups if x[0].is_same(other)), None)
                    if group:
                        group.append(other)
                    else:
                        groups.append([other])
        if not groups:
            return None
        first, *others = sorted(groups, key=len, reverse=True)
        if len(first) < _TOPIC_LEAD * max(map(len, others), default=1):
            return None
        return first[0] if first[0].kind is Kind.ORGANISATION else None

    def _topic_of_text(self) -> Mention | None:
        """Take "the company" for the main firm, unless another has just been brought up."""
        if self.mention.lemma not in self.lists.organisation_nouns or not self._main_firm:
            return None
        main = self._main_firm
        # What is bought, or is newly described in passing, is often the other party to a deal.
        is_passing = not self.anaphor.is_subject and modifiers(self.tree, self.mention.word)
        if self.anaphor.is_held or is_passing or self._differs_in_origin(main):
            return None
        for other in filter(self.anaphor.precedes, self.mention.sentence.names):
            is_firm = other.kind is Kind.ORGANISATION and relation_of(other) != "nsubj"
            if is_firm and not other.is_same(main):
                return None
        for sentence in self.mention.sentence.and_earlier(1):
            for other in self.anaphor.candidates(sentence.mentions):
                target = self.referent(other)
                is_firm = target.kind is Kind.ORGANISATION or target.is_name
                if is_firm and not refers(target) and not target.is_same(main):
                    return None
        return main

    def _object_before(self) -> Mention | None:
        """Find Zenith in "founded Zenith and sold it", where the two verbs have one subject."""
        tree, verb = self.tree, self.anaphor.head
        first = tree.heads[verb]
        if relation_of(self.mention) != "obj" or tree.relations[verb] != "conj" or first <= ROOT:
            return None
        if tree.dependents(verb, ("nsubj",)) or tree.dependents(first, ("conj",))[0] != verb:
            return None
        objects = map(self.mention.sentence.mention, tree.dependents(first, ("obj",)))
        return next((x for x in objects if not x.is_plural and self.anaphor.may_be(x)), None)

    def _conjunct_before(self) -> Mention | None:
        """Find Zenith in "Zenith and its owner" and in "Zenith and its unit"."""
        tree, lists, noun = self.tree, self.lists, self.anaphor.head
        is_conjunct = tree.relations[noun] == "conj" and tree.heads[noun] > ROOT
        if not (is_conjunct and self.anaphor.is_possessor):
            return None
        kin = lists.agent_nouns, lists.parent_nouns, lists.subsidiary_nouns
        if not any(tree.lemma(noun) in lemmas for lemmas in kin):
            return None
        conjuncts = [tree.heads[noun], *tree.dependents(tree.heads[noun], ("conj",))]
        before = self.mention.sentence.mention(conjuncts[conjuncts.index(noun) - 1])
        target = self.referent(before)
        is_firm = target.is_name and target.kind is not Kind.PERSON
        return before if is_firm and self.mention.form in lists.neuter_pronouns else None

    def _nearest(self, reach: int) -> Mention | None:
        for subject in self.anaphor.subjects_above():
            if self.anaphor.may_be(subject):
                return self._bound_by(subject)
        for sentence in self.mention.sentence.and_earlier(reach):
            candidates = self.anaphor.candidates(sentence.mentions)
            if not all(map(is_aside, candidates)):
                return self._most_salient(candidates)
            # In "a refusal to rescue Zenith, forcing the firm to close", even an aside is too near.
            is_near = sentence is self.mention.sentence and not self.anaphor.is_subject
            if is_near and any(
                other.is_name and relation_of(other) == "obj" for other in candidates
            ):
                return None
        return None

    def _is_sound(self, other: Mention) -> bool:
        """Say whether the best candidate is good enough to be the answer."""
        mention, target = self.mention, self.referent(other)
        if (other.is_plural and not other.is_pronoun) or relation_of(other) == "conj":
            return False
        may_be_person = target.kind is Kind.UNSURE and target.label in PEOPLE
        if mention.form in self.lists.personal_pronouns:
            return target.kind is Kind.PERSON or may_be_person
        if may_be_person:
            # News gives a person a full name or a title, so a lone word is mostly a mistyped firm.
            anaphor = self.anaphor
            is_party = anaphor.acts or anaphor.is_held or anaphor.is_possessor
            is_firm = is_party or not mention.is_pronoun
            is_alone = other.sentence is mention.sentence or not self._has_other_firm(other)
            # A speaker may be a person even so, unless the name comes again with no title.
            is_speaker = other.verb in self.lists.reporting_verbs and not target.namesakes
            return (
                is_firm
                and relation_of(other) == "nsubj"
                and is_alone
                and not (is_speaker and mention.is_pronoun)
            )
        if mention.is_pronoun:
            return True
        return target.kind is Kind.ORGANISATION and not self._differs_in_origin(target)

    def _is_in_focus(self, chosen: Mention) -> bool:
        """Say whether both are what their sentences are about, and nothing else has been."""
        are_topics = is_topic(self.mention) and (is_topic(chosen) or refers(chosen))
        return are_topics and not self._has_earlier_rival(chosen)

    def _has_other_firm(self, chosen: Mention) -> bool:
        """Say whether any other organisation is named just before the mention."""
        known = [self.referent(chosen), *self.anaphor.others]
        return any(
            other.kind is Kind.ORGANISATION and not any(map(other.is_same, known))
            for sentence in self.mention.sentence.and_earlier(_PRONOUN_REACH)
            for other in filter(self.anaphor.precedes, sentence.names)
        )

    def _has_earlier_rival(self, chosen: Mention) -> bool:
        """Say whether something else that would fit has lately been what a sentence is about."""
        target = self.referent(chosen)
        return any(
            is_topic(other) and self._is_rival(other, chosen)
            for sentence in chosen.sentence.and_earlier(_PRONOUN_REACH)
            for other in self.anaphor.candidates(sentence.mentions)
            if self.referent(other).kind in (target.kind, Kind.UNSURE)
        )

    def _differs_in_origin(self, other: Mention) -> bool:
        """Say whether "the Danish firm" is being taken for one that was called Dutch."""
        own, its = origins(self.mention), origins(other)
        return bool(own and its) and own.isdisjoint(its)

    def _described(self) -> list[Mention]:
        """List the names that were described with all of the details that it gives."""
        if not self.anaphor.details:
            return []
        return [
            other
            for sentence in self.mention.sentence.and_earlier(MEMORY)
            for other in sentence.names
            if self.anaphor.details <= other.description
            and other.kind is self.mention.kind
            and self.anaphor.precedes(other)
            and not any(other.is_same(excluded) for excluded in self.anaphor.others)
        ]

    def _bound_by(self, subject: Mention) -> Mention | None:
        """Take the subject of a clause above, unless something in between competes with it."""
        tree, word = self.tree, self.mention.word
        if not _QUOTATION_MARKS.isdisjoint(tree.forms[subject.word : word]):
            return None  # a speaker would say "I" or "we"
        verb = tree.heads[subject.word]
        is_complement = any(
            tree.relations[clause] == "ccomp" and tree.heads[clause] == verb
            for clause in self.anaphor.clauses
        )
        is_press = not subject.description.isdisjoint(self.lists.news_outlets)
        if is_complement and (is_press or tree.lemma(verb) in self.lists.alleging_verbs):
            return None  # it may well be speaking of another
        candidates = self.anaphor.candidates(self.mention.sentence.mentions)
        objects = [
            other
            for other in candidates
            if other.word in tree.dependents(verb, OBJECTS) and other.kind is not Kind.THING
        ]
        is_blamed = self.anaphor.is_possessor and tree.lemma(verb) in self.lists.blaming_verbs
        if objects and is_blamed:  # "fined Zenith for its"
            return objects[0] if self._is_sound(objects[0]) else None
        is_close = self.anaphor.is_possessor or (
            is_complement and tree.heads[self.anaphor.head] == verb
        )
        if is_close and self.mention.is_pronoun:
            is_clear = all(other is subject for other in objects) and self._is_sound(subject)
            return subject if is_clear else None
        return self._unless_rivalled(subject, candidates)

    def _most_salient(self, candidates: list[Mention]) -> Mention | None:
        subjects = [other for other in candidates if is_topic(other)]
        if subjects:
            return self._unless_rivalled(min(subjects, key=depth), candidates)
        # A word that is only in the background needs a strong sign that a firm or person is meant.
        is_actor = self.anaphor.acts or self.anaphor.is_held or self.mention.kind is not Kind.THING
        if self.mention.is_plural or not is_actor:
            return None
        only = self._only([other for other in candidates if not is_aside(other)])
        if not (only and self._is_sound(only)):
            return None
        # A pronoun does not pass over "led by Zenith, the largest brewer" to an earlier subject.
        is_introduced = only.is_described and self.mention.is_pronoun
        return only if is_introduced or not self._has_earlier_rival(only) else None

    def _only(self, candidates: list[Mention]) -> Mention | None:
        """Return the one thing that all of these mentions stand for, if there is one."""
        targets = [self.referent(other) for other in candidates]
        if targets and all(map(targets[0].is_same, targets)):
            return candidates[0]
        return None

    def _unless_rivalled(self, best: Mention, candidates: list[Mention]) -> Mention | None:
        if not self._is_sound(best):
            return None
        if self._speaks_again(best):
            return best
        rivals = [other for other in candidates if self._is_rival(other, best)]
        if rivals and (self._continues(best) or self._keeps_to_main_firm(best)):
            rivals = [other for other in rivals if is_topic(other)]
        if best.is_pronoun and best.form == self.mention.form and self.mention.kind is Kind.PERSON:
            # After "He left, and the plant closed", a further "he" is no plant.
            rivals = [other for other in rivals if self.referent(other).kind is not Kind.THING]
        return None if rivals else best

    def _keeps_to_main_firm(self, subject: Mention) -> bool:
        """Recognise "Zenith ... It bought", in a text that is all about Zenith."""
        anaphor = self.anaphor
        is_active = self.tree.labels[self.mention.word] == "nsubj"
        if not (is_active and anaphor.acts) or self.mention.is_plural:
            return False
        if self.tree.relations[anaphor.head] == "advcl" or self.mention.kind is Kind.PERSON:
            return False
        return self._main_firm is not None and self.referent(subject).is_same(self._main_firm)

    def _is_rival(self, other: Mention, best: Mention) -> bool:
        target = self.referent(other)
        if is_aside(other) or target.is_same(self.referent(best)):
            return False
        if refers(target):  # it stands for one of the others, though which is not known
            return False
        # In "Zenith reported a loss. Its sales fell", nobody thinks of the loss.
        is_thing = target.kind is Kind.THING and not target.is_plural
        return not (is_thing and self.anaphor.is_possessor and not is_topic(other))

    def _speaks_again(self, subject: Mention) -> bool:
        """Recognise "Zenith said ... It added", whatever Zenith spoke of."""
        its_tree = subject.tree
        verbs = {self.tree.lemma(self.anaphor.head), its_tree.lemma(its_tree.heads[subject.word])}
        are_subjects = self.anaphor.is_subject and relation_of(subject) == "nsubj"
        return are_subjects and not self.anaphor.details and verbs <= self.lists.speaking_verbs

    def _continues(self, subject: Mention) -> bool:
        """Recognise a clause that goes on about the last subject: "It also ...", or a next deal."""
        tree, lists = self.tree, self.lists
        if not self.anaphor.is_subject or tree.labels[self.mention.word] == "nsubj:pass":
            return False
        if self.anaphor.details or tree.relations[self.anaphor.head] == "advcl":
            return False
        adverbs = tree.dependents(self.anaphor.head, ("advmod",))
        if any(tree.lemma(word) in lists.continuing_adverbs for word in adverbs):
            return True
        its_tree = subject.tree
        if its_tree.labels[subject.word] != "nsubj":
            return False
        verbs = {tree.lemma(self.anaphor.head), its_tree.lemma(its_tree.heads[subject.word])}
        return len(verbs) == 1 or verbs <= lists.trade_verbs
