"""The words that negate a clause or an argument."""

from ...syntax.enhanced import Graph, once_a_word

_OPERATORS = frozenset({"advmod", "neg", "aux", "mark", "cc", "det", "case"})


def is_negator(graph: Graph, word: int) -> bool:
    tree = graph.tree
    if "Neg" in tree.feats[word]:
        return tree.has(word, "Polarity", "Neg") or tree.has(word, "PronType", "Neg")
    return tree.labels[word].endswith("neg") or tree.lemma(word) in graph.lists.negators


@once_a_word
def has_negator(graph: Graph, word: int) -> bool:
    """Say whether one of a word's own dependents negates it."""
    tree, lists = graph.tree, graph.lists
    for child in tree.children[word]:
        relation = tree.relations[child]
        if relation == "amod" and tree.lemma(word) in lists.event_nouns:  # "a failed purchase"
            if tree.lemma(child) in lists.negating_verbs:
                return True
        elif relation in _OPERATORS and _negates(graph, child):
            following = tree.lemma(child + 1) if child + 1 < len(tree.heads) else ""
            if following not in lists.negator_cancellers:  # "not only"
                return True
    return False


def is_negative(graph: Graph, noun: int) -> bool:
    """Recognise "nobody" and "no firm"."""
    return graph.tree.upos[noun] != "PROPN" and (
        is_negator(graph, noun) or has_negator(graph, noun)
    )


@once_a_word
def has_negative_subject(graph: Graph, clause: int) -> bool:
    return any(is_negative(graph, word) for word in graph.tree.dependents(clause, ("nsubj",)))


def is_joined_by(graph: Graph, word: int, conjunctions: frozenset[str]) -> bool:
    tree = graph.tree
    return any(tree.lemma(cc) in conjunctions for cc in tree.dependents(word, ("cc",)))


def _negates(graph: Graph, operator: int) -> bool:
    tree, lists = graph.tree, graph.lists
    lemma = tree.lemma(operator)
    if lemma in lists.negator_hosts:  # "no longer"
        return any(is_negator(graph, word) for word in tree.children[operator])
    is_marker = tree.relations[operator] in ("case", "cc", "mark")
    return (is_marker and lemma in lists.negating_markers) or is_negator(graph, operator)
