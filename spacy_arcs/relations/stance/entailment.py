"""Which construction a word stands in, and so which rule says what is entailed of it.

A finite main clause is asserted. Anything else has a modality, unless its rule finds that the
words around it commit to it. A language that has no lists of markers goes by features alone.
"""

from ...syntax.enhanced import SUBJECTS, Graph
from . import grammar
from .context import PLAIN, Context, Stance
from .events import is_event_noun, of_event_noun
from .finite import (
    of_adverbial_clause,
    of_complement_clause,
    of_loose_clause,
    of_main_clause,
    of_relative_clause,
)
from .nonfinite import of_nonfinite_clause, of_open_complement


def passed_down(graph: Graph, word: int, context: Context | None) -> Stance:
    """Return the stance that a word gets from its place, before its own "not" or "may"."""
    tree = graph.tree
    if context is None:
        return of_main_clause(graph, word)
    relation = tree.relations[context.place]
    if is_event_noun(graph, word):
        return of_event_noun(graph, word, context)
    if not grammar.is_clause(tree, word):
        return PLAIN
    if relation == "xcomp":
        return of_open_complement(graph, word, context)
    if relation in ("acl", "advcl") and _is_relative(graph, word, context):
        return of_relative_clause(graph, word, context)
    if not grammar.is_finite(graph, word):
        return of_nonfinite_clause(graph, word, context)
    if relation in ("acl", "advcl") and _is_adverbial(graph, word, context):
        return of_adverbial_clause(graph, word, context)
    if relation in ("acl", "ccomp", "csubj"):
        return of_complement_clause(graph, word, context)
    return of_loose_clause(graph, word, context)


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
