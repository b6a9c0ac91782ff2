"""The built-in rules: who does what to whom, by UD labels and the enhanced graph."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..syntax.enhanced import SUBJECTS, Graph, once_a_word
from ..syntax.tree import NOMINAL, without_subtype
from ..trees import NONE, ROOT

_HAS_DEPENDENT_CLAUSE = frozenset({"ccomp", "xcomp"})
_BETWEEN_CONJUNCTS = frozenset({"cc", "punct", "advmod", "conj"})
_CLAUSE_RULES = {"acl": "reduced-clause", "advcl": "adverbial-clause", "xcomp": "control"}


class Frame(NamedTuple):
    """A frame is a predicate with its arguments, each by the index of its head word.

    "Quorna was bought by Veltrix in March" has a frame with the rule "passive", the predicate
    "buy", the subject Veltrix, the object Quorna and the oblique March.
    """

    rule: str
    predicate: str
    word: int  # whose dependents hold the predicate's other words
    subjects: Sequence[int]
    objects: Sequence[int]
    obliques: Sequence[int] = ()
    clauses: Sequence[int] = ()
    clause: int = NONE  # the one whose stance applies, if any
    by_name_only: bool = False  # it is found only if its predicate is asked for


def find_frames(graph: Graph) -> Iterator[Frame]:
    """Yield the frames of all the built-in rules, in the order of the words that set them off."""
    tree, lists = graph.tree, graph.lists
    for word, (upos, relation) in enumerate(zip(tree.upos, tree.relations, strict=True)):
        if relation == "cop":
            yield from _copula(graph, word)
        elif upos == "VERB":
            if relation == "amod":
                yield from _participle(graph, word)
            elif relation not in ("case", "compound", "mark"):
                yield from _verb(graph, word)
        elif upos in NOMINAL:
            lemma = tree.lemma(word) if upos != "PRON" else ""
            if lemma in lists.event_nouns:
                yield from _event_noun(graph, word, lists.event_nouns[lemma])
            elif lemma in lists.agent_nouns:
                yield from _agent_noun(graph, word, lists.agent_nouns[lemma])
            if relation == "appos" or tree.labels[word] == "nmod:desc":
                yield from _apposition(graph, word)
            elif tree.labels[word] == "nmod:poss" and upos != "PRON":
                yield from _possessive(graph, word)


def _verb(graph: Graph, verb: int) -> Iterator[Frame]:
    """Read a verb's frame off its arcs. A passive is turned round: its agent is the subject."""
    tree = graph.tree
    subjects, objects, agents, obliques, clauses = [], [], [], [], []
    for word, label in graph.arcs(verb):
        relation = without_subtype(label)
        if relation in SUBJECTS:
            # "Veltrix is to buy" has an actor, and "the plan is to buy" has none.
            if label != "nsubj:outer" or tree.upos[word] == "PROPN":
                subjects.append(word)
        elif relation == "obj":
            objects.append(word)
        elif label == "obl:agent":
            agents.append(word)
        elif relation in ("obl", "iobj", "nmod"):  # UD 1 has nmod for obliques
            obliques.append(word)
        elif relation in _HAS_DEPENDENT_CLAUSE:
            clauses.append(word)
    first = graph.first_conjunct(verb)
    is_passive = bool(agents) or graph.is_passive(verb) or _is_bare_participle(graph, verb, objects)
    rule = "passive" if is_passive else "active"
    if not tree.dependents(verb, SUBJECTS):
        rule = _CLAUSE_RULES.get(tree.relations[first], rule)
        subjects = subjects or _implied_subjects(graph, first)
    if tree.labels[first] == "acl:relcl":
        rule = "relative-clause"
    if is_passive:
        agents = agents or _unlabelled_agents(graph, verb, obliques)
        obliques = _without(obliques, agents) + objects
        if agents:
            objects = subjects
            subjects = agents
        else:  # "was sold to Veltrix" has no agent, but does have obliques
            objects = []
            rule = "agentless-passive"
    elif not objects and not obliques:
        objects = _shared_from_the_right(graph, verb, "obj")
    if subjects:
        yield Frame(rule, tree.lemma(verb), verb, subjects, objects, obliques, clauses, clause=verb)


def _unlabelled_agents(graph: Graph, verb: int, obliques: list[int]) -> list[int]:
    """Find the agents of a passive that has no obl:agent. "By 2030" is not one."""
    agents = [word for word in _by_phrases(graph, obliques) if graph.tree.upos[word] != "NUM"]
    return agents or _shared_from_the_right(graph, verb, "obl:agent")


def _participle(graph: Graph, verb: int) -> Iterator[Frame]:
    """Read "Veltrix-owned Quorna" as (Veltrix, own, Quorna)."""
    tree = graph.tree
    agents = [
        word
        for word in tree.dependents(verb, ("compound", "obl"))
        if tree.upos[word] == "PROPN" and word < verb
    ]
    if (
        agents
        and tree.has(verb, "Tense", "Past")
        and tree.lemma(verb) in graph.lists.agent_nouns.values()
    ):
        yield Frame("reduced-clause", tree.lemma(verb), verb, agents, [tree.heads[verb]])


