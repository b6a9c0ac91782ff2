"""What each construction entails of the clause or the event that stands in it.

A finite main clause is asserted. Anything else has a modality, unless a rule here finds that the
words around it commit to it. A language that has no lists of markers goes by features alone.
"""

from typing import NamedTuple

from ...syntax.enhanced import SUBJECTS, Graph
from . import grammar
from .cues import (
    CONDITIONAL,
    MODAL,
    REPORTED,
    casts_doubt,
    completes,
    is_called_off,
    is_completed,
    is_dated,
    is_tentative,
)
from .grammar import names_of
from .negation import has_negator, is_negator


class Stance(NamedTuple):
    negated: bool
    modality: str | None  # why the clause is not asserted


PLAIN = Stance(False, None)
UNSETTLED = Stance(False, MODAL)


class Context(NamedTuple):
    """A context is the place of a word in its tree, with the stances above it."""

    place: int  # the word, or the first of its conjuncts
    head: int
    of_head: Stance
    clause: int  # the head, or else the nearest clause above that
    of_clause: Stance

    @property
    def unreality(self) -> str | None:
        """Give the clause's modality, unless that is only hearsay.

        Whoever reports "it grew after buying Quorna" takes the purchase for granted.
        """
        return None if self.of_clause.modality == REPORTED else self.of_clause.modality


def passed_down(graph: Graph, word: int, context: Context | None) -> Stance:
    """Return the stance that a word gets from its place, before its own "not" or "may"."""
    tree = graph.tree
    if context is None:
        return _of_main_clause(graph, word)
    relation = tree.relations[context.place]
    if _is_event_noun(graph, word):
        return _of_event_noun(graph, word, context)
    if not grammar.is_clause(tree, word):
        return PLAIN
    if relation == "xcomp":
        return _of_open_complement(graph, word, context)
    if relation in ("acl", "advcl") and _is_relative(graph, word, context):
        return _of_relative_clause(graph, word, context)
    if not grammar.is_finite(graph, word):
        return _of_nonfinite_clause(graph, word, context)
    if relation in ("acl", "advcl") and _is_adverbial(graph, word, context):
        return _of_adverbial_clause(graph, word, context)
    if relation in ("acl", "ccomp", "csubj"):
        return _of_complement_clause(graph, word, context)
    return _of_loose_clause(graph, word, context)


def _of_main_clause(graph: Graph, word: int) -> Stance:
    """Only a headline's verb has no tense: "Veltrix to buy Quorna", "Veltrix buying Quorna"."""
    is_subordinate = grammar.markers_of(graph, word) & graph.lists.pending_markers
    if is_subordinate and not grammar.is_past(graph, word):  # a parser took "until it buys" for it
        return Stance(False, CONDITIONAL)
    is_under_way = grammar.is_gerund(graph.tree, word) and grammar.is_one_deal(graph, word)
    is_planned = grammar.is_infinitive(graph, word)
    return UNSETTLED if is_planned or is_under_way or _is_event_noun(graph, word) else PLAIN


def _of_loose_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge a finite clause that merely stands beside another, as in "Rumour: it bought Quorna"."""
    head = context.head
    is_news = names_of(graph, head) & graph.lists.reporting_verbs or casts_doubt(graph, head)
    if is_news and not (grammar.is_finite(graph, head) and grammar.is_set_off(graph.tree, word)):
        return _of_complement_clause(graph, word, context)
    if graph.tree.relations[context.place] == "advcl" and not grammar.is_past(graph, word):
        return Stance(False, context.of_clause.modality)
    return PLAIN


def _of_complement_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge the clause in "said that it bought Quorna" or "the rumour that it bought Quorna"."""
    lists, above = graph.lists, context.of_head
    names = names_of(graph, context.head)
    if names & lists.factive_verbs:  # "knew that", "did not know that"
        return PLAIN
    if names & lists.confirming_verbs and not _is_denied(graph, context):
        return Stance(False, above.modality)
    is_denied = bool(names & lists.negating_verbs) and not above.negated
    is_wish = is_tentative(graph, context.head) and not names & lists.reporting_verbs
    return Stance(is_denied, MODAL if is_wish else REPORTED)


