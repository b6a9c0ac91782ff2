"""What a word's own dependents say of it: "may", "if", "proposed", "last year"."""

import re
from collections.abc import Iterator

from ...syntax.enhanced import Graph
from ...trees import ROOT
from . import grammar

MODAL, QUESTION, CONDITIONAL, REPORTED = "modal", "question", "conditional", "reported"

_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_MODIFIERS = frozenset({"advmod", "amod", "compound", "nmod", "nummod", "obj", "obl"})


def own_modality(graph: Graph, word: int) -> str | None:
    """Return the modality that a word has wherever it stands."""
    tree, lists = graph.tree, graph.lists
    if tree.heads[word] <= ROOT and grammar.is_inverted(tree, word):
        return QUESTION
    if _is_inverted_condition(graph, word):
        return CONDITIONAL
    is_modal = _is_yet_to_happen(graph, word)
    is_hearsay = False
    for child in tree.children[word]:
        relation = tree.relations[child]
        if relation == "punct":
            if "?" in tree.forms[child] or tree.forms[child] in "？؟":
                return QUESTION
        elif relation in ("aux", "advmod", "cop", "mark"):
            lemma = tree.lemma(child)
            if lemma in lists.conditionals:
                return CONDITIONAL
            is_hearsay |= lemma in lists.hearsay
            is_modal |= lemma in lists.modals or grammar.is_unreal(tree, child)
        elif relation in ("amod", "compound"):
            is_modal |= _hedges(graph, child)
        elif relation in ("advcl", "obl"):
            markers = graph.marker_lemmas(child) | names_of(graph, child)
            if markers & lists.conditionals or _is_inverted_condition(graph, child):
                return CONDITIONAL
            is_hearsay |= bool(markers & lists.hearsay)
        elif relation == "parataxis":
            is_hearsay |= tree.lemma(child) in lists.reporting_verbs
    if is_modal:
        return MODAL
    return REPORTED if is_hearsay else None


def names_of(graph: Graph, word: int) -> set[str]:
    """Return the entries by which a list may hold a word: "go", and with the next word "go on"."""
    tree = graph.tree
    lemma = tree.lemma(word)
    if word + 1 == len(tree.heads):
        return {lemma}
    return {lemma, f"{lemma} {tree.lemma(word + 1)}"}


def is_tentative(graph: Graph, word: int) -> bool:
    """Recognise a word for planning an event, or for giving it up: "bid", "hope", "collapse"."""
    return not graph.lists.tentative_words.isdisjoint(names_of(graph, word))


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
    """Recognise "the sale of Quorna, which was blocked", whichever noun the clause hangs from."""
    tree = graph.tree
    for host in noun, *tree.dependents(noun, ("nmod",)):
        for clause in tree.dependents(host, ("acl",)):
            if casts_doubt(graph, clause):
                return True
    return False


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
    return is_of_event and casts_doubt(graph, modifier)


def _is_inverted_condition(graph: Graph, clause: int) -> bool:
    return graph.tree.relations[clause] == "advcl" and grammar.is_inverted(graph.tree, clause)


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
        return grammar.is_one_deal(graph, word) or tree.lemma(word) in lists.completing_verbs
    times = tree.dependents(word, ("obl", "advmod"))
    times = [*times, *(part for time in times for part in tree.dependents(time, ("amod",)))]
    is_ahead = any(tree.lemma(time) in lists.future_words for time in times)
    return is_ahead and grammar.is_finite(graph, word) and not grammar.is_past(graph, word)
