"""The stretch of words that stands for a word: its name, its noun chunk, or its whole phrase.

A stretch is (first word, last word + 1). Where arcs cross, it is the part that adjoins the word.
It holds both of a pair of brackets or quotation marks, or neither.
"""

from bisect import bisect_right
from collections.abc import Callable, Container

from ..trees import NONE
from .brackets import Stretch
from .kinds import is_place
from .tree import NOMINAL, Tree
from .word_lists import WordLists

_NAME_PARTS = frozenset({"compound", "flat", "fixed", "goeswith"})
_CHUNK_MODIFIERS = _NAME_PARTS | {"det", "amod", "nummod", "clf"}
_NEVER_IN_CHUNK = frozenset({"case", "cc", "conj", "acl", "cop", "nsubj", "csubj", "aux", "mark"})
# What a nominal has only as the predicate of a clause, or as a member of a larger phrase.
_OUTSIDE_PHRASE = frozenset(
    {"aux", "case", "cc", "conj", "cop", "csubj", "discourse", "expl", "mark", "nsubj", "parataxis"}
)
_OUTSIDE_CLAUSE = frozenset({"cc", "mark", "parataxis"})


def find_chunks(tree: Tree) -> dict[int, Stretch]:
    """Map the head of each noun chunk to its stretch.

    "The firm's new owner sold shares in Oslo" has "The firm's new owner", "shares" and "Oslo".
    Higher words choose first, so "firm" is already taken when its turn comes.
    """
    chunks = {}
    taken: set[int] = set()
    for word in tree.top_down:
        if tree.upos[word] not in NOMINAL or word in taken:
            continue
        children = tree.children[word]
        modifiers = [child for child in children if _is_chunk_modifier(tree, child)]
        if not modifiers:
            chunks[word] = word, word + 1
            taken.add(word)
            continue
        # Whatever else lies between a noun and its modifiers comes along.
        low, high = min(word, modifiers[0]), max(word, modifiers[-1])
        inner = [
            child
            for child in children
            if low <= child <= high and tree.relations[child] not in _NEVER_IN_CHUNK
        ]
        first, stop = _grow(tree, word, _is_below(tree, inner), taken)
        chunks[word] = first, stop
        taken.update(range(first, stop))
    return chunks


def find_name(tree: Tree, word: int, lists: WordLists, without: Container[int]) -> Stretch:
    """Return the name that a word heads, or the noun with its compounds.

    "The old Bank of Tarsis" gives "Bank of Tarsis", and "a new chip factory" gives "chip factory".
    """
    parts = [word]
    glue: set[int] = set()  # the punctuation, "of the" or "&" that may stand between the parts
    for part in parts:  # the list grows as it is read
        for child in tree.children[part]:
            is_punctuation = tree.relations[child] == "punct"
            is_inner_article = tree.relations[child] == "det" and word < child < part
            is_joiner = part != word and _is_joiner(tree, child, lists)
            if is_punctuation or is_inner_article or is_joiner:
                glue.add(child)
            elif child not in without and is_name_part(tree, child, lists):
                parts.append(child)
    if len(parts) == 1:
        return _word_start(tree, word), word + 1
    first, stop = _grow(tree, word, glue.union(parts).__contains__)
    first = _word_start(tree, first)
    if tree.upos[word] == "PROPN":
        # In "chipmaker Veltrix" the description is no part of the name.
        for other in reversed(range(first, word)):
            is_common = tree.upos[other] == "NOUN" and tree.forms[other].islower()
            if is_common and tree.forms[other + 1] != "-":
                return _trim(tree, word, other + 1, stop)
    return first, stop


def _word_start(tree: Tree, word: int) -> int:
    """Go back over hyphens, so that "long-term deal" is not cut to "term deal"."""
    while tree.follows_hyphen(word) and tree.forms[word - 2].isalnum():
        word -= 2
    return word


