"""Repairs that give a clause its one subject and its one object."""

from ...trees import NONE, ROOT
from ..kinds import is_measure, is_money, is_name, is_place, is_time
from ..tree import NOMINAL
from .draft import Draft

# The most clauses, after a sentence's first, that are searched for one that lacks its subject.
_MOST_CLAUSES = 3
# A shorter word in capitals, such as "IBM", is more likely a firm than the place of a dateline.
_SHORTEST_PLACE = 4
_LONGEST_DATELINE = 20

_NEXT_CLAUSES = frozenset({"ccomp", "conj", "parataxis"})
_DASHES = frozenset({"-", "--", "–", "—"})


def read_root_as_subject(draft: Draft, root: int) -> None:
    """A sentence's first word is no verb if a finite one comes next, as in "Veltrix grew"."""
    tree = draft.tree
    verb = root + 1
    if tree.children[root][:1] != [verb] or tree.relations[verb] not in ("conj", "xcomp"):
        return
    if not tree.has(verb, "VerbForm", "Fin") or tree.dependents(verb, ("nsubj",)):
        return
    if tree.forms[root].istitle() and draft.heads[verb] == root:
        draft.heads[verb], draft.labels[verb] = ROOT, "root"
        draft.heads[root], draft.labels[root], draft.upos[root] = verb, "nsubj", "PROPN"
        for word in tree.children[root][1:]:
            draft.move(word, verb, tree.labels[word])


def read_as_next_subject(draft: Draft, word: int) -> None:
    """In "Veltrix owns Quorna and Dravik has left", "and" joins the two clauses."""
    tree = draft.tree
    first = tree.heads[word]
    conjunctions = tree.dependents(word, ("cc",))
    if tree.relations[first] not in ("obj", "obl") or not conjunctions:
        return
    last = max([word, *tree.dependents(word, ("flat",))])
    for clause in tree.dependents(tree.heads[first], _NEXT_CLAUSES)[:_MOST_CLAUSES]:
        follows = last + 1 in (clause, *tree.dependents(clause, ("advmod", "aux")))
        is_bare = not tree.dependents(clause, ("cc", "nsubj"))
        is_joined = tree.relations[clause] == "conj" or tree.has(last + 1, "VerbForm", "Fin")
        if follows and is_bare and is_joined and tree.upos[clause] == "VERB":
            draft.labels[clause] = "conj"
            draft.move(word, clause, "nsubj")
            draft.move(conjunctions[0], clause, "cc")


def end_relative_clause(draft: Draft, word: int) -> None:
    """The comma of "Veltrix, which owns Quorna, and Dravik" ends the clause before "and"."""
    tree = draft.tree
    first = tree.heads[word]
    clause = tree.heads[first]
    if tree.upos[word] not in NOMINAL or tree.relations[first] not in ("obj", "obl"):
        return
    is_relative = clause > ROOT and tree.labels[clause].endswith(":relcl")
    is_pair = tree.dependents(first, ("conj",)) == [word] and tree.dependents(word, ("cc",))
    if not (is_relative and is_pair) or draft.heads[word] != first:
        return
    comma = draft.comma_before(word)
    # After "Quorna, a chipmaker," the comma ends something else.
    if comma != NONE and "," not in tree.forms[first:comma]:
        draft.move(word, draft.heads[clause], "conj")


def raise_source(draft: Draft, verb: int) -> None:
    """In "Veltrix bought Quorna, a newspaper said", what was said is the whole clause."""
    tree = draft.tree
    noun = tree.heads[verb]
    is_source = tree.lemma(verb) in draft.lists.reporting_verbs
    if is_source and tree.relations[noun] in ("obj", "obl") and tree.heads[noun] > ROOT:
        draft.move(verb, tree.heads[noun], "parataxis")


def part_from_date(draft: Draft, name: int) -> None:
    """In "Veltrix last year bought Quorna", the name is the subject and no part of the date."""
    tree, lists = draft.tree, draft.lists
    date = tree.heads[name]
    verb = tree.heads[date]
    if tree.relations[date] not in ("nsubj", "obl") or verb < date or tree.upos[name] != "PROPN":
        return
    if not (is_name(tree, name, lists) and is_time(tree, date, lists)):
        return
    has_subject = tree.dependents(verb, ("nsubj",)) not in ([], [date])
    if not has_subject and not tree.dependents(date, ("case",)):
        draft.labels[date] = "obl:unmarked"
        draft.move(name, verb, "nsubj")


def pass_over_dateline(draft: Draft, subject: int) -> None:
    """In "OSLO -- Veltrix grew", the subject is what follows the dash."""
    tree = draft.tree
    if not tree.forms[subject].isupper() or len(tree.forms[subject]) < _SHORTEST_PLACE:
        return
    verb = tree.heads[subject]
    dashes = [
        word
        for word in range(subject, min(verb, subject + _LONGEST_DATELINE))
        if tree.forms[word] in _DASHES and not tree.follows_hyphen(word + 1)
    ]
    # Two dashes enclose an apposition, as in "NASA - the space agency - grew".
    if len(dashes) == 1 and tree.heads[verb] <= ROOT:
        for word in tree.dependents(subject, ("appos", "conj", "flat")):
            if word > dashes[0]:
                draft.move(word, verb, tree.labels[subject])
                draft.labels[subject] = "dep"
                return


