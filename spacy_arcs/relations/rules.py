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
    """A predicate with its arguments, each by the index of its head word."""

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
    tree, words = graph.tree, graph.words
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
            if lemma in words.event_nouns:
                yield from _event_noun(graph, word, words.event_nouns[lemma])
            elif lemma in words.agent_nouns:
                yield from _agent_noun(graph, word, words.agent_nouns[lemma])
            if relation == "appos" or tree.labels[word] == "nmod:desc":
                yield from _apposition(graph, word)
            elif tree.labels[word] == "nmod:poss" and upos != "PRON":
                yield from _possessive(graph, word)


def _verb(graph: Graph, verb: int) -> Iterator[Frame]:
    tree = graph.tree
    subjects, objects, agents, obliques, clauses = [], [], [], [], []
    for word, label in graph.arcs(verb):
        relation = without_subtype(label)
        if relation in SUBJECTS:
            # "Veltrix is to buy" has an actor, and "the plan is to buy" has none.
            subjects += [word] * (label != "nsubj:outer" or tree.upos[word] == "PROPN")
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
        agents = agents or [
            word
            for word in obliques
            if _is_marked(graph, word, graph.words.agent_prepositions) and tree.upos[word] != "NUM"
        ]
        agents = agents or _shared_from_the_right(graph, verb, "obl:agent")
        if agents:
            obliques = _without(obliques, agents) + objects
            subjects, objects = agents, subjects
        else:  # "was sold to Veltrix" has no agent, but does have obliques
            obliques, objects, rule = obliques + objects, [], "agentless-passive"
    elif not objects and not obliques:
        objects = _shared_from_the_right(graph, verb, "obj")
    if subjects:
        yield Frame(rule, tree.lemma(verb), verb, subjects, objects, obliques, clauses, verb)


def _participle(graph: Graph, verb: int) -> Iterator[Frame]:
    """As in "Veltrix-owned Quorna"."""
    tree = graph.tree
    agents = [
        w
        for w in tree.dependents(verb, ("compound", "obl"))
        if tree.upos[w] == "PROPN" and w < verb
    ]
    if (
        agents
        and tree.has(verb, "Tense", "Past")
        and tree.lemma(verb) in graph.words.agent_nouns.values()
    ):
        yield Frame("reduced-clause", tree.lemma(verb), verb, agents, [tree.heads[verb]])


def _copula(graph: Graph, copula: int) -> Iterator[Frame]:
    tree, head = graph.tree, graph.tree.heads[copula]
    if head <= ROOT or tree.upos[head] == "VERB":
        return
    subjects = graph.arguments(head, SUBJECTS)
    obliques = graph.arguments(head, ("obl",)) if tree.upos[head] in NOMINAL else []
    others = [
        word
        for word in tree.dependents(head, ("conj",))
        if tree.upos[word] != "VERB" and not tree.dependents(word, ("cop", *SUBJECTS))
    ]
    graph.allowance.spend(head, (1 + len(others)) * (1 + len(obliques)) + len(tree.children[head]))
    for word in head, *others:
        objects, placed = ([], [word]) if graph.markers(word) else ([word], [])
        yield Frame(
            "copula", tree.lemma(copula), head, subjects, objects, placed + obliques, (), word
        )
    if tree.upos[head] == "ADJ":  # a parser may take the participle of "is married to" for one
        obliques = graph.arguments(head, ("obl",))
        frame = Frame("copula", tree.lemma(head), head, subjects, (), obliques, clause=head)
        yield frame._replace(by_name_only=True)


def _apposition(graph: Graph, word: int) -> Iterator[Frame]:
    tree, other = graph.tree, graph.tree.heads[word]
    if (
        other > ROOT
        and tree.upos[other] in NOMINAL
        and (tree.relations[word] == "appos" or word < other)
    ):
        # The name is the subject, whichever comes first.
        swap = tree.upos[word] == "PROPN" and tree.upos[other] == "NOUN"
        predicate = graph.words.implied_predicates["apposition"]
        subjects = graph.with_conjuncts(word) if swap else [other]
        yield Frame(
            "apposition", predicate, NONE, subjects, [other] if swap else graph.with_conjuncts(word)
        )


def _possessive(graph: Graph, owner: int) -> Iterator[Frame]:
    thing = graph.tree.heads[owner]
    if thing > ROOT and not graph.words.is_nominalisation(graph.tree.lemma(thing)):
        predicate = graph.words.implied_predicates["possessive"]
        yield Frame("possessive", predicate, NONE, graph.with_conjuncts(owner), [thing])