def is_name_part(tree: Tree, word: int, lists: WordLists) -> bool:
    """Say whether a word belongs to the name that its head is in."""
    head, relation = tree.heads[word], tree.relations[word]
    if relation in ("compound", "nmod") and _is_place_of_name(tree, word):
        return False
    if tree.upos[word] == "NUM" and tree.upos[head] == "NOUN" and tree.forms[word].islower():
        return False  # the "m" of "9m cars"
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
    if word < head or (relation != "conj" and _is_after_comma(tree, word)):
        return False
    if relation == "nummod":  # "Apollo 11"
        return True
    # "Bank of Tarsis" and "Marlow & Finch" are names, but "Owner of Milka" is not.
    is_role = lists.is_nominalisation(tree.lemma(head))
    is_joined = any(_is_joiner(tree, child, lists) for child in tree.children[word])
    return is_joined and tree.upos[word] == "PROPN" and not is_role


def _is_after_comma(tree: Tree, word: int) -> bool:
    """Recognise what is set off in "Lund, 52," and in "Veltrix, of Oslo,"."""
    first = min([word, *tree.children[word][:1]])
    return "," in (tree.forms[first - 1], tree.forms[first])


def _is_place_of_name(tree: Tree, word: int) -> bool:
    """Recognise the Denmark of "Veltrix of Denmark", where each is an entity of its own."""
    head = tree.heads[word]
    return is_place(tree, word) and tree.entity_of.get(head) not in (None, tree.entity_of[word])


def _is_joiner(tree: Tree, word: int, lists: WordLists) -> bool:
    return tree.forms[word].lower() in lists.name_joiners


def find_phrase(tree: Tree, word: int, lists: WordLists, without: Container[int]) -> Stretch:
    """Return a word with all that modifies it, apart from the subtrees of the words in `without`.

    It stops short of its preposition, of conjuncts, which are arguments of their own, and of what
    a comma sets off. "With a firm from Oslo, our rival, and a bank" gives "a firm from Oslo".
    """
    children = [
        child
        for child in tree.children[word]
        if is_name_part(tree, child, lists)
        or not (tree.relations[child] in _OUTSIDE_PHRASE or _is_set_off(tree, child))
    ]
    return _with_subtrees(tree, word, children, without)


def find_clause(tree: Tree, word: int, without: Container[int]) -> Stretch:
    """Return the clause that a word heads. It keeps the "to" of "to buy", but not "that"."""
    children = [
        child
        for child in tree.children[word]
        if tree.relations[child] not in _OUTSIDE_CLAUSE or tree.upos[child] == "PART"
    ]
    return _with_subtrees(tree, word, children, without)


def _with_subtrees(tree: Tree, word: int, children: list[int], without: Container[int]) -> Stretch:
    members = set()
    pending = children.copy()
    for member in pending:  # the list grows as it is read
        if member not in without:
            members.add(member)
            pending += tree.children[member]
    members.add(word)
    return _grow(tree, word, members.__contains__)


def _is_set_off(tree: Tree, word: int) -> bool:
    """Say whether a comma or the like opens this apposition or clause, or stands just before it."""
    if tree.relations[word] not in ("appos", "acl", "advcl"):
        return False
    first = min(tree.subtree(word))
    return any(tree.forms[index] in ",，、(:;—–--" for index in (first - 1, first) if index >= 0)


def _is_chunk_modifier(tree: Tree, word: int) -> bool:
    relation = tree.relations[word]
    if relation == "amod" and word > tree.heads[word]:
        # After its noun, as in "a firm larger than ours", it may bring a phrase of its own.
        return not any(tree.upos[other] in (*NOMINAL, "VERB") for other in tree.subtree(word))
    return relation in _CHUNK_MODIFIERS or tree.labels[word] in ("nmod:poss", "nmod:desc")


def _is_below(tree: Tree, siblings: list[int]) -> Callable[[int], bool]:
    """Return a test of whether a word is in the subtree of one of these siblings.

    It goes by ranks, since to walk the subtrees of nested nouns would take quadratic time.
    """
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
    """Spread out from a word to either side, as far as the members go without a gap."""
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
