"""What is entailed of main, complement, adverbial and relative clauses."""

from ...syntax.enhanced import Graph
from . import grammar
from .context import PLAIN, UNSETTLED, Context, Stance, is_denied
from .cues import CONDITIONAL, MODAL, REPORTED, casts_doubt, is_dated, is_tentative
from .events import is_event_noun
from .grammar import entries_for
from .negation import is_negative


def of_main_clause(graph: Graph, word: int) -> Stance:
    """Assert a root, unless it lacks a tense, as in the headline "Veltrix to buy Quorna"."""
    is_subordinate = graph.marker_lemmas(word) & graph.lists.pending_markers
    if is_subordinate and not grammar.is_past(graph, word):  # a parser took "until it buys" for it
        return Stance(False, CONDITIONAL)
    is_under_way = grammar.is_gerund(graph.tree, word) and grammar.is_one_deal(graph, word)
    is_planned = grammar.is_infinitive(graph, word)
    return UNSETTLED if is_planned or is_under_way or is_event_noun(graph, word) else PLAIN


def of_loose_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge a finite clause that merely stands beside another, as in "Rumour: it bought Quorna"."""
    tree, head = graph.tree, context.head
    is_news = not graph.lists.reporting_verbs.isdisjoint(entries_for(graph, head))
    if tree.upos[head] != "VERB":
        is_complement = is_news or casts_doubt(graph, head)
    else:  # a parser may miss the complement in "denies it bought Quorna"
        is_complement = is_news and not grammar.is_set_off(tree, word)
    if is_complement:
        return of_complement_clause(graph, word, context)
    if tree.relations[context.place] == "advcl" and not grammar.is_past(graph, word):
        return Stance(False, context.of_clause.modality)
    return PLAIN


def of_complement_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge the clause in "said that it bought Quorna" or "the rumour that it bought Quorna"."""
    lists, above = graph.lists, context.of_head
    entries = entries_for(graph, context.head)
    if entries & lists.factive_verbs:  # "knew that", "did not know that"
        return PLAIN
    if entries & lists.confirming_verbs and not is_denied(graph, context):
        return Stance(False, above.modality)
    negated = bool(entries & lists.negating_verbs) and not above.negated
    is_wish = is_tentative(graph, context.head) and not entries & lists.reporting_verbs
    return Stance(negated, MODAL if is_wish else REPORTED)


def of_adverbial_clause(graph: Graph, word: int, context: Context) -> Stance:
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


def of_relative_clause(graph: Graph, word: int, context: Context) -> Stance:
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
        if is_tentative(graph, noun):
            return UNSETTLED
    if is_set_off:
        return PLAIN
    if noun == context.clause and tree.dependents(noun, ("cop",)):  # "may be the firm that"
        return UNSETTLED if context.of_head.negated else context.of_head
    determiners = {tree.lemma(each) for each in (noun, *tree.dependents(noun, ("det",)))}
    if determiners & lists.free_choice_words or is_negative(graph, noun):
        return UNSETTLED  # "any firm that", "no firm that"
    if grammar.is_past(graph, word):
        return PLAIN
    is_sought = is_tentative(graph, context.clause)
    is_doubtful = is_sought or context.unreality or context.of_clause.negated
    if is_doubtful and (grammar.is_one_deal(graph, word) or _is_indefinite_object(graph, noun)):
        return Stance(False, context.unreality or MODAL)
    return PLAIN


def _is_indefinite_object(graph: Graph, noun: int) -> bool:
    tree = graph.tree
    if tree.relations[noun] not in ("obj", "obl", "nmod"):
        return False
    determiners = tree.dependents(noun, ("det",))
    return any(tree.has(word, "Definite", "Ind") for word in (noun, *determiners))
