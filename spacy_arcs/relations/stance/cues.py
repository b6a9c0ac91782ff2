"""What a word's own dependents say of it: "may", "if", "proposed", "last year"."""

import re
from collections.abc import Iterator

from ...syntax.enhanced import Graph
from ...trees import ROOT
from . import grammar
from .grammar import entries_for
from .negation import has_negator

MODAL, QUESTION, CONDITIONAL, REPORTED = "modal", "question", "conditional", "reported"

_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_MODIFIERS = frozenset({"advmod", "amod", "compound", "nmod", "nummod", "obj", "obl"})


def own_modality(graph: Graph, word: int) -> str | None:
    """Return the modality that a word has wherever it stands."""
    tree, lists = graph.tree, graph.lists
    if tree.heads[word] <= ROOT and grammar.is_inverted(tree, word):
        return QUESTION
    if _is_condition(graph, word):
        return CONDITIONAL
    is_modal = _is_yet_to_happen(graph, word) or grammar.is_alternative(graph, word)
    is_hearsay = False
    for child in tree.children[word]:
        relation = tree.relations[child]
        if relation == "punct":
            if "?" in tree.forms[child] or tree.forms[child] in "？؟":
                return QUESTION
        elif relation in ("aux", "advmod", "cop", "mark"):
            entries = entries_for(graph, child)
            if entries & lists.conditionals:
                return CONDITIONAL
            is_hearsay |= bool(entries & lists.hearsay)
            is_modal |= bool(entries & lists.modals) or grammar.is_unreal(tree, child)
        elif relation in ("amod", "compound"):
            is_modal |= _hedges(graph, child)
        elif relation in ("advcl", "obl"):
            if _is_condition(graph, child) or entries_for(graph, child) & lists.conditionals:
                return CONDITIONAL
            is_hearsay |= bool(graph.marker_lemmas(child) & lists.hearsay)
        elif relation == "nsubj" and tree.dependents(word, ("cop",)):
            is_modal |= _is_hedged_by_subject(graph, word, child)
        elif relation == "parataxis":
            is_hearsay |= tree.lemma(child) in lists.reporting_verbs
    if is_modal:
        return MODAL
    return REPORTED if is_hearsay else None


def is_tentative(graph: Graph, word: int) -> bool:
    """Recognise a word for planning an event, or for giving it up: "bid", "hope", "collapse"."""
    return not graph.lists.tentative_words.isdisjoint(entries_for(graph, word))


def casts_doubt(graph: Graph, word: int) -> bool:
    return is_tentative(graph, word) or graph.tree.lemma(word) in graph.lists.negating_verbs


def is_dated(graph: Graph, event: int, in_real_clause: bool) -> bool:
    """Say whether an event is placed in the past, as in "last year's sale" or "the 2005 sale".

    The year of "the sale in 2030" may be yet to come, so the clause around it must be real.
    """
    tree = graph.tree
    for word in _modifiers(graph, event):
        if tree.forms[word].lower() in graph.lists.past_words:
            return True
        if _YEAR.fullmatch(tree.forms[word]) and (word < event or in_real_clause):
            return True
    return False


def is_called_off(graph: Graph, noun: int) -> bool:
    """Recognise "the sale of Quorna, which was blocked" and "which did not close"."""
    return any(
        casts_doubt(graph, clause) or (completes(graph, clause) and not _is_done(graph, clause))
        for clause in _clauses_about(graph, noun)
    )


def is_completed(graph: Graph, noun: int) -> bool:
    """Recognise "the sale of Quorna, which closed in May"."""
    clauses = _clauses_about(graph, noun)
    return any(completes(graph, clause) and _is_done(graph, clause) for clause in clauses)


def completes(graph: Graph, word: int) -> bool:
    is_listed = not graph.lists.completing_verbs.isdisjoint(entries_for(graph, word))
    return is_listed and not is_tentative(graph, word)  # "close to"


def _clauses_about(graph: Graph, noun: int) -> list[int]:
    """Return a noun's clauses, with those that a parser may have hung from its object instead."""
    tree = graph.tree
    hosts = noun, *tree.dependents(noun, ("nmod",))
    return [clause for host in hosts for clause in tree.dependents(host, ("acl",))]


def _is_done(graph: Graph, clause: int) -> bool:
    return grammar.is_past(graph, clause) and not (
        has_negator(graph, clause) or own_modality(graph, clause)
    )


def _modifiers(graph: Graph, word: int, depth: int = 3) -> Iterator[int]:
    """Yield modifiers and theirs, since a parser may hang a date from the object instead."""
    for child in graph.tree.dependents(word, _MODIFIERS):
        yield child
        if depth > 1:
            yield from _modifiers(graph, child, depth - 1)


def _hedges(graph: Graph, modifier: int) -> bool:
    """Recognise the "proposed" of "proposed sale", and either half of "would-be"."""
    tree, lists = graph.tree, graph.lists
    starts = (modifier, max(modifier - 2, 0))
    forms = [tree.forms[modifier], *("".join(tree.forms[start : start + 3]) for start in starts)]
    if any(form.lower() in lists.hedging_adjectives for form in forms):
        return True
    is_of_event = lists.is_nominalisation(tree.lemma(tree.heads[modifier]))
    is_ahead = tree.lemma(modifier) in lists.future_words
    return is_of_event and (is_ahead or casts_doubt(graph, modifier))


def _is_hedged_by_subject(graph: Graph, word: int, subject: int) -> bool:
    """Recognise "the likely buyer is Veltrix" and "its aim is the purchase of Quorna"."""
    tree, lists = graph.tree, graph.lists
    if tree.lemma(subject) in lists.agent_nouns:
        return any(_hedges(graph, each) for each in tree.dependents(subject, ("amod", "compound")))
    is_event = tree.upos[word] == "VERB" or tree.lemma(word) in lists.event_nouns
    return is_event and is_tentative(graph, subject)


def _is_condition(graph: Graph, word: int) -> bool:
    if graph.tree.relations[word] == "advcl" and grammar.is_inverted(graph.tree, word):
        return True
    return not graph.lists.conditionals.isdisjoint(grammar.markers_of(graph, word))


def _is_yet_to_happen(graph: Graph, word: int) -> bool:
    """Recognise the future in "is to buy", "is buying" and "buys it tomorrow", or by features."""
    tree, lists = graph.tree, graph.lists
    if grammar.is_unreal(tree, word):
        return True
    if tree.upos[word] != "VERB":
        return False
    if tree.has(word, "VerbForm", "Inf") and tree.dependents(word, ("cop",)):
        return True
    if grammar.is_progressive(graph, word):
        return grammar.is_one_deal(graph, word) or completes(graph, word)
    times = tree.dependents(word, ("obl", "advmod"))
    times = [*times, *(part for time in times for part in tree.dependents(time, ("amod",)))]
    is_ahead = any(tree.lemma(time) in lists.future_words for time in times)
    return is_ahead and grammar.is_finite(graph, word) and not grammar.is_past(graph, word)
