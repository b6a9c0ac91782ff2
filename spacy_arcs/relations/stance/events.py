"""When an event noun, or a gerund after a preposition, names something that has happened."""

from ...syntax.enhanced import SUBJECTS, Graph
from . import grammar
from .context import PLAIN, Context, Stance, is_denied
from .cues import (
    MODAL,
    REPORTED,
    casts_doubt,
    completes,
    is_called_off,
    is_completed,
    is_dated,
    is_tentative,
)
from .grammar import entries_for
from .negation import is_negative


def is_event_noun(graph: Graph, word: int) -> bool:
    tree = graph.tree
    return (
        tree.upos[word] in ("NOUN", "PROPN")
        and tree.lemma(word) in graph.lists.event_nouns
        and not tree.dependents(word, ("cop",))
    )


def of_event_noun(graph: Graph, noun: int, context: Context) -> Stance:
    """Judge "the purchase of Quorna", which names a deal whether or not that is ever done."""
    tree, lists, above = graph.tree, graph.lists, context.of_head
    entries = entries_for(graph, context.head)
    is_argument = tree.relations[context.place] in ("obj", "nsubj")
    unsettled = Stance(False, context.unreality or MODAL)
    if entries & lists.negating_verbs and tree.labels[context.place] in ("obj", "nsubj:pass"):
        return Stance(not above.negated, unsettled.modality)  # "blocked the sale"
    if is_called_off(graph, noun):
        return unsettled
    if is_completed(graph, noun):
        return PLAIN
    if is_argument and completes(graph, context.head):
        return unsettled if is_denied(graph, context) else above
    if stance := of_event(graph, noun, context):
        return stance
    if casts_doubt(graph, context.head) or _comes_to_nothing(graph, context):
        return unsettled
    is_real = not context.unreality
    if is_dated(graph, noun, is_real) or (is_real and tree.lemma(noun) in lists.factual_nouns):
        return PLAIN
    if is_argument and entries & lists.reporting_verbs:  # "announced the sale"
        return Stance(False, context.unreality or REPORTED)
    return unsettled


def of_event(graph: Graph, word: int, context: Context) -> Stance | None:
    """Judge a gerund or an event noun by its marker and its governor. None says that they fail."""
    tree, lists = graph.tree, graph.lists
    if not lists.entailing_markers:
        return Stance(False, context.unreality)
    markers = grammar.markers_of(graph, context.place)
    if markers & lists.factive_markers:  # "despite buying"
        return PLAIN
    is_subject = tree.relations[context.place] in SUBJECTS
    if _governors(graph, context) & lists.factive_verbs and not is_subject:  # "blamed for buying"
        return PLAIN
    if markers & lists.entailing_markers & lists.time_markers:  # "after buying"
        return PLAIN if _is_over(graph, word, context) else None
    is_real = not (context.unreality or is_denied(graph, context) or _is_plan(graph, context))
    if is_real and _comes_with_its_clause(graph, context):
        return Stance(False, context.of_clause.modality)
    return None


def _is_over(graph: Graph, word: int, context: Context) -> bool:
    """Tell "after buying it, Veltrix grew" from "after buying it, Veltrix will grow"."""
    if context.unreality:
        return is_dated(graph, word, in_real_clause=False)
    is_first = context.place < context.head
    return is_first or grammar.is_past(graph, context.clause) or not _is_plan(graph, context)


def _comes_with_its_clause(graph: Graph, context: Context) -> bool:
    """Say whether an event has happened if the clause above it is true."""
    tree, lists = graph.tree, graph.lists
    place, head = context.place, context.head
    markers = grammar.markers_of(graph, place)
    is_past = grammar.is_past(graph, context.clause)
    # "The sale boosted profits" has happened. "The sale worries unions" may not have.
    if tree.labels[place] in ("nsubj", "csubj", "obl:agent"):
        has_outcome = is_past and bool(entries_for(graph, head) & lists.outcome_words)
        return has_outcome and not _comes_to_nothing(graph, context)
    if markers & lists.entailing_markers:  # "by buying"
        return True
    if markers and _governors(graph, context) & lists.entailing_verbs:  # "succeeded in buying"
        return True
    # "In buying Quorna, it gained a factory", but not "It dabbled in buying Quorna".
    opens_clause = place < head and head == context.clause
    return bool(markers & lists.opening_markers) and opens_clause and is_past


def _governors(graph: Graph, context: Context) -> set[str]:
    """Return the entries by which a list may hold the head with its preposition: "blame for"."""
    lemma = graph.tree.lemma(context.head)
    markers = grammar.markers_of(graph, context.place)
    return {f"{lemma} {marker}" for marker in markers} or entries_for(graph, context.head)


def _is_plan(graph: Graph, context: Context) -> bool:
    """Recognise "tried to grow by buying", where a parser may join "buying" to "tried"."""
    is_prevention = graph.tree.lemma(context.clause) in graph.lists.negating_verbs
    return is_tentative(graph, context.clause) and not is_prevention


def _comes_to_nothing(graph: Graph, context: Context) -> bool:
    """Recognise the subject of "ended in failure", "made no progress" or "was dropped"."""
    tree = graph.tree
    if tree.relations[context.place] not in SUBJECTS:
        return False
    rest = tree.dependents(context.head, ("obj", "obl", "xcomp", "advcl", "conj"))
    return any(casts_doubt(graph, word) or is_negative(graph, word) for word in rest)
