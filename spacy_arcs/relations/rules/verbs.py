"""The rules for verbs, participles and the copula."""

from collections.abc import Iterator, Sequence

from ...syntax.enhanced import SUBJECTS, Graph
from ...syntax.kinds import (
    is_measure,
    is_money,
    is_name,
    is_organisation,
    is_person,
    is_place,
    is_time,
    proper_nouns,
)
from ...syntax.tree import NOMINAL, without_subtype
from ...trees import ROOT
from .arguments import by_phrases, converse_frames, without
from .controllers import implied_subjects, open_clause_subjects
from .frame import Frame
from .paraphrases import paraphrases

_HAS_DEPENDENT_CLAUSE = frozenset({"ccomp", "xcomp"})
_BETWEEN_CONJUNCTS = frozenset({"cc", "punct", "advmod", "conj"})
_CLAUSE_RULES = {"acl": "reduced-clause", "advcl": "adverbial-clause", "xcomp": "control"}


def verb_frames(graph: Graph, verb: int) -> Iterator[Frame]:
    """Yield a verb's own frame, and those that say the same with another verb."""
    frame = _own_frame(graph, verb)
    if not frame.subjects:
        return
    yield frame
    if frame.rule == "agentless-passive" or _is_headline_passive(graph, frame):
        yield from converse_frames(graph, frame.predicate, verb, frame.subjects, frame.obliques)
    elif frame.objects:
        yield from paraphrases(graph, frame)


def _own_frame(graph: Graph, verb: int) -> Frame:
    """Read a verb's frame off its arcs. A passive is turned round: its agent is the subject."""
    tree, lists = graph.tree, graph.lists
    subjects, objects, agents, obliques, clauses = [], [], [], [], []
    for word, label in graph.arcs(verb):
        relation = without_subtype(label)
        if relation in SUBJECTS:
            # "Veltrix is to buy" has an actor, and "the plan is to buy" has none.
            if label != "nsubj:outer" or proper_nouns(tree, word):
                subjects.append(word)
        elif relation == "obj" and not _measures(graph, verb, word):
            objects.append(word)
        elif label == "obl:agent" and not is_time(tree, word, lists):
            agents.append(word)
        elif relation in ("obj", "obl", "iobj", "nmod"):  # UD 1 has nmod for obliques
            obliques.append(word)
        elif relation in _HAS_DEPENDENT_CLAUSE:
            clauses.append(word)
    first = graph.first_conjunct(verb)
    if tree.labels[first] == "acl:relcl" and tree.dependents(verb, ("ccomp",)):
        # No one says a firm in "the firm, which he says is growing".
        objects = [word for word in objects if word > verb]
    is_passive = bool(agents) or _is_passive(graph, verb, objects)
    rule = "passive" if is_passive else "active"
    if not tree.dependents(verb, SUBJECTS):
        rule = _CLAUSE_RULES.get(tree.relations[first], rule)
        if tree.relations[first] == "xcomp":
            subjects = open_clause_subjects(graph, first, subjects)
        subjects = subjects or implied_subjects(graph, first)
    if tree.labels[first] == "acl:relcl":
        rule = "relative-clause"
        subjects = _with_joint_antecedents(graph, first, subjects)
    if is_passive:
        agents = agents or _unlabelled_agents(graph, verb, obliques)
        obliques = without(obliques, agents) + objects
        if agents:
            graph.allowance.spend(verb, len(subjects))
            objects = [word for word in subjects if not _measures(graph, verb, word)]
            subjects = agents
        else:  # "was sold to Veltrix" has no agent, but does have obliques
            objects = []
            rule = "agentless-passive"
    elif _counts_sales(graph, verb, subjects, objects):
        objects, obliques = [], obliques + objects
    elif not objects and not obliques:
        objects = _shared_from_the_right(graph, verb, "obj")
    return Frame(rule, tree.lemma(verb), verb, subjects, objects, obliques, clauses, clause=verb)


def _measures(graph: Graph, verb: int, word: int) -> bool:
    """Recognise the false objects of "rose 8%", "sold $5" and "bought last year".

    "Sold $5m of shares" and "bought 8%" have true ones.
    """
    tree, lists = graph.tree, graph.lists
    lemma = tree.lemma(verb)
    if lemma in lists.measure_verbs and word > verb:
        return is_measure(tree, word, lists)
    if lemma not in lists.trade_verbs or tree.dependents(word, ("nmod",)):
        return False
    return is_money(tree, word, lists) or (word in tree.entity_of and is_time(tree, word, lists))


def _counts_sales(graph: Graph, verb: int, subjects: list[int], objects: list[int]) -> bool:
    """Recognise "The album sold a million copies", whose subject is what was sold."""
    tree, lists = graph.tree, graph.lists
    if not objects or f"{tree.lemma(verb)} {tree.lemma(objects[0])}" not in lists.sales_counts:
        return False
    has_seller = any(
        tree.upos[word] == "PRON" or is_organisation(tree, word) or is_person(tree, word)
        for word in subjects
    )
    return bool(tree.dependents(objects[0], ("nummod",))) and not has_seller


