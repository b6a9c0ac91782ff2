"""Repairs that join a name to the noun or the clause that describes it."""

from ...trees import NONE
from ..kinds import is_measure, is_name, is_percentage
from ..tree import NOMINAL
from .draft import Draft

_BEFORE_NOUN = frozenset({"amod", "compound", "nummod", "nmod"})
_NAME_PARTS = frozenset({"amod", "compound", "flat"})
_STRAY_NAMES = frozenset({"amod", "conj", "dep", "nmod", "nsubj", "obj", "obl"})
_STRAY_CLAUSES = frozenset({"acl", "advcl", "ccomp", "conj", "parataxis"})


def join_description(draft: Draft, name: int) -> None:
    """In "the Danish chipmaker Veltrix", make the noun and the name one argument."""
    tree = draft.tree
    noun = _name_start(draft, name) - 1
    if noun < 0 or tree.upos[noun] != "NOUN" or not tree.forms[noun].islower():
        return
    if not is_name(tree, name, draft.lists) or is_measure(tree, noun, draft.lists):
        return
    if tree.heads[noun] == name and tree.relations[noun] in ("compound", "nmod"):
        draft.labels[noun] = "nmod:desc"
        for word in tree.dependents(name, _BEFORE_NOUN):
            if word < noun and tree.labels[word] != "nmod:desc":
                draft.move(word, noun, tree.labels[word])
        return
    is_beside = tree.heads[name] == tree.heads[noun] and tree.relations[noun] in _STRAY_NAMES
    # In "After the sale Veltrix grew", the name is the subject whatever comes before it.
    is_the_subject = tree.relations[name] == "nsubj" and tree.relations[noun] != "nsubj"
    is_attached = is_beside or tree.heads[name] == noun
    is_stray = tree.relations[name] in _STRAY_NAMES and tree.labels[name] != "nmod:poss"
    if is_attached and is_stray and not is_the_subject:
        draft.move(name, noun, "appos")


def attach_relative_clause(draft: Draft, pronoun: int) -> None:
    """Hang "which was sold" from the name before it, if it hangs from no noun or a plural."""
    tree = draft.tree
    clause = tree.heads[pronoun]
    if tree.lemma(pronoun) not in ("which", "who") or clause < pronoun:
        return
    if tree.relations[clause] not in _STRAY_CLAUSES:
        return
    if tree.labels[clause] == "acl:relcl":
        is_plural = tree.has(tree.heads[clause], "Number", "Plur")
        is_subject = tree.relations[pronoun] == "nsubj"
        is_common = tree.upos[tree.heads[clause]] == "NOUN"
        if not (is_plural and is_common and is_subject and tree.is_singular_clause(clause)):
            return
    # "Acme bought Zenith, which pleased us" says that of the deal.
    if tree.labels[clause] == "advcl:relcl" and tree.labels[pronoun] == "nsubj":
        return
    name = draft.name_before(pronoun)
    # "Asked Acme who bought it" is a question.
    if name != NONE and not tree.has(pronoun, "PronType", "Int"):
        draft.move(clause, name, "acl:relcl")


def read_as_apposition(draft: Draft, word: int) -> None:
    """With no conjunction, "Quorna, maker of chips" and "Lund, 41," are one argument each."""
    tree = draft.tree
    head = tree.heads[word]
    if tree.upos[word] not in ("NOUN", "NUM") or tree.has(word, "Number", "Plur"):
        return
    if tree.dependents(word, ("case", "cc", "conj", "cop", "nsubj")):
        return
    name = draft.name_before_comma(word)
    if name == NONE:
        return
    if tree.relations[word] == "conj":
        is_apposed = tree.upos[head] in NOMINAL and tree.dependents(head, ("conj",)) == [word]
    else:  # a second subject, which is no dateline's sequel
        is_apposed = tree.heads[name] == head and tree.relations[name] == "nsubj"
    if is_apposed and not is_percentage(tree, word):
        draft.move(word, name, "appos")


def return_to_antecedent(draft: Draft, name: int) -> None:
    """In "the firms that it bought, namely Quorna", the name is no second object."""
    tree = draft.tree
    clause = tree.heads[name]
    if tree.labels[clause] != "acl:relcl" or tree.upos[name] != "PROPN" or name < clause:
        return
    has_object = tree.dependents(clause, ("obj",))[0] < clause
    if has_object and draft.comma_before(name) != NONE:
        draft.move(name, tree.heads[clause], "appos")


def move_to_nearest_name(draft: Draft, word: int) -> None:
    """In "Lund, the chief of Quorna, a unit of Dravik", the unit is Quorna."""
    tree = draft.tree
    if tree.lemma(word) in draft.lists.subsidiary_nouns:
        name = draft.name_before_comma(word)
        if name != NONE and tree.dependents(tree.heads[word], ("appos",))[0] != word:
            draft.move(word, name, "appos")


def move_to_last_conjunct(draft: Draft, word: int) -> None:
    """In "Veltrix and Quorna, a unit of Dravik", the one unit is Quorna."""
    tree = draft.tree
    conjuncts = tree.dependents(tree.heads[word], ("conj",))
    is_late = conjuncts and conjuncts[-1] < word and tree.upos[conjuncts[-1]] in NOMINAL
    if is_late and tree.has(word, "Number", "Sing") and not tree.dependents(word, ("conj",)):
        draft.move(word, conjuncts[-1], "appos")


def _name_start(draft: Draft, name: int) -> int:
    """Return the first of the capitalised words that run up to a name's head."""
    tree = draft.tree
    first = name
    while first > 0 and tree.heads[first - 1] == name:
        is_part = tree.relations[first - 1] in _NAME_PARTS and not tree.forms[first - 1].islower()
        is_inside = first - 1 in tree.entity_of and tree.relations[first - 1] in (
            "flat",
            "punct",
        )
        if not (is_part or is_inside):
            break
        first -= 1
    return first
