"""Objects that are only a part of something, as "a 33% stake in Zenith" is."""

from typing import NamedTuple

from ...syntax.brackets import Stretch
from ...syntax.enhanced import Graph
from ...syntax.kinds import PEOPLE, VALUES, entity_type, is_percentage, is_time
from ...syntax.tree import Tree
from ...syntax.word_lists import WordLists
from ...trees import NONE
from .names import SITES, has_marker, is_name_word, naming_word, possessors

_MODIFIERS = ("advmod", "amod", "compound", "det", "flat", "nmod", "nummod")
_DEEPEST = 3  # "half of the rest of its shares"


class Share(NamedTuple):
    words: Stretch | None  # None if the share is all of it
    whole: int  # the word for what it is a share of, or NONE if the sentence does not say


def find_share(graph: Graph, lemma: str, verb: int, object_: int) -> Share | None:
    """Return the share that is meant, given a predicate's lemma and word, and its object."""
    tree, lists = graph.tree, graph.lists
    is_holding = lemma in lists.holding_verbs
    if not is_part(tree, lists, object_):
        if not is_holding:
            return None
        return _share_before_noun(graph, object_) or _share_before_verb(graph, verb, object_)
    last, whole = object_, whole_of(tree, lists, object_)
    for _ in range(_DEEPEST):
        if whole == NONE or not is_part(tree, lists, whole):
            break
        last, whole = whole, whole_of(tree, lists, whole)
    if whole != NONE and tree.lemma(whole) in lists.capital_nouns and is_percentage(tree, last):
        last, whole = whole, next(iter(tree.dependents(whole, ("nmod",))), NONE)
        return Share((_opening(tree, object_), _end(tree, last)), whole)
    if whole == NONE and last != object_ and tree.lemma(last) in lists.stock_nouns:
        whole = _its(tree, lists, last)  # "5% of its equity"
    if whole == NONE and verb != NONE:
        whole = _whole_beside(graph, verb, last)
    noun = tree.lemma(last)
    if _is_all(graph, last):
        return None if whole == NONE else Share(None, whole)
    if noun in lists.stake_nouns:
        is_share = True
    elif noun in lists.stock_nouns:  # one may also "show interest in" a firm
        is_share = is_holding or any(is_percentage(tree, x) for x in tree.children[last])
    elif is_percentage(tree, last):  # sales may also "rise 5%"
        is_share = is_holding or whole != NONE
    else:
        is_share = whole != NONE and (is_holding or is_name_word(tree, whole))
    if not is_share:
        return None
    first = _opening(tree, object_)
    return Share((first, max(_end(tree, object_), _end(tree, last))), whole)


def _its(tree: Tree, lists: WordLists, noun: int) -> int:
    owners = possessors(tree, noun)
    return next((x for x in owners if tree.forms[x].lower() in lists.neuter_pronouns), NONE)


def is_part(tree: Tree, lists: WordLists, word: int) -> bool:
    lemma = tree.lemma(word)
    is_listed = lemma in lists.stake_nouns or lemma in lists.stock_nouns or lemma in lists.fractions
    if is_listed:
        # "Acme Holdings" is a name.
        return entity_type(tree, word) in VALUES or word not in tree.entity_of
    return is_percentage(tree, word) or lemma in lists.whole_nouns


def _is_all(graph: Graph, part: int) -> bool:
    tree = graph.tree
    figure = "".join(tree.forms[_opening(tree, part) : part + 1])
    return figure == "100%" or tree.lemma(part) in graph.lists.whole_nouns