def _of_open_complement(graph: Graph, word: int, context: Context) -> Stance:
    """Judge "buy" in "managed to buy", "failed to buy", "regrets buying" and "hopes to buy"."""
    lists, above = graph.lists, context.of_head
    names = names_of(graph, context.head)
    if names & lists.negating_verbs:
        return _of_prevented(graph, context)
    if not grammar.is_infinitive(graph, word):
        if names & lists.factive_verbs:
            return PLAIN
        if names & lists.confirming_verbs:
            return Stance(False, REPORTED if _is_denied(graph, context) else above.modality)
    is_under_way = grammar.is_progressive(graph, context.head) and grammar.is_one_deal(graph, word)
    is_entailed = names & lists.entailing_verbs and not _has_plan_as_object(graph, context.head)
    if (is_entailed and not is_under_way) or _has_achieved(graph, context):
        return above
    if names & lists.reporting_verbs:  # "is said to own"
        return Stance(above.negated, above.modality or REPORTED)
    return Stance(above.negated, context.unreality or MODAL)


def _of_prevented(graph: Graph, context: Context) -> Stance:
    """One who "failed to buy" did not, and who "did not fail to" did. A refusal is not final."""
    lists, above = graph.lists, context.of_head
    names = names_of(graph, context.head)
    modality = above.modality
    if names & lists.reporting_verbs:  # "denied buying"
        modality = modality or REPORTED
    elif is_tentative(graph, context.head):
        modality = context.unreality or MODAL
    return Stance(not above.negated, modality)


