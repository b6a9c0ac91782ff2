"""The rules for nouns that name an event, a doer or a holding, and for nouns side by side."""

from collections.abc import Iterator

from ...syntax.enhanced import SUBJECTS, Graph
from ...syntax.kinds import (
    is_measure,
    is_money,
    is_named,
    is_organisation,
    is_person,
    is_place,
    is_time,
    proper_nouns,
)
from ...syntax.tree import NOMINAL
from ...trees import NONE, ROOT
from .arguments import by_phrases, converse_frames, noun_arguments, without
from .frame import Frame


def noun_frames(graph: Graph, noun: int) -> Iterator[Frame]:
    """Yield the frames of a noun that one of the word lists knows."""
    tree, lists = graph.tree, graph.lists
    lemma = tree.lemma(noun)
    if tree.upos[noun] == "PROPN" and noun in tree.entity_of:
        return  # "Louisiana Purchase" and "Unit Corp." are only names
    if lemma in lists.event_nouns:
        if tree.forms[noun].lower() not in lists.takings:  # "sales of cars" are no deal
            yield from _event_noun(graph, noun, lists.event_nouns[lemma])
    elif lemma in lists.agent_nouns:
        yield from _agent_noun(graph, noun, lists.agent_nouns[lemma])
    elif lemma in lists.parent_nouns:
        yield from _parent(graph, noun)
    elif lemma in lists.subsidiary_nouns:
        yield from _subsidiary(graph, noun)
    elif lemma in lists.stake_nouns:
        yield from _stake(graph, noun)


def apposition(graph: Graph, word: int) -> Iterator[Frame]:
    """Read "Veltrix, a chipmaker" and "a chipmaker, Veltrix" as (Veltrix, be, chipmaker)."""
    tree, lists = graph.tree, graph.lists
    head = tree.heads[word]
    if head <= ROOT or tree.upos[head] not in NOMINAL or tree.lemma(word) in lists.titles:
        return
    if tree.relations[word] != "appos" and word > head:  # the "Inc." of "Veltrix Inc."
        return
    if is_time(tree, word, lists) != is_time(tree, head, lists) or _is_dateline(graph, head):
        return
    if is_place(tree, word) and is_place(tree, head):  # "Austin, Texas"
        return
    predicate = lists.implied_predicates["apposition"]
    if tree.upos[word] == "PROPN" and tree.upos[head] == "NOUN":
        yield Frame("apposition", predicate, NONE, graph.with_conjuncts(word), [head])
    else:
        yield Frame("apposition", predicate, NONE, [head], graph.with_conjuncts(word))


def _is_dateline(graph: Graph, word: int) -> bool:
    """Recognise the "OSLO" of "OSLO (Reuters) - Veltrix grew", which is no part of the clause."""
    tree = graph.tree
    stands_apart = tree.relations[word] == "dep" or tree.dependents(word, ("parataxis",))
    return tree.forms[word].isupper() and bool(stands_apart)


def possessive(graph: Graph, owner: int) -> Iterator[Frame]:
    """Read "Veltrix's factory" as (Veltrix, have, factory).

    Nothing is had in "last year's profit", "Denmark's Veltrix" or "Veltrix's chief, Ann Lund".
    """
    tree, lists = graph.tree, graph.lists
    thing = tree.heads[owner]
    if thing <= ROOT or lists.is_nominalisation(tree.lemma(thing)) or is_time(tree, owner, lists):
        return
    names = proper_nouns(tree, thing)
    if names and (is_place(tree, owner) or is_person(tree, names[0])):
        return
    predicate = lists.implied_predicates["possessive"]
    yield Frame("possessive", predicate, NONE, graph.with_conjuncts(owner), [thing])


