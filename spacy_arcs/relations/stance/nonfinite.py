"""What is entailed of infinitives, gerunds and participles."""

from ...syntax.enhanced import Graph
from . import grammar
from .context import PLAIN, Context, Stance, is_denied
from .cues import MODAL, REPORTED, is_tentative
from .events import of_event
from .grammar import entries_for


def of_open_complement(graph: Graph, word: int, context: Context) -> Stance:
    """Judge "buy" in "managed to buy", "failed to buy", "regrets buying" and "hopes to buy"."""
    lists, above = graph.lists, context.of_head
    entries = entries_for(graph, context.head)
    if entries & lists.negating_verbs:
        return _of_prevented(graph, context)
    if not grammar.is_infinitive(graph, word):
        if entries & lists.factive_verbs:
            return PLAIN
        if entries & lists.confirming_verbs:
            return Stance(False, REPORTED if is_denied(graph, context) else above.modality)
    is_under_way = grammar.is_progressive(graph, context.head) and grammar.is_one_deal(graph, word)
    is_entailed = entries & lists.entailing_verbs and not _has_plan_as_object(graph, context.head)
    if (is_entailed and not is_under_way) or _has_achieved(graph, context):
        return above
    if entries & lists.reporting_verbs:  # "is said to own"
        return Stance(above.negated, above.modality or REPORTED)
    return Stance(above.negated, context.unreality or MODAL)


def of_nonfinite_clause(graph: Graph, word: int, context: Context) -> Stance:
    """Judge a gerund, a participle or an infinitive that is no open complement."""
    tree, lists = graph.tree, graph.lists
    markers = grammar.markers_of(graph, context.place)
    unsettled = Stance(False, context.unreality or MODAL)
    if grammar.is_infinitive(graph, word):  # a purpose, or "a plan to buy"
        return context.of_head if _has_achieved(graph, context) else unsettled
    entries = entries_for(graph, context.head)
    if markers & lists.prevention_markers and entries & lists.negating_verbs:
        return _of_prevented(graph, context)
    if not markers and tree.relations[context.place] in ("advcl", "ccomp", "obj"):
        is_adverbial = tree.relations[context.place] == "advcl"
        if not (is_adverbial and _is_free_adjunct(graph, word)):
            return of_open_complement(graph, word, context)
        if grammar.is_past(graph, word):  # "having bought it", "founded in May"
            return PLAIN
        return Stance(False, context.of_clause.modality)
    if markers & lists.negating_markers:  # "without buying"
        return unsettled if context.of_clause.negated else Stance(False, context.unreality)
    is_participle = grammar.is_past(graph, word) and not grammar.is_gerund(tree, word)
    if is_participle and markers & lists.time_markers:  # "once owned by Veltrix"
        return Stance(False, context.unreality)
    is_complement = tree.relations[context.place] == "ccomp"
    if not is_complement and (stance := of_event(graph, word, context)):
        return stance
    if is_complement or entries & lists.reporting_verbs:  # "accused of selling"
        return Stance(False, context.unreality or REPORTED)
    return unsettled


def _of_prevented(graph: Graph, context: Context) -> Stance:
    """Negate the "buy" of "failed to buy". A refusal or a ban may not last, so it is modal too."""
    lists, above = graph.lists, context.of_head
    entries = entries_for(graph, context.head)
    modality = above.modality
    if entries & lists.reporting_verbs:  # "denied buying"
        modality = modality or REPORTED
    elif is_tentative(graph, context.head):
        modality = context.unreality or MODAL
    return Stance(not above.negated, modality)


def _is_free_adjunct(graph: Graph, word: int) -> bool:
    """Tell "grew, buying Quorna" from "ruled out buying Quorna", which may be parsed alike."""
    tree = graph.tree
    is_one_phrase = grammar.is_gerund(tree, word) and not grammar.is_set_off(tree, word)
    return not (is_one_phrase and graph.lists.entailing_markers)


def _has_achieved(graph: Graph, context: Context) -> bool:
    """Recognise "paid $5m to buy" and "was able to buy", which in the present entail nothing."""
    head = context.head
    is_listed = not graph.lists.achieving_verbs.isdisjoint(entries_for(graph, head))
    is_done = grammar.is_past(graph, head) and not context.of_head.negated
    return is_listed and is_done and not _has_plan_as_object(graph, head)


def _has_plan_as_object(graph: Graph, verb: int) -> bool:
    """Recognise "made a bid to buy", where a parser may join the infinitive to the verb."""
    return any(is_tentative(graph, noun) for noun in graph.tree.dependents(verb, ("obj",)))