def _with_joint_antecedents(graph: Graph, clause: int, subjects: list[int]) -> list[int]:
    """In "Lund and Berg, who own Quorna", both are subjects. With "who owns", Berg alone is."""
    tree = graph.tree
    noun = tree.heads[clause]
    conjuncts = tree.dependents(noun, ("conj",)) if subjects == [noun] else []
    if not conjuncts or conjuncts[-1] > clause or tree.upos[conjuncts[-1]] not in NOMINAL:
        return subjects
    graph.allowance.spend(clause, len(conjuncts))
    return conjuncts[-1:] if tree.is_singular_clause(clause) else [noun, *conjuncts]


def _is_headline_passive(graph: Graph, frame: Frame) -> bool:
    """Recognise "Quorna sold to Veltrix", where a headline has left out "is" and the full stop."""
    tree, verb = graph.tree, frame.word
    if frame.objects or tree.heads[verb] > ROOT or not tree.has(verb, "Tense", "Past"):
        return False
    return not tree.dependents(verb, ("aux", "punct"))


def _unlabelled_agents(graph: Graph, verb: int, obliques: list[int]) -> list[int]:
    """Find the agents of a passive that has no obl:agent."""
    agents = by_phrases(graph, obliques) or _agents_before(graph, verb)
    return agents or _shared_from_the_right(graph, verb, "obl:agent")


def is_hyphenated_participle(graph: Graph, verb: int) -> bool:
    """Recognise the "owned" of "state-owned Quorna", even if it was parsed as a clause's verb."""
    tree = graph.tree
    if not (tree.follows_hyphen(verb) and tree.has(verb, "Tense", "Past")):
        return False
    has_noun_before = tree.upos[verb - 2] in ("NOUN", "PROPN") and tree.heads[verb - 2] == verb
    has_own_subject = any(word < verb - 2 for word in tree.dependents(verb, SUBJECTS))
    precedes_noun = any(word > verb for word in tree.dependents(verb, ("nsubj", "obj")))
    return has_noun_before and precedes_noun and not has_own_subject


def participle(graph: Graph, verb: int) -> Iterator[Frame]:
    """Read "Veltrix-owned Quorna" as (Veltrix, own, Quorna)."""
    tree = graph.tree
    things = [tree.heads[verb]]
    if tree.relations[verb] != "amod":
        things = tree.dependents(verb, ("nsubj", "obj"))[-1:]
    if agents := _agents_before(graph, verb):
        yield Frame("reduced-clause", tree.lemma(verb), verb, agents, things)


def _agents_before(graph: Graph, verb: int) -> list[int]:
    """Find the agent of "Veltrix-owned". "Oslo-based" and "US-made" have none."""
    tree, lists = graph.tree, graph.lists
    if not tree.has(verb, "Tense", "Past") or tree.lemma(verb) not in lists.agent_nouns.values():
        return []
    return [
        word
        for word in tree.dependents(verb, ("compound", "obl"))
        if word < verb
        and is_name(tree, word, lists)
        and not (is_place(tree, word) or graph.markers(word))
    ]


def copula(graph: Graph, verb: int) -> Iterator[Frame]:
    """Yield a frame for the word that a copula hangs from, and one for each of its conjuncts.

    In "Veltrix is a chipmaker and in debt", "chipmaker" is the object of one frame for "be". "Debt"
    has a preposition, so it is an oblique of the other.
    """
    tree = graph.tree
    head = tree.heads[verb]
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
    predicate = tree.lemma(verb)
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


def _shared_from_the_right(graph: Graph, verb: int, wanted: str) -> list[int]:
    """In "bought and sold shares", a parser may give the object to the second verb alone."""
    tree = graph.tree
    for other in tree.dependents(verb, ("conj",)):
        if found := [word for word, label in graph.arcs(other) if label == wanted]:
            between = tree.relations[verb + 1 : other]
            return found if _BETWEEN_CONJUNCTS.issuperset(between) else []
    return []


def _is_passive(graph: Graph, verb: int, objects: Sequence[int]) -> bool:
    """Trust the arcs over the tags, which may make a participle of "Veltrix purchased Quorna"."""
    tree = graph.tree
    if not graph.is_passive(verb):
        return _is_bare_participle(graph, verb, objects)
    first = graph.first_conjunct(verb)
    host = first if not (tree.dependents(verb, SUBJECTS) or graph.is_passive(first)) else verb
    has_plain_subject = any(tree.labels[word] == "nsubj" for word in tree.children[host])
    is_bare = tree.has(verb, "VerbForm", "Part") and not tree.dependents(verb, ("aux", "cop"))
    return not (objects and has_plain_subject and is_bare)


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