def _event_noun(graph: Graph, noun: int, predicate: str) -> Iterator[Frame]:
    """Read a noun that names an event as its verb.

    The buyer is Veltrix in each of "Veltrix's purchase of Quorna", "Quorna's purchase by Veltrix",
    "Veltrix's Quorna purchase", "Veltrix completed its purchase of Quorna" and "Quorna's sale to
    Veltrix".
    """
    tree, lists = graph.tree, graph.lists
    owners, names, objects, others = noun_arguments(graph, noun)
    is_trade = predicate in lists.trade_verbs
    objects = [word for word in objects if not _is_bare_sum(graph, word)]
    if is_trade and not objects:
        objects = names
    else:
        owners = owners or names
    agents = by_phrases(graph, others)
    if not agents:
        # A parser often hangs "by Veltrix" from the nearest noun instead.
        for thing in objects:
            agents += by_phrases(graph, graph.arguments(thing, ("nmod",)))
    light_verb = _light_verb(graph, noun)
    if light_verb != NONE:
        # The price, date and other party of "completed the sale" may hang from either word.
        others = [*others, *graph.arguments(light_verb, ("obl",))]
        graph.allowance.spend(noun, len(others))
        # "Its" is the subject over again, but "his appointment by Veltrix" may be anyone's.
        is_own = all(tree.upos[word] == "PRON" for word in owners)
        if is_own and (not agents or any(tree.has(word, "Gender", "Neut") for word in owners)):
            owners = graph.arguments(light_verb, SUBJECTS) or owners
    elif is_trade and not owners:
        owners = _users_of_means(graph, noun)
    obliques = without(others, agents)
    if agents:
        yield Frame("event-noun", predicate, noun, agents, objects or owners, obliques, clause=noun)
    elif owners and objects:
        yield Frame("event-noun", predicate, noun, owners, objects, obliques, clause=noun)
    elif is_trade:
        yield from converse_frames(graph, predicate, noun, objects or owners, obliques)
    else:  # "Veltrix's merger with Quorna"
        yield Frame(
            "event-noun", predicate, noun, owners, [], obliques, clause=noun, by_name_only=True
        )


def _users_of_means(graph: Graph, noun: int) -> list[int]:
    """Find the buyer of "Veltrix grew through the purchase of Quorna"."""
    tree, lists = graph.tree, graph.lists
    verb, preposition = tree.heads[noun], graph.preposition(noun)
    if tree.relations[noun] != "obl" or tree.upos[verb] != "VERB" or graph.is_passive(verb):
        return []
    is_means = not lists.means_markers.isdisjoint(
        [preposition, f"{tree.lemma(verb)} {preposition}"]
    )
    subjects = graph.arguments(verb, SUBJECTS) if is_means else []
    return [word for word in subjects if is_named(tree, word, lists) or tree.upos[word] == "PRON"]


def _is_bare_sum(graph: Graph, word: int) -> bool:
    """Recognise the price in "a purchase of $5m". In "$5m of shares" there is something to buy."""
    tree = graph.tree
    return is_money(tree, word, graph.lists) and not tree.dependents(word, ("nmod",))


def _light_verb(graph: Graph, noun: int) -> int:
    """Return the "completed" of "completed the purchase", or NONE if there is no such verb."""
    tree = graph.tree
    first = graph.first_conjunct(noun)
    verb = tree.heads[first]
    is_light = tree.relations[first] == "obj" and tree.lemma(verb) in graph.lists.light_verbs
    return verb if is_light else NONE


def _agent_noun(graph: Graph, noun: int, predicate: str) -> Iterator[Frame]:
    """Read a noun that names a doer as its verb.

    (Kraft, own, Milka) comes from "Kraft, owner of Milka", "Kraft is the owner of Milka", "Milka
    owner Kraft" and "Milka's owner is Kraft".
    """
    tree = graph.tree
    owners, names, objects, _ = noun_arguments(graph, noun)
    objects = objects or _shared_objects(graph, noun)
    # "Veltrix chip maker" makes chips, whatever Veltrix has to do with it.
    compounds = tree.dependents(noun, ("compound",))
    is_owner = predicate == graph.lists.implied_predicates["ownership"]
    if compounds and tree.upos[compounds[-1]] == "NOUN" and not is_owner:
        names, owners = [], []
    # "Denmark's biggest maker" is only in Denmark, but what has an owner is no place.
    if not is_owner or any(tree.has(word, "Degree", "Sup") for word in tree.children[noun]):
        owners = [word for word in owners if not is_place(tree, word)]
    # In "owner of Milka and owner of Suchard", no one owns an owner.
    objects = [word for word in objects if tree.lemma(word) != tree.lemma(noun)]
    subjects, clause = _described(graph, noun)
    if subjects and (things := objects or names or owners):
        yield Frame("agent-noun", predicate, noun, subjects, things, clause=clause)


