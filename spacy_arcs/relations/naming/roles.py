"""The part that a mention plays in its sentence: whether it refers back, and how it stands out."""

from collections.abc import Iterator

from ...syntax.kinds import entity_type
from ...trees import ROOT
from .mentions import Kind, Mention, modifiers
from .names import SITES, has_marker, is_definite, possessors

OBJECTS = ("obj", "iobj")


def refers(mention: Mention) -> bool:
    """Say whether a mention is of the sort that stands for an earlier one."""
    tree, lists, word = mention.tree, mention.lists, mention.word
    if mention.is_pronoun:
        pronouns = lists.neuter_pronouns, lists.plural_pronouns, lists.personal_pronouns
        return any(mention.form in forms for forms in pronouns) and not _is_empty(mention)
    nouns = lists.organisation_nouns, lists.subsidiary_nouns, lists.person_nouns
    if word in tree.entity_of or not any(mention.lemma in lemmas for lemmas in nouns):
        return False
    if not is_definite(tree, lists, word) or tree.has(word, "Number", "Plur"):
        return False
    # "The firm that owns it", "the maker of it" and "the other firm" each bring in a new one.
    for other in tree.dependents(word, ("acl", "nmod", "cop")):
        if tree.relations[other] != "acl" or tree.upos[word + 1 : word + 2] != ["PUNCT"]:
            return False
    adjectives = tree.dependents(word, ("amod",))
    is_superlative = any(tree.has(other, "Degree", "Sup") for other in adjectives)
    return not is_superlative and modifiers(tree, word).isdisjoint(lists.contrasting_modifiers)


def _is_empty(pronoun: Mention) -> bool:
    """Recognise the "it" of "it is clear that" and "it seems", which stands for no thing."""
    tree, lists = pronoun.tree, pronoun.lists
    head, relation = tree.heads[pronoun.word], tree.relations[pronoun.word]
    if relation == "expl" or head <= ROOT:
        return True
    if pronoun.form not in lists.neuter_pronouns or relation != "nsubj":
        return False
    if tree.dependents(head, ("csubj",)) or tree.lemma(head) in lists.impersonal_verbs:
        return True
    if tree.labels[pronoun.word] == "nsubj:pass" or tree.dependents(head, ("cop",)):
        is_cleft = tree.upos[head] == "PROPN"  # "it was Zenith that"
        return is_cleft or bool(tree.dependents(head, ("ccomp",)))
    return False


def relation_of(mention: Mention) -> str:
    return mention.tree.relations[mention.word]


def ancestors(mention: Mention) -> Iterator[int]:
    """Yield the words above a mention."""
    heads = mention.tree.heads
    word = heads[mention.word]
    while word > ROOT:
        yield word
        word = heads[word]


def depth(mention: Mention) -> int:
    return sum(1 for _ in ancestors(mention))


def is_topic(mention: Mention) -> bool:
    """Recognise a subject, and Zenith in "Zenith's profits rose" or "Shares in Zenith rose"."""
    tree = mention.tree
    word = mention.word
    if tree.relations[word] in ("nmod", "appos", "compound") and tree.heads[word] > ROOT:
        word = tree.heads[word]
    return tree.relations[word] == "nsubj" and not _is_in_description(mention)


def _is_in_description(mention: Mention) -> bool:
    """Say whether a mention is in an apposition or a relative clause."""
    tree = mention.tree
    return any(tree.relations[word] in ("acl", "appos") for word in ancestors(mention))


def is_aside(mention: Mention) -> bool:
    """Say whether a mention is too far in the background for a reader to take it up."""
    tree = mention.tree
    if _is_in_description(mention) or relation_of(mention) == "appos":
        return True
    if mention.kind is Kind.THING and not mention.is_pronoun:
        return relation_of(mention) not in ("nsubj", *OBJECTS)
    is_possessor = mention.word in possessors(tree, tree.heads[mention.word])
    return is_possessor and not is_topic(mention)


def is_source(mention: Mention) -> bool:
    """Recognise the news agency in "told Reuters" and "according to Reuters"."""
    tree, lists = mention.tree, mention.lists
    if relation_of(mention) in OBJECTS:
        is_told = tree.lemma(tree.heads[mention.word]) in lists.telling_verbs
        return is_told and not mention.description.isdisjoint(lists.news_outlets)
    return has_marker(tree, mention.word, lists.source_markers)


def gender(mention: Mention) -> str | None:
    lists = mention.lists
    if mention.is_pronoun:
        return lists.personal_pronouns.get(mention.form)
    titles = sorted(mention.description.intersection(lists.gendered_titles))
    return lists.gendered_titles[titles[0]] if titles else None


def origins(mention: Mention) -> set[str]:
    """Return the nationalities and places among the words that describe a mention."""
    tree = mention.tree
    return {
        tree.lemma(word)
        for word in mention.sentence.words
        if entity_type(tree, word) in ("NORP", *SITES) and tree.lemma(word) in mention.description
    }