def whole_of(tree: Tree, lists: WordLists, part: int) -> int:
    """Find Zenith in "33% of Zenith", "a stake in Zenith" and "Zenith shares"."""
    lemma = tree.lemma(part)
    is_equity = lemma in lists.stake_nouns or lemma in lists.stock_nouns
    phrases = [word for word in tree.dependents(part, ("nmod", "obl")) if word > part]
    for word in phrases:
        if _is_whole(tree, lists, part, word):
            return word
    for word in phrases:
        is_of = has_marker(tree, word, lists.of_prepositions) or not lists.of_prepositions
        if is_of and entity_type(tree, word) not in ("DATE", "MONEY"):
            return word
    if is_equity:
        for word in tree.dependents(part, ("compound",)):
            if is_name_word(tree, word) and entity_type(tree, word) not in ("NORP", *SITES):
                return word
    if lemma in lists.stock_nouns:  # but "Acme's stake" is what Acme holds
        for word in possessors(tree, part):
            if tree.upos[word] != "PRON" and entity_type(tree, word) not in PEOPLE:
                return word
    return NONE


def _is_whole(tree: Tree, lists: WordLists, part: int, word: int) -> bool:
    """Tell "a stake in Zenith" from "a stake in May" and from "sold shares in Oslo"."""
    label = entity_type(tree, word)
    if not has_marker(tree, word, lists.stake_prepositions) or tree.lemma(part) in lists.fractions:
        return False
    if label in VALUES or tree.upos[word] == "NUM" or is_time(tree, word, lists):
        return False
    if len(tree.dependents(word, ("case",))) > 1:  # "which it has a stake in through Zenith"
        return False
    # No one has "a controlling interest in" a place, however its name is typed.
    is_holding = tree.has(part, "Number", "Sing") and tree.dependents(part, ("amod", "compound"))
    if tree.lemma(part) in lists.stake_nouns or (is_holding and is_name_word(tree, word)):
        return True
    is_firm = tree.lemma(word) in lists.organisation_nouns or tree.upos[word] == "PRON"
    return is_firm or (is_name_word(tree, naming_word(tree, lists, word)) and label not in SITES)


def _whole_beside(graph: Graph, verb: int, part: int) -> int:
    """Find a whole that hangs from the verb, as in "Zenith, in which Acme has a stake"."""
    tree, lists = graph.tree, graph.lists
    for word in [*tree.dependents(verb, ("obl",)), *tree.dependents(part, ("nmod",))]:
        if word in graph.antecedents:
            if has_marker(tree, word, lists.stake_prepositions | lists.of_prepositions):
                return graph.antecedents[word]
        elif _end(tree, part) in tree.dependents(word, ("case",)):
            is_of = has_marker(tree, word, lists.of_prepositions) and is_name_word(tree, word)
            if is_of or _is_whole(tree, lists, part, word):
                return word
    return NONE


def _share_before_noun(graph: Graph, noun: int) -> Share | None:
    """Read "half the firm"."""
    tree = graph.tree
    for article in tree.dependents(noun, ("det",)):
        word = article - 1
        if word >= 0 and tree.heads[word] == noun and tree.lemma(word) in graph.lists.fractions:
            return Share((word, article), noun)
    return None


def _share_before_verb(graph: Graph, verb: int, object_: int) -> Share | None:
    """Read "80% owned" and "part-owned"."""
    tree, lists = graph.tree, graph.lists
    if verb < 1:
        return None
    word = verb - 2 if verb > 1 and tree.forms[verb - 1] == "-" else verb - 1
    if tree.roots[word] != tree.roots[verb]:
        return None
    is_size = is_percentage(tree, word) or tree.lemma(word) in lists.fractions
    is_subject = tree.relations[word] == "nsubj" and not graph.is_passive(verb)  # "half own cars"
    if tree.lemma(word) in lists.partial_adverbs or (is_size and not is_subject):
        return None if _is_all(graph, word) else Share((_opening(tree, word), word + 1), object_)
    return None


def _opening(tree: Tree, word: int) -> int:
    """Return the first word of the modifiers before a noun, and of their own."""
    first = word
    while before := [other for other in tree.dependents(first, _MODIFIERS) if other < first]:
        first = before[0]
    return tree.entity_of[first].first if first in tree.entity_of else first


def _end(tree: Tree, word: int) -> int:
    return tree.entity_of[word].stop if entity_type(tree, word) == "PERCENT" else word + 1