def _event_noun(graph: Graph, noun: int, predicate: str) -> Iterator[Frame]:
    """As in "Veltrix's purchase of Quorna", or "Quorna's purchase by Veltrix"."""
    tree, words = graph.tree, graph.words
    owners, objects, others = _noun_arguments(graph, noun)
    agents = [word for word in others if _is_marked(graph, word, words.agent_prepositions)]
    # A parser often hangs "by Veltrix" from the nearest noun instead.
    for thing in objects if not agents else ():
        agents += [
            word
            for word in graph.arguments(thing, ("nmod",))
            if _is_marked(graph, word, words.agent_prepositions)
        ]
    first = graph.first_conjunct(noun)
    is_open = not agents and all(tree.upos[word] == "PRON" for word in owners)
    if (
        is_open
        and tree.relations[first] == "obj"
        and tree.lemma(tree.heads[first]) in words.light_verbs
    ):
        # "completed its purchase of"
        agents, owners = graph.arguments(tree.heads[first], SUBJECTS), []
    if agents and not objects:
        objects = owners
    obliques = _without(others, agents)
    if objects and (subjects := agents or owners):
        yield Frame("event-noun", predicate, noun, subjects, objects, obliques, (), noun)


def _agent_noun(graph: Graph, noun: int, predicate: str) -> Iterator[Frame]:
    """As in "Kraft, owner of Milka", "Milka's owner is Kraft", or "Milka owner Kraft"."""
    tree = graph.tree
    owners, objects, _ = _noun_arguments(graph, noun)
    first = graph.first_conjunct(noun)
    head, relation, clause = tree.heads[first], tree.relations[first], noun
    subjects = [
        word for word in graph.arguments(noun, ("appos", "flat")) if tree.upos[word] == "PROPN"
    ]
    if tree.dependents(noun, ("cop",)) or tree.dependents(first, ("cop",)) or relation == "xcomp":
        subjects = graph.arguments(noun, SUBJECTS) or graph.arguments(first, SUBJECTS)
    elif head > ROOT and not subjects:
        if relation in ("appos", "compound") or tree.labels[first] == "nmod:desc":
            subjects = [head] * (relation == "appos" or tree.upos[head] == "PROPN")
        elif relation == "nsubj" and tree.dependents(head, ("cop",)) and tree.upos[head] == "PROPN":
            subjects, clause = graph.with_conjuncts(head), head
    if subjects and (objects or owners):
        yield Frame("agent-noun", predicate, noun, subjects, objects or owners, (), (), clause)


@once_a_word
def _noun_arguments(graph: Graph, noun: int) -> tuple[list[int], list[int], list[int]]:
    """A noun's possessors (or the name before it), its "of" phrases, and its other phrases."""
    tree = graph.tree
    owners: list[int] = []
    objects: list[int] = []
    others: list[int] = []
    # "The Milka owner" owns Milka, but "a Texas maker" does not make Texas.
    takes_name = tree.upos[noun] == "NOUN" and not any(
        tree.has(word, "Definite", "Ind") for word in tree.dependents(noun, ("det",))
    )
    for word, label in graph.arcs(noun):
        is_name = takes_name and label == "compound" and tree.upos[word] == "PROPN"
        if is_name or label in ("nmod:poss", "det:poss"):
            owners += [word] * (tree.lemma(word) not in graph.words.adverbial_nouns)
        elif without_subtype(label) == "nmod":
            is_object = _is_marked(graph, word, graph.words.of_prepositions) or (
                not graph.markers(word) and tree.has(word, "Case", "Gen")
            )
            (objects if is_object else others).append(word)
    return owners, objects, others


@once_a_word
def _implied_subjects(graph: Graph, clause: int) -> list[int]:
    """For a clause that enhanced UD leaves without one."""
    tree = graph.tree
    if clause in graph.controlling:  # "hoping to buy"
        return _implied_subjects(graph, graph.controlling[clause])
    head = tree.heads[clause]
    if head <= ROOT or tree.relations[clause] not in ("acl", "advcl"):
        return []
    markers = graph.marker_lemmas(clause)
    if tree.relations[clause] == "advcl":
        if (
            markers & graph.words.prevention_markers
            or tree.lemma(head) in graph.words.blaming_verbs
        ):
            return graph.arguments(head, ("obj", "iobj")) or graph.arguments(head, SUBJECTS)
        return graph.arguments(head, SUBJECTS)
    if not markers:  # "a firm owned by Dravik", "a firm selling toys"
        return [head]
    # "Veltrix's plan to buy", "Veltrix has a plan to buy"
    verb = tree.heads[head]
    return _named_owners(graph, head) or (
        graph.arguments(verb, SUBJECTS)
        if verb > ROOT and tree.relations[head] in ("obj", "obl")
        else graph.arguments(head, SUBJECTS)
    )


@once_a_word
def _named_owners(graph: Graph, noun: int) -> list[int]:
    return [word for word in _noun_arguments(graph, noun)[0] if graph.tree.upos[word] != "PRON"]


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
    """As in "a firm bought in March": passive, though nothing may mark it so."""
    tree = graph.tree
    return (
        tree.labels[verb] in ("acl", "advcl")
        and not objects
        and tree.has(verb, "VerbForm", "Part")
        and tree.has(verb, "Tense", "Past")
        and not tree.dependents(verb, ("aux",))
    )


def _is_marked(graph: Graph, word: int, prepositions: frozenset[str]) -> bool:
    return any(graph.tree.lemma(marker) in prepositions for marker in graph.markers(word)[:1])
