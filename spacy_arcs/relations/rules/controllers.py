"""Who acts in a clause that has no subject of its own."""

from ...syntax.enhanced import SUBJECTS, Graph, once_a_word
from ...trees import ROOT
from .arguments import by_phrases, can_act, noun_arguments


def open_clause_subjects(graph: Graph, clause: int, subjects: list[int]) -> list[int]:
    """Correct what enhanced UD gives: it is no money that buys in "He made money buying land"."""
    head = graph.tree.heads[clause]
    if head <= ROOT or any(can_act(graph, word) for word in subjects):
        return subjects
    return graph.arguments(head, SUBJECTS) or subjects


@once_a_word
def implied_subjects(graph: Graph, clause: int) -> list[int]:
    """Find the subjects of a clause that enhanced UD leaves without any.

    The buyer is Veltrix in "After buying it, Veltrix grew", in "They accused Veltrix of buying it"
    and in "Veltrix's plan to buy it".
    """
    tree = graph.tree
    if clause in graph.controlling:  # "hoping to buy"
        return implied_subjects(graph, graph.controlling[clause])
    head = tree.heads[clause]
    if head > ROOT and tree.relations[clause] == "advcl":
        return _of_adverbial_clause(graph, clause, head)
    if head > ROOT and tree.relations[clause] == "acl":
        return _of_noun_clause(graph, clause, head)
    if head > ROOT and tree.relations[clause] == "parataxis":
        return _of_loose_clause(graph, clause, head)
    return []


def _of_loose_clause(graph: Graph, clause: int, head: int) -> list[int]:
    tree = graph.tree
    if tree.upos[head] == "VERB":  # "Veltrix waited, then bought it"
        is_sequel = (
            head < clause
            and tree.has(clause, "VerbForm", "Fin")
            and tree.has(clause, "Tense", "Past")
        )
        return graph.arguments(head, SUBJECTS) if is_sequel else []
    # A parser may take the subject of "Veltrix, a chipmaker, bought it" for the sentence's head.
    if tree.heads[head] > ROOT or tree.upos[head] != "PROPN" or tree.forms[head].isupper():
        return []
    is_described = any(word < clause for word in tree.dependents(head, ("acl", "appos"))[:1])
    return [head] if is_described and not tree.dependents(head, ("cop",)) else []


def _of_adverbial_clause(graph: Graph, clause: int, head: int) -> list[int]:
    tree, lists = graph.tree, graph.lists
    markers = graph.marker_lemmas(clause)
    if tree.relations[head] == "amod" and tree.heads[head] < head:  # "Al, fresh from buying it"
        return [tree.heads[head]]
    if markers & lists.prevention_markers or (markers and tree.lemma(head) in lists.blaming_verbs):
        return _acting_objects(graph, head) or graph.arguments(head, SUBJECTS)
    if graph.is_passive(head) and not graph.is_passive(clause):
        # The gap sells nothing in "The gap is filled by selling bonds", and the unit pays nothing
        # in "The unit was sold to pay a debt".
        is_purpose = tree.has(clause, "VerbForm", "Inf") and tree.lemma(head) in lists.trade_verbs
        if is_purpose or markers & lists.means_markers:
            return _agents(graph, head)
    return graph.arguments(head, SUBJECTS)


def _of_noun_clause(graph: Graph, clause: int, noun: int) -> list[int]:
    tree, lists = graph.tree, graph.lists
    if not graph.marker_lemmas(clause):  # "a firm owned by Dravik", "a firm selling toys"
        return [noun]
    if tree.upos[noun] == "PROPN" and tree.has(clause, "VerbForm", "Inf"):  # "Veltrix to buy"
        return [noun]
    if owners := _named_owners(graph, noun):  # "Veltrix's plan to buy", "a plan by Veltrix to buy"
        return owners
    verb = tree.heads[noun]
    if verb <= ROOT or tree.relations[noun] not in ("obj", "obl"):
        return graph.arguments(noun, SUBJECTS)
    if tree.upos[noun] == "PROPN" and tree.lemma(verb) in lists.blaming_verbs:
        return [noun]
    # The subject buys in "Veltrix has a plan to buy", but not in "Unions opposed the plan to buy".
    if tree.relations[noun] == "obj" and tree.lemma(verb) in lists.judging_verbs:
        return noun_arguments(graph, noun).owners
    return graph.arguments(verb, SUBJECTS)


@once_a_word
def _acting_objects(graph: Graph, verb: int) -> list[int]:
    """Veltrix sells in "barred Veltrix from selling", but no $5m in "made $5m from selling"."""
    return [word for word in graph.arguments(verb, ("obj", "iobj")) if can_act(graph, word)]


@once_a_word
def _agents(graph: Graph, verb: int) -> list[int]:
    return by_phrases(graph, graph.arguments(verb, ("obl",)))


@once_a_word
def _named_owners(graph: Graph, noun: int) -> list[int]:
    found = noun_arguments(graph, noun)
    owners = [word for word in found.owners if graph.tree.upos[word] != "PRON"]
    return by_phrases(graph, found.others) or owners or found.names