def _copula(graph: Graph, copula: int) -> Iterator[Frame]:
    """Yield a frame for the word that a copula hangs from, and one for each of its conjuncts.

    In "Veltrix is a chipmaker and in debt", "chipmaker" is the object of one frame for "be". "Debt"
    has a preposition, so it is an oblique of the other.
    """
    tree = graph.tree
    head = tree.heads[copula]
    if head <= ROOT or tree.upos[head] == "VERB":
        return
    subjects = graph.arguments(head, SUBJECTS)
    obliques = graph.arguments(head, ("obl",)) if tree.upos[head] in NOMINAL else []
    conjuncts = [
        word
        for word in tree.dependents(head, ("conj",))
        if tree.upos[word] != "VERB" and not tree.dependents(word, ("cop", *SUBJECTS))
    ]
    n_frames = 1 + len(conjuncts)
    graph.allowance.spend(head, n_frames * (1 + len(obliques)) + len(tree.children[head]))
    predicate = tree.lemma(copula)
    for word in [head, *conjuncts]:
        if graph.markers(word):
            yield Frame("copula", predicate, head, subjects, [], [word, *obliques], clause=word)
        else:
            yield Frame("copula", predicate, head, subjects, [word], obliques, clause=word)
    if tree.upos[head] == "ADJ":  # a parser may take the participle of "is married to" for one
        obliques = graph.arguments(head, ("obl",))
        yield Frame(
            "copula", tree.lemma(head), head, subjects, [], obliques, clause=head, by_name_only=True
        )


def _apposition(graph: Graph, word: int) -> Iterator[Frame]:
    """Read "Veltrix, a chipmaker" and "a chipmaker, Veltrix" as (Veltrix, be, chipmaker)."""
    tree = graph.tree
    head = tree.heads[word]
    if head <= ROOT or tree.upos[head] not in NOMINAL:
        return
    if tree.relations[word] != "appos" and word > head:  # the "Inc." of "Veltrix Inc."
        return
    predicate = graph.lists.implied_predicates["apposition"]
    if tree.upos[word] == "PROPN" and tree.upos[head] == "NOUN":
        yield Frame("apposition", predicate, NONE, graph.with_conjuncts(word), [head])
    else:
        yield Frame("apposition", predicate, NONE, [head], graph.with_conjuncts(word))


def _possessive(graph: Graph, owner: int) -> Iterator[Frame]:
    """Read "Veltrix's factory" as (Veltrix, have, factory)."""
    thing = graph.tree.heads[owner]
    if thing > ROOT and not graph.lists.is_nominalisation(graph.tree.lemma(thing)):
        predicate = graph.lists.implied_predicates["possessive"]
        yield Frame("possessive", predicate, NONE, graph.with_conjuncts(owner), [thing])


def _event_noun(graph: Graph, noun: int, predicate: str) -> Iterator[Frame]:
    """Read a noun that names an event as its verb.

    The buyer is Veltrix in each of "Veltrix's purchase of Quorna", "Quorna's purchase by Veltrix"
    and "Veltrix completed its purchase of Quorna".
    """
    tree = graph.tree
    owners, objects, others = _noun_arguments(graph, noun)
    agents = _by_phrases(graph, others)
    if not agents:
        # A parser often hangs "by Veltrix" from the nearest noun instead.
        for thing in objects:
            agents += _by_phrases(graph, graph.arguments(thing, ("nmod",)))
    first = graph.first_conjunct(noun)
    verb = tree.heads[first]
    names_no_agent = not agents and all(tree.upos[word] == "PRON" for word in owners)
    is_object = tree.relations[first] == "obj"
    if names_no_agent and is_object and tree.lemma(verb) in graph.lists.light_verbs:
        agents = graph.arguments(verb, SUBJECTS)
        owners = []
    if agents and not objects:
        objects = owners
    subjects = agents or owners
    if subjects and objects:
        obliques = _without(others, agents)
        yield Frame("event-noun", predicate, noun, subjects, objects, obliques, clause=noun)


def _agent_noun(graph: Graph, noun: int, predicate: str) -> Iterator[Frame]:
    """Read a noun that names a doer as its verb.

    (Kraft, own, Milka) comes from "Kraft, owner of Milka", "Kraft is the owner of Milka", "Milka
    owner Kraft" and "Milka's owner is Kraft".
    """
    tree = graph.tree
    owners, objects, _ = _noun_arguments(graph, noun)
    first = graph.first_conjunct(noun)
    head, relation = tree.heads[first], tree.relations[first]
    clause = noun
    subjects = [
        word for word in graph.arguments(noun, ("appos", "flat")) if tree.upos[word] == "PROPN"
    ]
    if tree.dependents(noun, ("cop",)) or tree.dependents(first, ("cop",)) or relation == "xcomp":
        subjects = graph.arguments(noun, SUBJECTS) or graph.arguments(first, SUBJECTS)
    elif head > ROOT and not subjects:
        head_is_name = tree.upos[head] == "PROPN"
        is_title = relation == "compound" or tree.labels[first] == "nmod:desc"
        if relation == "appos" or (is_title and head_is_name):
            subjects = [head]
        elif relation == "nsubj" and head_is_name and tree.dependents(head, ("cop",)):
            subjects = graph.with_conjuncts(head)
            clause = head
    if subjects and (objects or owners):
        yield Frame("agent-noun", predicate, noun, subjects, objects or owners, clause=clause)