def _shared_objects(graph: Graph, noun: int) -> list[int]:
    """Give both nouns of "owner and operator of Quorna" the phrase that hangs from one."""
    tree = graph.tree
    first = graph.first_conjunct(noun)
    conjuncts = tree.dependents(first, ("conj",))
    if len(conjuncts) != 1 or tree.dependents(noun, ("compound", "nmod")):
        return []
    other = conjuncts[0] if noun == first else first
    if tree.upos[other] != "NOUN" or tree.dependents(conjuncts[0], ("det",)):
        return []
    return [word for word in noun_arguments(graph, other).objects if word > conjuncts[0]]


def _parent(graph: Graph, noun: int) -> Iterator[Frame]:
    """Read "Quorna's parent company, Veltrix" as ownership, but not "Ann's parents"."""
    tree = graph.tree
    predicate = graph.lists.implied_predicates["ownership"]
    head = tree.heads[noun]
    if tree.relations[noun] == "compound" and tree.upos[head] == "NOUN":
        noun = head
    elif tree.has(noun, "Number", "Plur"):
        return
    for frame in _agent_noun(graph, noun, predicate):
        yield frame._replace(rule="holding")


def _subsidiary(graph: Graph, noun: int) -> Iterator[Frame]:
    """Read "Quorna, a unit of Veltrix" and "Veltrix's Quorna unit" as (Veltrix, own, Quorna)."""
    tree, lists = graph.tree, graph.lists
    owners, names, objects, _ = noun_arguments(graph, noun)
    names = [word for word in names if word in tree.entity_of]  # "US unit" names no one
    things, clause = _described(graph, noun)
    graph.allowance.spend(noun, len(things))
    parents = objects or owners
    if things:
        parents = parents or names
    else:
        things = [word for word in names if is_organisation(tree, word)]
    # "Oslo's unit" is only in Oslo, but what has "a unit of" it is a firm, however it is typed.
    parents = [
        word
        for word in parents
        if _can_be_parent(graph, word) and (objects or not is_place(tree, word))
    ]
    things = [word for word in things if not is_measure(tree, word, lists)]
    if parents and things:
        predicate = lists.implied_predicates["ownership"]
        yield Frame("holding", predicate, noun, parents, things, clause=clause)


def _can_be_parent(graph: Graph, word: int) -> bool:
    """Accept "Veltrix", "the chipmaker" and "its", but not "a unit of length"."""
    tree = graph.tree
    if tree.upos[word] == "PRON":
        return tree.has(word, "Gender", "Neut") or tree.lemma(word) in graph.lists.neuter_pronouns
    return is_named(tree, word, graph.lists) or tree.lemma(word) in graph.lists.organisation_nouns


def _stake(graph: Graph, noun: int) -> Iterator[Frame]:
    """Read "Veltrix's stake in Quorna" as (Veltrix, own, stake)."""
    tree = graph.tree
    owners, _, _, others = noun_arguments(graph, noun)
    holders = [word for word in owners if tree.upos[word] != "PRON"]
    if tree.upos[noun] == "NOUN" and any(proper_nouns(tree, word) for word in others):
        predicate = graph.lists.implied_predicates["ownership"]
        yield Frame("holding", predicate, NONE, holders, [noun], clause=noun, by_name_only=True)


def _described(graph: Graph, noun: int) -> tuple[list[int], int]:
    """Return the words that a noun describes, and the clause that says so.

    "Owner" describes Kraft in "Kraft, the owner", "the owner, Kraft", "owner Kraft", "Kraft is
    the owner" and "the owner is Kraft".
    """
    tree = graph.tree
    first = graph.first_conjunct(noun)
    head, relation = tree.heads[first], tree.relations[first]
    if tree.dependents(noun, ("cop",)) or tree.dependents(first, ("cop",)) or relation == "xcomp":
        if graph.markers(noun):  # "Kraft is with the owner"
            return [], noun
        return graph.arguments(noun, SUBJECTS) or graph.arguments(first, SUBJECTS), noun
    names = [
        word for word in graph.arguments(noun, ("appos", "flat")) if tree.upos[word] == "PROPN"
    ]
    if tree.has(noun, "Number", "Sing"):  # "its unit Quorna and Dravik" has one unit
        del names[1:]
    if names or head <= ROOT:
        return names, noun
    head_is_name = tree.upos[head] == "PROPN"
    is_title = relation == "compound" or tree.labels[first] == "nmod:desc"
    if relation == "appos" or (is_title and head_is_name):
        return [head], noun
    if relation == "nsubj" and head_is_name and tree.dependents(head, ("cop",)):
        return ([], noun) if graph.markers(head) else (graph.with_conjuncts(head), head)
    return [], noun
