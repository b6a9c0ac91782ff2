"""Repairs that join a name to the noun or the clause that describes it."""

from ...trees import NONE, ROOT
from ..kinds import is_measure, is_name, is_percentage, is_place
from ..tree import NOMINAL
from .draft import Draft

_BEFORE_NOUN = frozenset({"amod", "compound", "nummod", "nmod"})
_NAME_PARTS = frozenset({"amod", "compound", "flat"})
_STRAY_NAMES = frozenset({"amod", "conj", "dep", "nmod", "nsubj", "obj", "obl"})
_STRAY_CLAUSES = frozenset({"acl", "advcl", "ccomp", "conj", "parataxis"})
_DASHES = frozenset({"-", "--", "\N{EN DASH}", "\N{EM DASH}"})
_LONGEST_ASIDE = 20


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
    """Hang "which was sold" from the name before it, unless it hangs from a noun that fits."""
    tree = draft.tree
    clause = tree.heads[pronoun]
    if tree.lemma(pronoun) not in ("which", "who") or clause < pronoun:
        return
    if tree.relations[clause] not in _STRAY_CLAUSES:
        return
    # "Acme bought Zenith, which pleased us" says that of the deal.
    is_comment = tree.labels[clause] == "advcl:relcl" and tree.labels[pronoun] == "nsubj"
    if is_comment and tree.lemma(clause) not in draft.lists.holding_verbs:
        return
    name = draft.name_before(pronoun)
    # "Asked Acme who bought it" is a question.
    if name == NONE or tree.has(pronoun, "PronType", "Int"):
        return
    if tree.labels[clause] != "acl:relcl" or _fits_name_better(draft, pronoun, name):
        draft.move(clause, name, "acl:relcl")


def _fits_name_better(draft: Draft, pronoun: int, name: int) -> bool:
    """Recognise "shares in Quorna, which is" and "a deal with Quorna, which owns"."""
    tree, lists = draft.tree, draft.lists
    clause = tree.heads[pronoun]
    noun = tree.heads[clause]
    is_subject = tree.relations[pronoun] == "nsubj"
    if tree.upos[noun] != "NOUN":
        return False
    if is_subject and tree.has(noun, "Number", "Plur") and tree.is_singular_clause(clause):
        return True
    is_deal = tree.lemma(clause) in lists.holding_verbs and tree.lemma(pronoun) == "which"
    if not is_deal or is_place(tree, name) or tree.heads[name] != noun:
        return False
    lemma = tree.lemma(noun)
    if tree.labels[pronoun] != "nsubj":  # anything may be bought, but for a person or an event
        return lemma in lists.person_nouns or lemma in lists.event_nouns
    firms = lists.organisation_nouns, lists.subsidiary_nouns, lists.party_nouns, lists.named_things
    return tree.relations[name] == "nmod" and not any(lemma in lemmas for lemmas in firms)


def read_as_conjunct(draft: Draft, word: int) -> None:
    """What follows "and" is in no apposition, as in "Quorna, a unit, and retailer Dravik"."""
    tree = draft.tree
    first = draft.opening(word)
    if tree.upos[first] == "CCONJ" and tree.labels[first] == "cc":
        head = tree.heads[word]
        is_description = tree.relations[head] == "appos" and tree.heads[head] > ROOT
        draft.move(word, tree.heads[head] if is_description else head, "conj")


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


def mend_second_object(draft: Draft, word: int) -> None:
    """Mend a clause that has an object after its verb, besides a relative pronoun before it.

    In "the firms that it bought, namely Quorna", the name goes with the noun. In "the news that it
    bought Quorna", the "that" is no pronoun.
    """
    tree = draft.tree
    clause = tree.heads[word]
    pronoun = tree.dependents(clause, ("obj",))[0]
    if tree.relations[clause] != "acl" or not pronoun < clause < word:
        return
    if tree.upos[word] == "PROPN" and draft.comma_before(word) != NONE:
        draft.move(word, tree.heads[clause], "appos")
    elif tree.lemma(pronoun) == "that" and not is_measure(tree, word, draft.lists):
        draft.labels[pronoun], draft.labels[clause] = "mark", "acl"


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


def share_relative_clause(draft: Draft, noun: int) -> None:
    """In "Veltrix and Dravik, the firms which own Quorna", both of them own it."""
    tree = draft.tree
    name = tree.heads[noun]
    if tree.relations[name] == "conj":
        name = tree.heads[name]
    if name <= ROOT or not tree.has(noun, "Number", "Plur"):
        return
    conjuncts = tree.dependents(name, ("conj",))
    if conjuncts and conjuncts[-1] < noun and is_name(tree, name, draft.lists):
        for clause in tree.dependents(noun, ("acl",)):
            if tree.labels[clause] == "acl:relcl":
                draft.move(clause, name, "acl:relcl")


def read_between_dashes(draft: Draft, name: int) -> None:
    """In "Veltrix - the largest exporter - sells gas", a name taken for the root is the subject."""
    tree = draft.tree
    first = name + 1 + len(tree.dependents(name, ("flat",)))
    opens = tree.upos[first + 1 : first + 2] == ["DET"] and tree.forms[first] in _DASHES
    if not opens or not is_name(tree, name, draft.lists):
        return
    for verb in range(first + 3, min(first + _LONGEST_ASIDE, len(tree.forms))):
        is_finite = tree.upos[verb] == "VERB" and tree.has(verb, "VerbForm", "Fin")
        if is_finite and tree.forms[verb - 1] in _DASHES and tree.roots[verb] == name:
            draft.heads[verb], draft.labels[verb] = tree.heads[name], tree.labels[name]
            draft.move(name, verb, "nsubj")
            for word in tree.children[verb]:
                if word < verb:
                    draft.move(word, name, "dep")
            return


def join_places(draft: Draft, place: int) -> None:
    """In "owns shops in Poland and Hungary", Hungary goes with Poland and not with the shops."""
    tree = draft.tree
    noun = tree.heads[place]
    if not is_place(tree, place) or tree.upos[noun] != "NOUN" or tree.dependents(place, ("case",)):
        return
    before = [word for word in tree.dependents(noun, ("nmod",)) if noun < word < place]
    if before and is_place(tree, before[-1]) and not tree.dependents(noun, ("cop",)):
        between = [word for word in tree.dependents(noun, ("conj",)) if word < place]
        if all(is_place(tree, word) for word in between):
            draft.move(place, before[-1], "conj")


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