class _NounArguments(NamedTuple):
    owners: list[int]  # its possessors, or the name before it
    objects: list[int]  # its "of" phrases and genitives
    others: list[int]


@once_a_word
def _noun_arguments(graph: Graph, noun: int) -> _NounArguments:
    """Sort a noun's phrases. "Veltrix's sale of Quorna in March" has one of each kind."""
    tree = graph.tree
    found = _NounArguments(owners=[], objects=[], others=[])
    # "The Milka owner" owns Milka, but "a Texas maker" does not make Texas.
    takes_name = tree.upos[noun] == "NOUN" and not any(
        tree.has(word, "Definite", "Ind") for word in tree.dependents(noun, ("det",))
    )
    for word, label in graph.arcs(noun):
        is_name = takes_name and label == "compound" and tree.upos[word] == "PROPN"
        if is_name or label in ("nmod:poss", "det:poss"):
            if tree.lemma(word) not in graph.lists.adverbial_nouns:  # "last year's purchase"
                found.owners.append(word)
        elif without_subtype(label) == "nmod":
            is_genitive = not graph.markers(word) and tree.has(word, "Case", "Gen")
            if is_genitive or _is_marked(graph, word, graph.lists.of_prepositions):
                found.objects.append(word)
            else:
                found.others.append(word)
    return found


@once_a_word
def _implied_subjects(graph: Graph, clause: int) -> list[int]:
    """Find the subjects of a clause that enhanced UD leaves without any.

    The buyer is Veltrix in "After buying it, Veltrix grew", in "They accused Veltrix of buying it"
    and in "Veltrix's plan to buy it".
    """
    tree, lists = graph.tree, graph.lists
    if clause in graph.controlling:  # "hoping to buy"
        return _implied_subjects(graph, graph.controlling[clause])
    head = tree.heads[clause]
    if head <= ROOT or tree.relations[clause] not in ("acl", "advcl"):
        return []
    markers = graph.marker_lemmas(clause)
    if tree.relations[clause] == "advcl":
        if markers & lists.prevention_markers or tree.lemma(head) in lists.blaming_verbs:
            return graph.arguments(head, ("obj", "iobj")) or graph.arguments(head, SUBJECTS)
        return graph.arguments(head, SUBJECTS)
    if not markers:  # "a firm owned by Dravik", "a firm selling toys"
        return [head]
    if owners := _named_owners(graph, head):  # "Veltrix's plan to buy"
        return owners
    verb = tree.heads[head]
    if verb > ROOT and tree.relations[head] in ("obj", "obl"):  # "Veltrix has a plan to buy"
        return graph.arguments(verb, SUBJECTS)
    return graph.arguments(head, SUBJECTS)


@once_a_word
def _named_owners(graph: Graph, noun: int) -> list[int]:
    return [word for word in _noun_arguments(graph, noun).owners if graph.tree.upos[word] != "PRON"]


def _shared_from_the_right(graph: Graph, verb: int, wanted: str) -> list[int]:
    """In "bought and sold shares", a parser may give the object to the second verb alone."""
    tree = graph.tree
    for other in tree.dependents(verb, ("conj",)):
        if found := [word for word, label in graph.arcs(other) if label == wanted]:
            between = tree.relations[verb + 1 : other]
            return found if _BETWEEN_CONJUNCTS.issuperset(between) else []
    return []


def _without(words: list[int], unwanted: list[int]) -> list[int]:
    excluded = set(unwanted)
    return [word for word in words if word not in excluded]


def _is_bare_participle(graph: Graph, verb: int, objects: Sequence[int]) -> bool:
    """Recognise "a firm bought in March", which is passive though nothing may mark it so."""
    tree = graph.tree
    return (
        tree.labels[verb] in ("acl", "advcl")
        and not objects
        and tree.has(verb, "VerbForm", "Part")
        and tree.has(verb, "Tense", "Past")
        and not tree.dependents(verb, ("aux",))
    )


def _is_marked(graph: Graph, word: int, prepositions: frozenset[str]) -> bool:
    markers = graph.markers(word)
    return bool(markers) and graph.tree.lemma(markers[0]) in prepositions


def _by_phrases(graph: Graph, words: list[int]) -> list[int]:
    """Return those of the words that have the preposition of an agent."""
    return [word for word in words if _is_marked(graph, word, graph.lists.agent_prepositions)]
