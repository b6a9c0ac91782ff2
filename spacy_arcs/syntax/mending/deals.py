"""Repairs that give a deal its object, its particle, its share and its terms."""

from ...trees import NONE, ROOT
from ..kinds import is_measure, is_money, is_name, is_percentage, is_place, is_time
from .draft import Draft

# The most nouns that may lie between a verb and a phrase that is given back to it.
_MOST_NOUNS = 4

_PARTICLES = frozenset({"off", "out", "over", "up"})


def read_as_object(draft: Draft, name: int) -> None:
    """A name just after a verb of trade is its object, if nothing else is."""
    tree = draft.tree
    verb = tree.heads[name]
    if tree.upos[verb] != "VERB" or tree.lemma(verb) not in draft.lists.trade_verbs:
        return
    is_first = name == verb + 1 and is_name(tree, name, draft.lists)
    if is_first and not tree.dependents(verb, ("obj",)):
        draft.labels[name] = "obj"


def read_as_particle(draft: Draft, word: int) -> None:
    """The adverb of "took Quorna over" belongs to the verb."""
    tree = draft.tree
    verb = tree.heads[word]
    if tree.lemma(word) in _PARTICLES and not tree.children[word]:
        objects = tree.dependents(verb, ("obj",))
        if objects and verb < objects[0] == word - 1:
            draft.labels[word] = "compound:prt"


def return_to_deal(draft: Draft, word: int) -> None:
    """Give a deal its price, date and other party, which a parser hangs from the nearest noun.

    "Sold a stake in Quorna to Veltrix for $5m in May" has three such phrases.
    """
    tree, lists = draft.tree, draft.lists
    phrase = word
    for _ in range(_MOST_NOUNS):
        phrase = tree.heads[phrase]
        deal = tree.heads[phrase] if phrase > ROOT else ROOT
        if not ROOT < deal < phrase < word:
            return
        is_noun = tree.upos[deal] == "NOUN"
        verb = lists.event_nouns.get(tree.lemma(deal)) if is_noun else tree.lemma(deal)
        if verb in lists.trade_verbs and tree.relations[phrase] in ("nmod", "obj", "obl"):
            if _is_term_of_deal(draft, word, verb):
                label = "nmod" if is_noun else "obl"
                draft.move(word, deal, label)
            return
        if tree.relations[phrase] not in ("appos", "nmod"):
            return


def _is_term_of_deal(draft: Draft, word: int, verb: str) -> bool:
    tree, lists = draft.tree, draft.lists
    markers = [tree.lemma(marker) for marker in tree.dependents(word, ("case",))]
    after_price = is_money(tree, tree.heads[word], lists)
    if is_time(tree, word, lists):
        return markers in (["in"], ["on"]) or (after_price and not markers)
    if markers == ["for"]:
        return is_money(tree, word, lists)
    if is_measure(tree, word, lists) or len(markers) != 1:
        return False
    if markers[0] in lists.agent_prepositions and is_measure(tree, tree.heads[word], lists):
        return True
    names = [word, *tree.dependents(word, ("appos",))]
    is_party = any(is_name(tree, name, lists) and not is_place(tree, name) for name in names)
    return f"{verb} {markers[0]}" in lists.converses and (is_party or after_price)


def raise_above_percentage(draft: Draft, verb: int) -> None:
    """In "Quorna is 80% owned by Veltrix", make the verb the head of the clause."""
    tree = draft.tree
    share = tree.heads[verb]
    if share != verb - 1 or not is_percentage(tree, share) or draft.heads[verb] != share:
        return
    name = draft.name_before_comma(share)
    if tree.lemma(tree.heads[share]) == "be" and tree.heads[share] > 0:
        name = draft.name_before(tree.heads[share])
    if tree.dependents(share, ("cop",)):
        draft.heads[verb], draft.labels[verb] = draft.heads[share], draft.labels[share]
    elif name != NONE:
        draft.move(verb, name, "acl")  # "Quorna, 80% owned by Veltrix"
    if draft.heads[verb] == share:
        return
    draft.heads[share], draft.labels[share] = verb, "obl:unmarked"
    passive = {"cop": "aux:pass", "nsubj": "nsubj:pass"}
    for word in tree.children[share]:
        if word != verb and tree.relations[word] != "nummod":
            draft.move(word, verb, passive.get(tree.labels[word], tree.labels[word]))


def read_as_possessor(draft: Draft, pronoun: int) -> None:
    """In "sold its loss-making Quorna label", the label is the object, and "its" only owns it."""
    tree = draft.tree
    verb, participle = pronoun - 1, pronoun + 3
    is_stray = tree.forms[pronoun] in ("its", "their") and tree.labels[pronoun] != "nmod:poss"
    if not is_stray or verb < 0 or tree.lemma(verb) not in draft.lists.holding_verbs:
        return
    if tree.forms[pronoun + 2 : participle] != ["-"]:
        return
    noun = participle
    while tree.upos[noun + 1 : noun + 2] in (["ADJ"], ["NOUN"], ["PROPN"]):
        noun += 1
    if noun == participle or tree.upos[noun] == "ADJ" or tree.roots[noun] != tree.roots[verb]:
        return
    if tree.heads[verb] in range(pronoun, noun + 1):
        return
    draft.move(noun, verb, "obj")
    draft.move(participle, noun, "amod")
    draft.move(pronoun, noun, "nmod:poss")
    draft.move(pronoun + 1, participle, "compound")
    for word in tree.dependents(participle, ("obl",)):
        if word > noun:
            draft.move(word, verb, tree.labels[word])
