"""The stretch of words that stands for a word: its name, its noun chunk, or its whole phrase.

A stretch is (first word, last word + 1). Where arcs cross, it is the part that adjoins the word.
It holds both of a pair of brackets or quotation marks, or neither.
"""

from bisect import bisect_right
from collections.abc import Callable, Container

from ..trees import NONE
from .brackets import Stretch
from .tree import NOMINAL, Tree
from .word_lists import WordLists

_NAME_PARTS = frozenset({"compound", "flat", "fixed", "goeswith"})
_CHUNK_MODIFIERS = _NAME_PARTS | {"det", "amod", "nummod", "clf"}
_NEVER_IN_CHUNK = frozenset({"case", "cc", "conj", "acl", "cop", "nsubj", "csubj", "aux", "mark"})
# What a nominal has only as the predicate of a clause, or as a member of a larger phrase.
_OUTSIDE_PHRASE = frozenset(
    {"aux", "cc", "cop", "csubj", "discourse", "expl", "mark", "nsubj", "parataxis"}
)
_OUTSIDE_CLAUSE = frozenset({"cc", "mark", "parataxis"})


def find_chunks(tree: Tree) -> list[Stretch]:
    chunks, taken = [], set[int]()
    for word in tree.top_down:
        if tree.upos[word] not in NOMINAL or word in taken:
            continue
        children = tree.children[word]
        modifiers = [child for child in children if _is_chunk_modifier(tree, child)]
        if not modifiers:
            chunks.append((word, word + 1))
            taken.add(word)
            continue
        # Whatever else lies between a noun and its modifiers comes along.
        low, high = min(word, modifiers[0]), max(word, modifiers[-1])
        inner = [
            c for c in children if low <= c <= high and tree.relations[c] not in _NEVER_IN_CHUNK
        ]
        chunks.append(_grow(tree, word, _is_below(tree, inner), taken))
        taken.update(range(*chunks[-1]))
    return sorted(chunks)


def find_name(tree: Tree, word: int, words: WordLists, without: Container[int]) -> Stretch:
    """The name, or the noun with its compounds."""
    members, pending = set[int](), [word]
    for part in pending:
        for child in tree.children[part]:
            if tree.relations[child] == "punct" or (
                part != word and _is_joiner(tree, child, words)
            ):
                members.add(child)
            elif child not in without and is_name_part(tree, child, words):
                pending.append(child)
    if len(pending) == 1:
        return word, word + 1
    first, stop = _grow(tree, word, members.union(pending).__contains__)
    if tree.upos[word] == "PROPN":
        # In "chipmaker Veltrix" the description is no part of the name.
        for other in range(word - 1, first - 1, -1):
            is_common = tree.upos[other] == "NOUN" and tree.forms[other].islower()
            if is_common and tree.forms[other + 1] != "-":
                return _trim(tree, word, other + 1, stop)
    return first, stop


def is_name_part(tree: Tree, word: int, words: WordLists) -> bool:
    head, relation = tree.heads[word], tree.relations[word]
    if relation in _NAME_PARTS:
        return tree.labels[word] != "compound:prt"
    if relation == "nummod" and tree.upos[head] == "SYM":  # "40%"
        return True
    if tree.labels[word] == "nmod:desc":  # "Inc." is part of a name, and "President" is not
        return word > head
    if relation not in ("amod", "conj", "nmod", "nummod") or tree.forms[word].islower():
        return False
    if tree.upos[head] != "PROPN":
        is_capitalised = tree.upos[head] == "NOUN" and tree.forms[head][0].isupper()
        return is_capitalised and relation == "amod"
    if relation == "amod":
        return True
    if word < head or relation == "nummod":
        return word > head
    # "Bank of Tarsis" and "Marlow & Finch" are names, but "Owner of Milka" is not.
    is_role = words.is_nominalisation(tree.lemma(head))
    is_joined = any(_is_joiner(tree, child, words) for child in tree.children[word])
    return is_joined and tree.upos[word] == "PROPN" and not is_role


def _is_joiner(tree: Tree, word: int, words: WordLists) -> bool:
    return tree.forms[word].lower() in words.name_joiners


def find_phrase(
    tree: Tree, word: int, words: WordLists, without: Container[int], *, is_clause: bool
) -> Stretch:
    """The word with all that modifies it, apart from the subtrees of the words in `without`.

    It stops short of conjuncts, which are arguments of their own, and of what a comma sets off.
    """
    members, pending = set[int](), [word]
    for part in pending:
        members.add(part)
        for child in tree.children[part]:
            if child in without:
                continue
            if part == word and not is_name_part(tree, child, words):
                relation = tree.relations[child]
                if is_clause:
                    if relation in _OUTSIDE_CLAUSE and tree.upos[child] != "PART":
                        continue
                elif (
                    relation in _OUTSIDE_PHRASE
                    or relation in ("conj", "case")
                    or _is_set_off(tree, child)
                ):
                    continue
            pending.append(child)
    return _grow(tree, word, members.__contains__)


def _is_set_off(tree: Tree, word: int) -> bool:
    if tree.relations[word] not in ("appos", "acl", "advcl"):
        return False
    first = min(tree.subtree(word))
    return any(tree.forms[index] in ",，、(:;—–--" for index in (first - 1, first) if index >= 0)


def _is_chunk_modifier(tree: Tree, word: int) -> bool:
    if tree.relations[word] == "amod" and word > tree.heads[word]:
        # After its noun, as in "a firm larger than ours", it may bring a phrase of its own.
        return not any(tree.upos[other] in (*NOMINAL, "VERB") for other in tree.subtree(word))
    return tree.relations[word] in _CHUNK_MODIFIERS or tree.labels[word] in (
        "nmod:poss",
        "nmod:desc",
    )


def _is_below(tree: Tree, siblings: list[int]) -> Callable[[int], bool]:
    """Return a test of whether a word is in one of their subtrees, which need not be walked."""
    if not any(map(tree.children.__getitem__, siblings)):
        return set(siblings).__contains__
    ranks, ends = tree.ranks
    starts = [ranks[sibling] for sibling in siblings]

    def test(word: int) -> bool:
        place = bisect_right(starts, ranks[word])
        return place > 0 and ranks[word] < ends[siblings[place - 1]]

    return test


def _grow(
    tree: Tree, word: int, is_member: Callable[[int], bool], taken: Container[int] = ()
) -> Stretch:
    partners = tree.brackets.partners

    def is_member_or_partner(other: int) -> bool:
        if other not in partners:
            return is_member(other)
        # A parser may hang the two of a pair from different words.
        return partners[other] != NONE and (is_member(other) or is_member(partners[other]))

    belongs = is_member_or_partner if partners else is_member
    first, stop = word, word + 1
    while first > 0 and first - 1 not in taken and belongs(first - 1):
        first -= 1
    while stop < len(tree.forms) and stop not in taken and belongs(stop):
        stop += 1
    return _trim(tree, word, first, stop)


def _trim(tree: Tree, word: int, first: int, stop: int) -> Stretch:
    """Cut at half a pair, and drop punctuation from the ends unless it pairs with some inside."""
    brackets = tree.brackets
    if brackets.partners:
        first, stop = brackets.narrow(word, first, stop)
    low, high = first, stop
    while low < word and tree.upos[low] == "PUNCT":
        low += 1
    while high - 1 > word and tree.upos[high - 1] == "PUNCT":
        high -= 1
    if (low, high) != (first, stop):
        low, high = brackets.widen(low, high)
    return max(low, first), min(high, stop)