def _of_nonfinite_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge a gerund, a participle or an infinitive that is no open complement."""
    tree, lists = graph.tree, graph.lists
    markers = grammar.markers_of(graph, context.place)
    unsettled = Stance(False, context.unreality or MODAL)
    if grammar.is_infinitive(graph, word):  # a purpose, or "a plan to buy"
        return context.of_head if _has_achieved(graph, context) else unsettled
    names = names_of(graph, context.head)
    if markers & lists.prevention_markers and names & lists.negating_verbs:
        return _of_prevented(graph, context)
    if not markers and tree.relations[context.place] in ("advcl", "ccomp", "obj"):
        is_adverbial = tree.relations[context.place] == "advcl"
        if not (is_adverbial and _is_free_adjunct(graph, word)):
            return _of_open_complement(graph, word, context)
        if grammar.is_past(graph, word):  # "having bought it", "founded in May"
            return PLAIN
        return Stance(False, context.of_clause.modality)
    if markers & lists.negating_markers:  # "without buying"
        return unsettled if context.of_clause.negated else Stance(False, context.unreality)
    is_complement = tree.relations[context.place] == "ccomp"
    if not is_complement and (stance := _of_event(graph, word, context)):
        return stance
    if is_complement or names & lists.reporting_verbs:  # "accused of selling"
        return Stance(False, context.unreality or REPORTED)
    return unsettled


def _of_event_noun(graph: Graph, noun: int, context: Context) -> Stance:
    """Judge "the purchase of Quorna", which names a deal whether or not that is ever done."""
    tree, lists, above = graph.tree, graph.lists, context.of_head
    names = names_of(graph, context.head)
    is_argument = tree.relations[context.place] in ("obj", "nsubj")
    unsettled = Stance(False, context.unreality or MODAL)
    if names & lists.negating_verbs and tree.labels[context.place] in ("obj", "nsubj:pass"):
        return Stance(not above.negated, unsettled.modality)  # "blocked the sale"
    if is_called_off(graph, noun):
        return unsettled
    if is_completed(graph, noun):
        return PLAIN
    if is_argument and completes(graph, context.head):
        return unsettled if _is_denied(graph, context) else above
    if stance := _of_event(graph, noun, context):
        return stance
    if casts_doubt(graph, context.head) or _comes_to_nothing(graph, context):
        return unsettled
    is_real = not context.unreality
    if is_dated(graph, noun, is_real) or (is_real and tree.lemma(noun) in lists.factual_nouns):
        return PLAIN
    if is_argument and names & lists.reporting_verbs:  # "announced the sale"
        return Stance(False, context.unreality or REPORTED)
    return unsettled


def _of_event(graph: Graph, word: int, context: Context) -> Stance | None:
    """Judge a gerund or an event noun by its marker and its governor. None says that they fail."""
    tree, lists = graph.tree, graph.lists
    place, head = context.place, context.head
    markers = grammar.markers_of(graph, place)
    if not lists.entailing_markers:
        return Stance(False, context.unreality)
    names = names_of(graph, head)
    governors = {f"{tree.lemma(head)} {marker}" for marker in markers} if markers else names
    is_subject = tree.relations[place] in SUBJECTS
    if markers & lists.factive_markers or (governors & lists.factive_verbs and not is_subject):
        return PLAIN  # "despite buying", "blamed for buying"
    if context.unreality or _is_denied(graph, context):
        is_earlier = markers & lists.time_markers and not markers & lists.pending_markers
        is_real = not context.unreality
        return PLAIN if is_earlier and (is_real or is_dated(graph, word, is_real)) else None
    is_done = grammar.is_past(graph, context.clause)
    # A parser may join the gerund of "tried to grow by buying" to "tried".
    is_prevention = tree.lemma(context.clause) in lists.negating_verbs
    is_planned = is_tentative(graph, context.clause) and not is_prevention
    if markers & lists.entailing_markers & lists.time_markers:  # "after buying"
        return PLAIN if place < head or is_done or not is_planned else None
    is_agent = tree.labels[place] == "obl:agent"  # "is worried by the sale" shows nothing
    is_entailed = (
        (markers & lists.entailing_markers and not is_agent)  # "by buying"
        or (markers and governors & lists.entailing_verbs)  # "succeeded in buying"
        or (markers & lists.opening_markers and place < head == context.clause and is_done)
        or (names & lists.outcome_words and is_done and (is_subject or is_agent))
    )
    if not is_entailed or is_planned or _comes_to_nothing(graph, context):
        return None
    return Stance(False, context.of_clause.modality)


def _of_adverbial_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge a finite clause such as "when it bought Quorna" or "once it buys Quorna"."""
    tree, lists = graph.tree, graph.lists
    markers = grammar.markers_of(graph, context.place)
    is_past = grammar.is_past(graph, word)
    unsettled = Stance(False, CONDITIONAL)
    if not lists.entailing_markers:
        is_subjunctive = tree.has(grammar.verbs_of(tree, word)[0], "Mood", "Sub")
        return unsettled if is_subjunctive or (context.unreality and not is_past) else PLAIN
    if markers & lists.factive_markers or is_dated(graph, word, is_past):
        return PLAIN
    if not markers & lists.time_markers:  # "so that", "in case"
        return UNSETTLED
    has_happened = grammar.is_simple_past(tree, word)
    if markers & lists.pending_markers:  # "The talks failed before it bought Quorna."
        if word < context.clause:
            has_happened = is_past and grammar.is_past(graph, context.clause)
        elif casts_doubt(graph, context.clause):
            has_happened = False
        return PLAIN if has_happened and not context.unreality else unsettled
    if context.unreality:
        # In "said it would grow when it bought Quorna", the past tense stands for the present.
        auxiliaries = map(tree.lemma, tree.dependents(context.clause, ("aux",)))
        return PLAIN if has_happened and lists.past_modals.isdisjoint(auxiliaries) else unsettled
    is_awaited = not is_past and is_tentative(graph, context.clause)
    return unsettled if is_awaited else PLAIN


def _of_relative_clause(graph: Graph, word: int, context: Context) -> Stance:
    """A relative clause is taken for granted, unless its noun may stand for nothing at all."""
    tree, lists = graph.tree, graph.lists
    noun = context.head
    is_set_off = grammar.is_set_off(tree, context.place)
    if grammar.is_infinitive(graph, word):  # "a firm to buy Quorna"
        return UNSETTLED
    if grammar.is_gerund(tree, word) and not grammar.is_past(graph, word):
        # "The idea of Veltrix owning Quorna" is often parsed like "a firm owning Quorna".
        is_name = tree.upos[noun] == "PROPN" and not tree.dependents(noun, ("det",))
        if (is_name and not is_set_off) or grammar.is_one_deal(graph, word):
            return UNSETTLED
    if is_set_off:
        return PLAIN
    if noun == context.clause and tree.dependents(noun, ("cop",)):  # "may be the firm that"
        return UNSETTLED if context.of_head.negated else context.of_head
    determiners = {tree.lemma(each) for each in (noun, *tree.dependents(noun, ("det",)))}
    if determiners & lists.free_choice_words or _is_negative(graph, noun):
        return UNSETTLED  # "any firm that", "no firm that"
    if grammar.is_past(graph, word):
        return PLAIN
    is_sought = is_tentative(graph, context.clause)
    is_doubtful = is_sought or context.unreality or context.of_clause.negated
    if is_doubtful and (grammar.is_one_deal(graph, word) or _is_indefinite_object(graph, noun)):
        return Stance(False, context.unreality or MODAL)
    return PLAIN


