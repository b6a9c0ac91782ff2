"""Deals and holdings that are told with another verb."""

from collections.abc import Iterator

from ...syntax.enhanced import Graph
from ...syntax.kinds import is_money, is_named, is_percentage, is_place, proper_nouns
from .arguments import is_marked, without
from .frame import Frame

# In an entry of the paraphrases, each of these stands for any object of its kind.
STAKE, FIRM = "stake", "firm"


def paraphrases(graph: Graph, frame: Frame) -> Iterator[Frame]:
    """Read "snapped up Quorna" as "buy", and "has a stake in Quorna" as "own"."""
    tree, lists = graph.tree, graph.lists
    verb = frame.word
    particles = [word for word in tree.children[verb] if tree.labels[word] == "compound:prt"]
    name = " ".join(map(tree.lemma, [verb, *particles]))
    found: dict[str, list[int]] = {}
    for word in frame.objects:
        entries = name, f"{name} {tree.lemma(word)}", f"{name} {_kind_of_object(graph, word)}"
        predicate = next(filter(None, map(lists.paraphrases.get, entries)), None)
        if predicate and not tree.has(word, "Reflex", "Yes"):  # "divested itself of"
            found.setdefault(predicate, []).append(word)
    # "Paid $5m for Quorna" bought it, but "paid for lunch" and "paid a price for it" did not.
    if all(is_money(tree, word, lists) for word in frame.objects):
        for word in [*frame.obliques, *graph.arguments(frame.objects[0], ("nmod",))]:
            predicate = lists.paraphrases.get(f"{name} {graph.preposition(word)}")
            if predicate and (is_named(tree, word, lists) or _is_stake(graph, word)):
                found.setdefault(predicate, []).append(word)
    for predicate, objects in found.items():
        yield frame._replace(
            rule="paraphrase",
            predicate=predicate,
            objects=objects,
            obliques=without(frame.obliques, objects),
            clauses=(),
            by_name_only=True,
            retells=name if objects[0] in frame.objects else "",
        )


def _kind_of_object(graph: Graph, word: int) -> str:
    if _is_stake(graph, word):
        return STAKE
    return FIRM if _is_firm(graph, word) else ""


def _is_stake(graph: Graph, word: int) -> bool:
    """Recognise "a stake", "5% of Quorna" and "shares in Quorna", but not "5% of the market"."""
    tree, lists = graph.tree, graph.lists
    if tree.lemma(word) in lists.stake_nouns:
        return True
    if tree.lemma(word) in lists.stock_nouns:
        # One who "takes an interest in" a firm may only be curious.
        has_size = any(is_percentage(tree, other) for other in tree.children[word])
        is_part = has_size or tree.has(word, "Number", "Plur")
        prepositions = lists.stake_prepositions | lists.of_prepositions
    else:
        is_part, prepositions = is_percentage(tree, word), lists.of_prepositions
    return is_part and any(
        is_marked(graph, whole, prepositions)
        and (is_named(tree, whole, lists) or _is_firm(graph, whole))
        for whole in tree.dependents(word, ("nmod",))
    )


def _is_firm(graph: Graph, word: int) -> bool:
    tree, lists = graph.tree, graph.lists
    if tree.lemma(word) in lists.organisation_nouns:
        return True
    is_body = tree.lemma(word) in lists.public_bodies
    is_land = any(is_place(tree, name) for name in proper_nouns(tree, word))
    return is_named(tree, word, lists) and not (is_body or is_land)
