"""Which repair each word sets off."""

from collections import Counter

from ...trees import ROOT
from ..tree import Tree
from ..word_lists import WordLists
from . import clauses, deals, descriptions
from .draft import Draft

_FUNCTION_WORDS = frozenset({"CCONJ", "DET", "PART", "PUNCT", "SCONJ"})


def mend(tree: Tree, lists: WordLists) -> Tree:
    """Return the tree with its repairs. The given tree is left as it is."""
    draft = Draft(tree, lists)
    for word, (upos, relation) in enumerate(zip(tree.upos, tree.relations, strict=True)):
        if upos in _FUNCTION_WORDS:
            continue
        if upos == "PROPN" and relation != "flat":
            descriptions.join_description(draft, word)
        if tree.heads[word] <= ROOT:
            clauses.read_root_as_subject(draft, word)
            clauses.find_lost_subject(draft, word)
            descriptions.read_between_dashes(draft, word)
            continue
        if upos == "PRON":
            descriptions.attach_relative_clause(draft, word)
            deals.read_as_possessor(draft, word)
        if relation == "conj":
            descriptions.read_as_apposition(draft, word)
            clauses.read_as_next_subject(draft, word)
            clauses.end_relative_clause(draft, word)
            descriptions.join_places(draft, word)
        elif relation == "compound":
            clauses.part_from_date(draft, word)
        elif relation == "appos":
            descriptions.move_to_last_conjunct(draft, word)
            descriptions.move_to_nearest_name(draft, word)
            descriptions.read_as_conjunct(draft, word)
            descriptions.share_relative_clause(draft, word)
        elif relation == "nmod":
            deals.return_to_deal(draft, word)
        elif relation == "acl":
            deals.raise_above_percentage(draft, word)
            clauses.raise_adverbial_clause(draft, word)
        elif relation == "advcl":
            clauses.raise_adverbial_clause(draft, word)
        elif relation == "parataxis":
            clauses.raise_source(draft, word)
        elif relation == "advmod":
            deals.read_as_particle(draft, word)
        elif relation == "nsubj":
            descriptions.read_as_apposition(draft, word)
            clauses.pass_over_dateline(draft, word)
        elif relation in ("obj", "iobj", "flat"):
            if relation == "obj":
                descriptions.mend_second_object(draft, word)
            clauses.read_as_date(draft, word)
            deals.read_as_object(draft, word)
    for head in _heads_of_several(tree, "nsubj"):
        clauses.keep_one_subject(draft, head)
    for head in _heads_of_several(tree, "obj"):
        clauses.keep_one_object(draft, head)
    if draft.heads == tree.heads and draft.labels == tree.labels:
        return tree
    return tree.changed(draft.heads, draft.labels, draft.upos, tree.entities)


def _heads_of_several(tree: Tree, relation: str) -> list[int]:
    if tree.relations.count(relation) < 2:
        return []
    arcs = zip(tree.heads, tree.relations, strict=True)
    counts = Counter(head for head, other in arcs if other == relation)
    return [head for head, count in counts.items() if count > 1 and head > ROOT]
