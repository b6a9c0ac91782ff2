"""The name that a word has in its own sentence: its own, or one that the word describes."""

from ...syntax.kinds import PEOPLE, PLACES, VALUES, entity_type
from ...syntax.tree import Entity, Tree
from ...syntax.word_lists import WordLists
from ...trees import NONE, ROOT

SITES = PLACES | {"FAC"}

# A name of another type before a noun only describes it, as in "the Texas firm". Firms are often
# mistaken for people.
_NAMES_BEFORE_NOUNS = frozenset({"ORG", "PRODUCT", "WORK_OF_ART", *PEOPLE})
_BESIDE = ("appos", "flat", "nmod", "compound", "dep")


def is_name_word(tree: Tree, word: int) -> bool:
    """Say whether a word is part of a name, whether or not that is marked as an entity."""
    label = entity_type(tree, word)
    if label in VALUES or tree.upos[word] == "PRON":
        return False
    return tree.upos[word] == "PROPN" or label not in ("", "NORP")


def has_marker(tree: Tree, word: int, prepositions: frozenset[str]) -> bool:
    return any(tree.lemma(marker) in prepositions for marker in tree.dependents(word, ("case",)))


def possessors(tree: Tree, noun: int) -> list[int]:
    candidates = tree.dependents(noun, ("nmod", "det"))
    return [word for word in candidates if tree.labels[word].endswith(":poss")]


def own_entity(tree: Tree, word: int) -> Entity | None:
    """Return the entity that holds a word, or the one that its title or its unit goes with."""
    if word in tree.entity_of:
        return tree.entity_of[word]
    for part in tree.dependents(word, ("flat", "nummod", "compound")):
        if tree.relations[part] == "flat":  # "Mr Roy"
            belongs = part in tree.entity_of
        else:  # "$40 million", where the entity lacks the sign
            is_unit = tree.upos[word] in ("SYM", "NUM") or tree.relations[part] == "nummod"
            belongs = is_unit and entity_type(tree, part) == "MONEY"
        if belongs:
            return tree.entity_of[part]
    return None


def naming_word(tree: Tree, lists: WordLists, word: int) -> int:
    """Return the word that says who or what `word` is, which may be itself.

    For "firm", that is Zenith in "the firm Zenith", "Zenith, a firm,", "a firm called Zenith",
    "the Zenith firm" and "Zenith is a firm". In "it is a firm" it is the pronoun.
    """
    if tree.upos[word] not in ("NOUN", "PROPN") or word in tree.entity_of:
        return word
    finders = _name_after, _name_given, _name_described, _name_before
    for find in finders:
        other = find(tree, lists, word)
        if other != NONE:
            return other
    return word


def describing_nouns(tree: Tree, lists: WordLists, name: int) -> list[int]:
    """Return the nouns that have this naming word, as "giant" has in "media giant Zenith"."""
    near = [*tree.children[name]]
    head = tree.heads[name]
    if head > ROOT:  # the noun, or the verb of "a firm called Zenith" or "Zenith became a firm"
        near += [head, tree.heads[head], *tree.dependents(head, ("xcomp",))]
    return [noun for noun in near if noun > ROOT and naming_word(tree, lists, noun) == name]


def _name_after(tree: Tree, lists: WordLists, noun: int) -> int:
    """Find Zenith in "its rival, Zenith" and in "search engine Zenith"."""
    for word in tree.dependents(noun, _BESIDE):
        if word < noun or not is_name_word(tree, word) or tree.dependents(word, ("case",)):
            continue
        is_address = tree.upos[noun] == "PROPN" and entity_type(tree, word) in SITES
        is_close = tree.relations[word] in ("appos", "flat") or _opens_at(tree, word) == noun + 1
        if is_close and not is_address:
            return word
    return NONE


def _name_given(tree: Tree, lists: WordLists, noun: int) -> int:
    """Find Zenith in "a firm called Zenith" and in "a firm known as Zenith"."""
    for verb in tree.dependents(noun, ("acl",)):
        if tree.lemma(verb) in lists.naming_verbs and tree.has(verb, "VerbForm", "Part"):
            for word in tree.dependents(verb, ("xcomp", "obj", "obl")):
                is_bare = not tree.dependents(word, ("case",))
                if is_name_word(tree, word) and (
                    is_bare or has_marker(tree, word, lists.role_markers)
                ):
                    return word
    return NONE


def _name_described(tree: Tree, lists: WordLists, noun: int) -> int:
    """Find Zenith in "Zenith, a firm,", in "Zenith is a firm" and in "the buyer is Zenith"."""
    head, relation = tree.heads[noun], tree.relations[noun]
    if tree.upos[noun] == "PROPN" and not lists.is_nominalisation(tree.lemma(noun)):
        return NONE
    if head > ROOT and is_name_word(tree, head):
        is_title = noun < head and (relation == "compound" or tree.labels[noun] == "nmod:desc")
        if relation == "appos" or is_title or (relation == "nsubj" and _equates(tree, lists, head)):
            return head
    is_linked = relation == "xcomp" and tree.lemma(head) in lists.linking_verbs
    if (is_linked and not _is_negated(tree, lists, head)) or _equates(tree, lists, noun):
        for subject in tree.dependents(head if is_linked else noun, ("nsubj",)):
            if not tree.dependents(subject, ("conj",)):
                return subject
    return NONE


def _name_before(tree: Tree, lists: WordLists, noun: int) -> int:
    """Find Zenith in "the Zenith group" and "its Zenith unit".

    "A Zenith unit" is another firm, and "the Premiership club" is only in that league.
    """
    lemma = tree.lemma(noun)
    is_owned = bool(possessors(tree, noun))
    if lemma in lists.subsidiary_nouns or lemma in lists.local_nouns:
        is_named = is_owned
    elif lemma in lists.organisation_nouns or lemma in lists.named_things:
        is_named = is_owned or is_definite(tree, lists, noun) or tree.upos[noun] == "PROPN"
    else:
        return NONE
    if not is_named or tree.has(noun, "Number", "Plur"):
        return NONE
    parts = tree.dependents(noun, ("compound", "amod"))
    parts = [x for x in parts if tree.relations[x] == "compound" or tree.dependents(x, ("flat",))]
    names = [word for word in parts if entity_type(tree, word) in _NAMES_BEFORE_NOUNS]
    # In "the Zenith-backed firm", what lies between shows that the name is not the firm's.
    if names and {"PUNCT", "VERB"}.isdisjoint(tree.upos[tree.entity_of[names[-1]].stop : noun]):
        return names[-1]
    return NONE


def is_definite(tree: Tree, lists: WordLists, noun: int) -> bool:
    determiners = tree.dependents(noun, ("det",))
    return any(tree.lemma(word) in lists.definite_determiners for word in determiners)


def _equates(tree: Tree, lists: WordLists, word: int) -> bool:
    """Say whether a word is what its subject is, and not where it is or what it is not."""
    if not tree.dependents(word, ("cop",)) or tree.dependents(word, ("case",)):
        return False
    return not _is_negated(tree, lists, word)


def _is_negated(tree: Tree, lists: WordLists, word: int) -> bool:
    modifiers = tree.dependents(word, ("advmod", "det", "neg"))
    return any(
        tree.lemma(other) in lists.negators or tree.has(other, "Polarity", "Neg")
        for other in modifiers
    )


def _opens_at(tree: Tree, word: int) -> int:
    return tree.entity_of[word].first if word in tree.entity_of else word
