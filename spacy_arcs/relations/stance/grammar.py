"""The form of a clause: its tense, its mood and its markers.

A parser often gets one of the signs of a form wrong, so most of these accept any of several.
"""

from ...syntax.enhanced import SUBJECTS, Graph, once_a_word
from ...syntax.tree import Tree
from ...trees import ROOT

_CLAUSE_RELATIONS = frozenset({"acl", "advcl", "ccomp", "csubj", "parataxis", "xcomp"})
_UNREAL_MOODS = ("Cnd", "Des", "Imp", "Irr", "Jus", "Nec", "Opt", "Pot")
_JOINING = frozenset("-\"'‘’“”")  # punctuation that ends no phrase
_QUANTIFIERS = ("det", "nummod", "nmod")


def is_clause(tree: Tree, word: int) -> bool:
    return (
        tree.upos[word] in ("VERB", "AUX")
        or tree.heads[word] <= ROOT
        or tree.relations[word] in _CLAUSE_RELATIONS
        or bool(tree.dependents(word, ("cop",)))
    )


def verbs_of(tree: Tree, clause: int) -> list[int]:
    """Return a clause's auxiliaries and then its head. The first of them carries the tense."""
    return [*tree.dependents(clause, ("aux", "cop")), clause]


@once_a_word
def is_infinitive(graph: Graph, clause: int) -> bool:
    tree, to = graph.tree, graph.lists.infinitive_markers
    if is_gerund(tree, clause):  # "close to buying"
        return False
    if any(tree.lemma(word) in to for word in tree.dependents(clause, ("mark",))):
        return True
    # In a headline, "to" may be taken for a preposition, and the verb for a finite one.
    is_bare = tree.upos[clause] == "VERB" and tree.forms[clause].lower() == tree.lemma(clause)
    if is_bare and clause > 0 and tree.lemma(clause - 1) in to:
        return True
    return tree.has(clause, "VerbForm", "Inf") and not tree.dependents(clause, ("aux", *SUBJECTS))


def is_gerund(tree: Tree, clause: int) -> bool:
    """Recognise "buying", "being bought" and "having bought"."""
    return _is_ing_form(tree, verbs_of(tree, clause)[0])


def is_finite(graph: Graph, clause: int) -> bool:
    tree = graph.tree
    if is_infinitive(graph, clause) or is_gerund(tree, clause):
        return False
    first = verbs_of(tree, clause)[0]
    return tree.has(first, "VerbForm", "Fin") or bool(tree.dependents(clause, SUBJECTS))


def is_simple_past(tree: Tree, clause: int) -> bool:
    """Recognise "bought" and "was bought", but not "has bought" or "had bought"."""
    return tree.has(verbs_of(tree, clause)[0], "Tense", "Past") and not is_perfect(tree, clause)


def is_perfect(tree: Tree, clause: int) -> bool:
    first, *others = verbs_of(tree, clause)
    return (
        bool(others)
        and tree.relations[first] == "aux"
        and tree.labels[first] != "aux:pass"
        and tree.has(others[0], "Tense", "Past")
    )


@once_a_word
def is_past(graph: Graph, clause: int) -> bool:
    return is_simple_past(graph.tree, clause) or is_perfect(graph.tree, clause)


@once_a_word
def is_progressive(graph: Graph, clause: int) -> bool:
    """Recognise "is buying" and "is being bought", but not "has been buying"."""
    tree = graph.tree
    _, *others = verbs_of(tree, clause)
    return any(_is_ing_form(tree, verb) for verb in others) and not is_perfect(tree, clause)


def is_unreal(tree: Tree, word: int) -> bool:
    """Say whether a word is in the future, or in a mood such as the conditional."""
    feats = tree.feats[word]
    # Looking at the string settles it for nearly every word.
    if "Fut" not in feats and ("Mood" not in feats or "Mood=Ind" in feats):
        return False
    return tree.has(word, "Tense", "Fut") or any(
        tree.has(word, "Mood", mood) for mood in _UNREAL_MOODS
    )