def _is_event_noun(graph: Graph, word: int) -> bool:
    tree = graph.tree
    return (
        tree.upos[word] in ("NOUN", "PROPN")
        and tree.lemma(word) in graph.lists.event_nouns
        and not tree.dependents(word, ("cop",))
    )


def _is_relative(graph: Graph, word: int, context: Context) -> bool:
    """Tell "the firm that bought it" and "the firm bought by it" from "the news that it did"."""
    tree = graph.tree
    subjects = tree.dependents(word, SUBJECTS)
    label = tree.labels[context.place]
    if tree.relations[context.place] == "advcl":
        return label in ("advcl:cleft", "advcl:relcl")
    if label != "acl":
        # A parser may take the "that" of "the report that it bought Quorna" for a pronoun.
        is_news = tree.lemma(context.head) in graph.lists.reporting_verbs
        return not (is_news and any(subject not in graph.antecedents for subject in subjects))
    if tree.dependents(context.place, ("mark", "case")):
        return False
    arguments = tree.dependents(word, ("nsubj", "obj"))
    return not subjects or any(tree.has(each, "PronType", "Rel") for each in arguments)


def _is_adverbial(graph: Graph, word: int, context: Context) -> bool:
    """Recognise an adverbial clause by its marker, even where it hangs from a noun."""
    tree, lists = graph.tree, graph.lists
    markers = grammar.markers_of(graph, context.place)
    if tree.relations[context.place] == "advcl":
        return bool(markers)
    return bool(markers & lists.time_markers or markers & lists.factive_markers)


def _is_free_adjunct(graph: Graph, word: int) -> bool:
    """Tell "grew, buying Quorna" from "ruled out buying Quorna", which may be parsed alike."""
    tree = graph.tree
    is_one_phrase = grammar.is_gerund(tree, word) and not grammar.is_set_off(tree, word)
    return not (is_one_phrase and graph.lists.entailing_markers)


def _has_achieved(graph: Graph, context: Context) -> bool:
    """Recognise "paid $5m to buy" and "was able to buy", which in the present entail nothing."""
    head = context.head
    is_listed = not graph.lists.achieving_verbs.isdisjoint(names_of(graph, head))
    return is_listed and grammar.is_past(graph, head) and not _has_plan_as_object(graph, head)


def _has_plan_as_object(graph: Graph, verb: int) -> bool:
    """Recognise "made a bid to buy", where a parser may join the infinitive to the verb."""
    return any(is_tentative(graph, noun) for noun in graph.tree.dependents(verb, ("obj",)))


def _comes_to_nothing(graph: Graph, context: Context) -> bool:
    """Recognise the subject of "ended in failure", "made no progress" or "was dropped"."""
    tree = graph.tree
    if tree.relations[context.place] not in SUBJECTS:
        return False
    rest = tree.dependents(context.head, ("obj", "obl", "xcomp", "advcl", "conj"))
    return any(casts_doubt(graph, word) or _is_negative(graph, word) for word in rest)


def _is_denied(graph: Graph, context: Context) -> bool:
    """Say whether the clause above is negated, if only by its subject: "nobody confirmed it"."""
    subjects = graph.tree.dependents(context.clause, ("nsubj",))
    return context.of_clause.negated or any(_is_negative(graph, word) for word in subjects)


def _is_negative(graph: Graph, noun: int) -> bool:
    return graph.tree.upos[noun] != "PROPN" and (
        is_negator(graph, noun) or has_negator(graph, noun)
    )


def _is_indefinite_object(graph: Graph, noun: int) -> bool:
    tree = graph.tree
    if tree.relations[noun] not in ("obj", "obl", "nmod"):
        return False
    determiners = tree.dependents(noun, ("det",))
    return any(tree.has(word, "Definite", "Ind") for word in (noun, *determiners))
