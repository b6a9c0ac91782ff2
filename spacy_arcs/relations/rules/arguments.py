"""Ways to find arguments, which verbs and nouns have in common."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...syntax.enhanced import Graph, once_a_word
from ...syntax.kinds import entity_type, is_measure, is_name, is_place, is_time
from ...syntax.tree import without_subtype
from .frame import Frame


class NounArguments(NamedTuple):
    """These are a noun's phrases. "Veltrix's Quorna sale of shares in May" has one of each."""

    owners: list[int]  # its possessors
    names: list[int]  # those just before it
    objects: list[int]  # its "of" phrases and genitives
    others: list[int]


@once_a_word
def noun_arguments(graph: Graph, noun: int) -> NounArguments:
    """Sort a noun's phrases. A time, as in "Monday's sale" or "the sale of 2019", has no role."""
    tree, lists = graph.tree, graph.lists
    found = NounArguments(owners=[], names=[], objects=[], others=[])
    for word, label in graph.arcs(noun):
        if label == "compound":
            if _is_named_before(graph, noun, word):
                found.names.append(word)
        elif label in ("nmod:poss", "det:poss"):
            if tree.lemma(word) not in lists.adverbial_nouns and not is_time(tree, word, lists):
                found.owners.append(word)
        elif without_subtype(label) == "nmod":
            is_genitive = not graph.markers(word) and tree.has(word, "Case", "Gen")
            is_object = is_genitive or is_marked(graph, word, lists.of_prepositions)
            if is_object and not is_time(tree, word, lists):
                found.objects.append(word)
            else:
                found.others.append(word)
    # "Veltrix and Quorna parent Dravik" most likely speaks of Veltrix and of Dravik.
    del found.names[:-1]
    return found


def _is_named_before(graph: Graph, noun: int, word: int) -> bool:
    """Say whether a compound takes part. "Milka owner" owns Milka, but no "Texas maker" Texas."""
    tree, lists = graph.tree, graph.lists
    if tree.upos[noun] != "NOUN" or not is_name(tree, word, lists) or is_place(tree, word):
        return False
    if word in tree.entity_of:
        return True
    # With no entity to go by, "a Texas maker" and "the Texas chip maker" are too likely places.
    compounds = tree.dependents(noun, ("compound",))
    is_last = word == compounds[-1] or tree.lemma(compounds[-1]) in lists.parent_nouns
    is_indefinite = any(tree.has(det, "Definite", "Ind") for det in tree.dependents(noun, ("det",)))
    return (is_last or tree.relations[word] == "conj") and not is_indefinite


def can_act(graph: Graph, word: int) -> bool:
    """Say whether a word may stand for a doer, as "$5m", "March" and "auction" may not."""
    tree, lists = graph.tree, graph.lists
    is_number = tree.upos[word] == "NUM" or entity_type(tree, word) == "QUANTITY"
    if tree.lemma(word) in lists.fractions:  # "much of its money" acts no more than money does
        wholes = tree.dependents(word, ("nmod",))
        if any(tree.lemma(whole) in lists.inert_nouns for whole in wholes):
            return False
    is_inert = is_number or tree.lemma(word) in lists.inert_nouns
    return not (is_inert or is_measure(tree, word, lists))


def by_phrases(graph: Graph, words: Sequence[int]) -> list[int]:
    """Return those of the words that are agents by their preposition. "By 2030" is none."""
    prepositions = graph.lists.agent_prepositions
    return [word for word in words if is_marked(graph, word, prepositions) and can_act(graph, word)]


def converse_frames(
    graph: Graph, verb: str, word: int, things: Sequence[int], obliques: Sequence[int]
) -> Iterator[Frame]:
    """Tell a deal from the other side: Veltrix buys in "Quorna was sold to Veltrix"."""
    parties: dict[str, list[int]] = {}
    for party in obliques:
        predicate = graph.lists.converses.get(f"{verb} {graph.preposition(party)}")
        if predicate and can_act(graph, party):
            parties.setdefault(predicate, []).append(party)
    for predicate, subjects in parties.items():
        others = without(obliques, subjects)
        yield Frame(
            "paraphrase", predicate, word, subjects, things, others, clause=word, by_name_only=True
        )


def is_marked(graph: Graph, word: int, prepositions: frozenset[str]) -> bool:
    markers = graph.markers(word)
    return bool(markers) and graph.tree.lemma(markers[0]) in prepositions


def without(words: Sequence[int], unwanted: Sequence[int]) -> list[int]:
    excluded = set(unwanted)
    return [word for word in words if word not in excluded]