def is_inverted(tree: Tree, clause: int) -> bool:
    """Recognise "had it bought the firm", which is a condition or a question."""
    parts = [word for word in tree.children[clause][:4] if tree.relations[word] != "punct"]
    return [tree.relations[word] for word in parts[:2]] == ["aux", "nsubj"] and parts[1] < clause


def is_alternative(graph: Graph, clause: int) -> bool:
    """Recognise the first clause of "either it buys Quorna or it fails"."""
    tree = graph.tree
    return any(
        tree.labels[word] == "cc:preconj" and tree.lemma(word) in graph.lists.disjunctions
        for word in tree.dependents(clause, ("cc",))
    )


def is_set_off(tree: Tree, clause: int) -> bool:
    """Say whether a clause comes before its head, or has punctuation between that and itself."""
    head = tree.heads[clause]
    between = zip(tree.forms[head:clause], tree.upos[head:clause], strict=True)
    return clause < head or any(upos == "PUNCT" and form not in _JOINING for form, upos in between)


def is_bare_plural(tree: Tree, noun: int) -> bool:
    """Recognise "toys", as against "the toys", "its toys" and "three toys"."""
    return (
        tree.upos[noun] == "NOUN"
        and tree.has(noun, "Number", "Plur")
        and not any(word < noun for word in tree.dependents(noun, _QUANTIFIERS))
    )


@once_a_word
def is_one_deal(graph: Graph, verb: int) -> bool:
    """Tell "selling Quorna", which is done at one moment, from "selling toys", which goes on."""
    tree = graph.tree
    lemma = tree.lemma(verb)
    parts = [*tree.dependents(verb, ("compound", "obj"))]  # "take over", "take a stake"
    objects = tree.dependents(verb, ("obj",))
    phrases = [phrase for noun in objects for phrase in tree.dependents(noun, ("nmod",))]
    for phrase in *tree.dependents(verb, ("obl",)), *phrases:
        parts += tree.dependents(phrase, ("case",))  # "pay for"
    entries = {lemma, *(f"{lemma} {tree.lemma(part)}" for part in parts)}
    if entries.isdisjoint(graph.lists.deal_verbs):
        return False
    return not any(is_bare_plural(tree, word) for word in objects)


def entries_for(graph: Graph, word: int) -> set[str]:
    """Return the entries by which a list may hold a word: "go", and with the next word "go on"."""
    tree = graph.tree
    lemma = tree.lemma(word)
    if word + 1 == len(tree.heads):
        return {lemma}
    return {lemma, f"{lemma} {tree.lemma(word + 1)}"}


def markers_of(graph: Graph, word: int) -> set[str]:
    """Return the lemmas of the words that introduce a clause or a phrase.

    Each is also paired with the word before it, since "thanks to" is parsed in many ways.
    """
    tree = graph.tree
    words = tree.dependents(word, ("mark", "case"))
    parts = [part for marker in words for part in tree.dependents(marker, ("fixed",))]
    found = set()
    for marker in *words, *parts:
        found.add(graph.marker_name(marker))
        if marker > 0 and not tree.dependents(marker - 1, ("cop",)):  # "is subject to a tax"
            found.add(f"{tree.forms[marker - 1].lower()} {tree.lemma(marker)}")
    for adverb in tree.dependents(word, ("advmod",))[:1]:  # "when" is an adverb in UD
        if adverb < word and tree.lemma(adverb) in graph.lists.time_markers:
            found.add(tree.lemma(adverb))
    return found


def _is_ing_form(tree: Tree, word: int) -> bool:
    return (
        tree.has(word, "VerbForm", "Ger")
        or tree.has(word, "VerbForm", "Conv")
        or (tree.has(word, "VerbForm", "Part") and tree.has(word, "Tense", "Pres"))
    )