def read_as_date(draft: Draft, word: int) -> None:
    """The day in "announced Friday" and "bought Quorna Friday" is no object, or part of one."""
    tree, lists = draft.tree, draft.lists
    if tree.upos[word] != "PROPN" or not is_time(tree, word, lists):
        return
    head = tree.heads[word]
    if tree.relations[word] == "obj":
        draft.labels[word] = "obl:unmarked"
    elif tree.relations[head] == "obj" and word in tree.entity_of and is_name(tree, head, lists):
        draft.move(word, tree.heads[head], "obl:unmarked")


def raise_adverbial_clause(draft: Draft, clause: int) -> None:
    """Give a verb back the clause that hangs from a name, a time or a sum beside it.

    Such are those of "blamed Veltrix for buying", "a year after buying" and "spent $5m buying".
    """
    tree, lists = draft.tree, draft.lists
    noun = tree.heads[clause]
    verb = tree.heads[noun]
    if verb <= ROOT or tree.relations[noun] not in ("nsubj", "obj", "obl"):
        return
    if tree.labels[clause].endswith(":relcl") or draft.heads[clause] != noun:
        return
    markers = {tree.lemma(word) for word in tree.dependents(clause, ("mark",))}
    is_gerund = tree.forms[clause].endswith("ing")
    if is_time(tree, noun, lists):
        is_adverbial = bool(markers & lists.time_markers or markers & lists.factive_markers)
    elif is_money(tree, noun, lists):
        is_adverbial = is_gerund and tree.relations[noun] == "obj"
    else:
        is_adverbial = is_gerund and bool(markers) and is_name(tree, noun, lists)
    if is_adverbial:
        draft.move(clause, verb, "advcl")


def find_lost_subject(draft: Draft, verb: int) -> None:
    """In "After the sale of Quorna, Veltrix grew", the name after the comma is the subject."""
    tree = draft.tree
    if tree.upos[verb] != "VERB" or tree.dependents(verb, ("nsubj", "csubj", "expl")):
        return
    first = min([verb, *tree.dependents(verb, ("aux",))])
    if first < 2 or tree.forms[first - 1] == "," or not tree.has(first, "VerbForm", "Fin"):
        return
    name = draft.name_before(first)
    if name == NONE or tree.relations[name] not in ("appos", "conj"):
        return
    if draft.comma_before(name) != NONE:
        draft.move(name, verb, "nsubj")


def keep_one_subject(draft: Draft, head: int) -> None:
    """Of several subjects, keep the last. A dateline or a date may have been taken for one."""
    tree, lists = draft.tree, draft.lists
    subjects = [
        word for word in _unmoved(draft, head, "nsubj") if draft.labels[word] != "nsubj:outer"
    ]
    if len(subjects) < 2:
        return
    conjunctions = tree.dependents(head, ("cc",))
    if any(subjects[0] < word < subjects[-1] for word in conjunctions):
        return  # they are conjuncts
    is_trade = tree.lemma(head) in (*lists.trade_verbs, lists.implied_predicates["ownership"])
    if is_trade and subjects[0] < head < subjects[-1] and not tree.dependents(head, ("obj",)):
        draft.labels[subjects.pop()] = "obj"  # "It owns 50 firms"
    likely = [
        word
        for word in subjects
        if word < head and tree.upos[word] != "PRON" and not is_time(tree, word, lists)
    ]
    names = [word for word in likely if tree.upos[word] == "PROPN" and not is_place(tree, word)]
    _keep_only(draft, (names or likely or subjects)[-1], subjects)


def keep_one_object(draft: Draft, head: int) -> None:
    """Of several objects, keep the first noun that is no price or time."""
    tree = draft.tree
    objects = [word for word in _unmoved(draft, head, "obj") if word > head]
    if len(objects) > 1 and not _give_subject_to_main_clause(draft, head, objects[-1]):
        nouns = [word for word in objects if tree.upos[word] in NOMINAL]
        things = [word for word in nouns if not is_measure(tree, word, draft.lists)]
        _keep_only(draft, (things or objects)[0], objects)


def _give_subject_to_main_clause(draft: Draft, clause: int, word: int) -> bool:
    """Mend "After selling Quorna, Veltrix grew", and say whether this was such a sentence."""
    tree = draft.tree
    main = tree.heads[clause]
    if tree.relations[clause] != "advcl" or main < word or tree.dependents(main, ("nsubj",)):
        return False
    draft.move(word, main, "nsubj")
    return True


def _unmoved(draft: Draft, head: int, relation: str) -> list[int]:
    """Return the dependents by this relation that no repair has touched."""
    tree = draft.tree
    return [
        word
        for word in tree.dependents(head, (relation,))
        if draft.heads[word] == head and draft.labels[word] == tree.labels[word]
    ]


def _keep_only(draft: Draft, kept: int, words: list[int]) -> None:
    for word in words:
        if word != kept:
            draft.labels[word] = "dep"
