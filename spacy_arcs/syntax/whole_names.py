"""A tree in which each name is one phrase, whatever the parser made of its parts.

"Hale and Company" may be parsed as two conjuncts, and "Ostrava-Lenk" as two subjects. Here the
highest word of a name stands for all of it, and the others hang from that one as `flat`.
"""

from collections.abc import Iterator

from ..trees import NONE, ROOT
from .brackets import Stretch
from .kinds import NOT_NAMES
from .tree import HYPHENS, NOMINAL, Entity, Tree
from .word_lists import WordLists

_MODIFIERS = frozenset({"amod", "compound", "nummod"})
_POSSESSIVES = frozenset({"'s", "’s"})
_MOST_PAIRS = 10  # to part each takes a pass over the sentence
_LONGEST_PARTNERSHIP = 10  # in words and commas


def join_names(tree: Tree, lists: WordLists) -> Tree:
    """Return the tree with its names made whole. The given tree is left as it is."""
    stretches = [
        *(_proper_part(tree, entity) for entity in tree.entities if entity.label not in NOT_NAMES),
        *_hyphenated(tree),
        *_coordinated(tree, lists),
        *_with_apostrophe(tree),
    ]
    names = _merged([stretch for stretch in stretches if _can_be_name(tree, *stretch)])
    entities = _whole_entities(tree, names)
    are_whole = all(stop - first == 1 and tree.upos[first] == "PROPN" for first, stop in names)
    if are_whole and entities == tree.entities:
        return tree
    depths = [0] * len(tree.heads)
    for word in tree.top_down:
        if tree.heads[word] > ROOT:
            depths[word] = depths[tree.heads[word]] + 1
    top_of = {}
    for first, stop in names:
        # No word of the name is above the one of least depth, so no cycle can come of this.
        top = min(range(first, stop), key=lambda word: (depths[word], _is_minor(tree, word)))
        top_of.update(dict.fromkeys(range(first, stop), top))
    heads = [top_of.get(head, head) for head in tree.heads]
    labels, upos = list(tree.labels), list(tree.upos)
    for word, top in top_of.items():
        is_mark = tree.upos[word] == "PUNCT"
        if not is_mark:
            upos[word] = "PROPN"
        if word != top:
            heads[word] = top
            labels[word] = "punct" if is_mark else "flat"
    tree = tree.changed(heads, labels, upos, entities)
    pairs = [entity for entity in entities if _second_joiner(tree, entity, lists) != NONE]
    for entity in pairs[:_MOST_PAIRS]:
        tree = _part_two_firms(tree, entity, _second_joiner(tree, entity, lists))
    return tree


def _part_two_firms(tree: Tree, entity: Entity, joiner: int) -> Tree:
    """Make conjuncts of "Marlow & Finch and Quorna", which has been joined as one name."""
    words = range(entity.first, entity.stop)
    tops = [word for word in words if tree.heads[word] not in words]
    if len(tops) != 1:
        return tree
    first, second = entity.first, joiner + 1
    heads = [first if head in words else head for head in tree.heads]
    labels, upos = list(tree.labels), list(tree.upos)
    for word in words:
        heads[word], labels[word] = first if word < joiner else second, "flat"
    heads[first], labels[first] = tree.heads[tops[0]], tree.labels[tops[0]]
    heads[second], labels[second] = first, "conj"
    labels[joiner], upos[joiner] = "cc", "CCONJ"
    parts = [entity._replace(stop=joiner), entity._replace(first=second)]
    return tree.changed(heads, labels, upos, sorted({*tree.entities, *parts} - {entity}))


def _second_joiner(tree: Tree, entity: Entity, lists: WordLists) -> int:
    """Return an "and" that follows a whole name, which ends in "Inc." or has an "&", or NONE."""
    for word in range(entity.first + 2, entity.stop - 1):
        if tree.lemma(word) in lists.conjunctions and entity.label == "ORG":
            before = tree.lemmas[entity.first : word]
            is_whole = "&" in before or before[-1].rstrip(".") in lists.company_suffixes
            return word if is_whole and tree.lemma(word + 1) not in lists.name_endings else NONE
    return NONE


def _whole_entities(tree: Tree, names: list[Stretch]) -> list[Entity]:
    """Fit entities to their names: "Hale" to "Hale and Company", and "Hale's" to "Hale"."""
    entities = set(tree.entities)
    for first, stop in names:
        words = range(first, stop)
        parts = sorted({tree.entity_of[word] for word in words if word in tree.entity_of})
        if not parts:
            continue
        if parts[0].first <= first and stop <= parts[0].stop:
            if parts[0].stop == stop + 1 and tree.relations[stop] == "case":
                entities.discard(parts[0])
                entities.add(parts[0]._replace(stop=stop))
            continue
        is_firm = any(tree.upos[word] == "CCONJ" for word in words)
        labels = [part.label for part in parts]
        label = "ORG" if is_firm or "ORG" in labels else labels[0]
        entities.difference_update(parts)
        entities.add(Entity(first, stop, label))
    return sorted(entities)


def _proper_part(tree: Tree, entity: Entity) -> Stretch:
    """Leave out an entity's article, the verb of "Will Hale buy", and a possessor's "'s"."""
    first, stop = entity.first, entity.stop
    if stop - first > 1 and tree.relations[first] in ("aux", "det"):
        first += 1
    last = stop - 1
    owner = tree.heads[last]
    if last > first and tree.relations[last] == "case" and tree.labels[owner] == "nmod:poss":
        stop = last
    return first, stop


def _hyphenated(tree: Tree) -> Iterator[Stretch]:
    """Find two capitalised words with a hyphen and no space between them."""
    forms = tree.forms
    if HYPHENS.isdisjoint(forms):
        return
    for after in range(2, len(forms)):
        if forms[after - 1] in HYPHENS and tree.follows_hyphen(after):
            before = after - 2
            are_capitalised = forms[before][0].isupper() and forms[after][0].isupper()
            has_name = "PROPN" in (tree.upos[before], tree.upos[after])
            if are_capitalised and has_name and tree.upos[after] not in ("ADJ", "NOUN", "VERB"):
                yield before, after + 1


def _coordinated(tree: Tree, lists: WordLists) -> Iterator[Stretch]:
    """Find the middle of "Hale and Company", "Marlow & Finch" and "Marlow and Finch has"."""
    forms = tree.forms
    if "CCONJ" not in tree.upos:
        return
    for joiner in range(1, len(forms) - 1):
        if tree.upos[joiner] != "CCONJ":
            continue
        before, after = joiner - 1, joiner + 1
        if forms[before][0].isupper() and forms[after][0].isupper():
            ends_name = tree.upos[before] == "PROPN" and forms[after].lower() in lists.name_endings
            is_joiner = forms[joiner].lower() in lists.name_joiners
            is_twofold = forms[before] == forms[after]  # "Hale and Hale"
            if ends_name or is_joiner or is_twofold or _is_one_subject(tree, joiner, lists):
                yield _first_partner(tree, after) if ends_name else before, after + 1


def _first_partner(tree: Tree, ending: int) -> int:
    """Find Hale in "Hale, Benn & Co.", which would need another conjunction to be a list."""
    first = tree.heads[ending]
    if tree.relations[ending] != "conj" or tree.dependents(first, ("conj",))[-1] != ending:
        return ending - 2
    is_near = 0 < ending - first <= _LONGEST_PARTNERSHIP
    between = tree.forms[first : ending - 1] if is_near else []
    is_one_name = is_near and all(form == "," or form[0].isupper() for form in between)
    return first if is_one_name else ending - 2


def _with_apostrophe(tree: Tree) -> Iterator[Stretch]:
    """Find the "Denny's" of "bought Denny's", where nothing is possessed."""
    if _POSSESSIVES.isdisjoint(tree.forms):
        return
    for word, form in enumerate(tree.forms):
        if form in _POSSESSIVES and tree.upos[word] == "PART" and tree.heads[word] == word - 1:
            is_argument = tree.relations[word - 1] in ("nsubj", "obj")
            if is_argument and tree.upos[word - 1] == "PROPN":
                yield word - 1, word + 1


def _is_one_subject(tree: Tree, conjunction: int, lists: WordLists) -> bool:
    """Say whether a conjunction joins two names that have a verb in the singular."""
    second = tree.heads[conjunction]
    if tree.lemma(conjunction) not in lists.conjunctions or tree.relations[second] != "conj":
        return False
    first = tree.heads[second]
    if tree.relations[first] != "nsubj" or {tree.upos[first], tree.upos[second]} != {"PROPN"}:
        return False
    if len(tree.dependents(first, ("conj",))) > 1:
        return False
    return tree.is_singular_clause(tree.heads[first])


def _can_be_name(tree: Tree, first: int, stop: int) -> bool:
    """Refuse a stretch that runs into another sentence, or that holds a clause's verb."""
    if tree.roots[first] != tree.roots[stop - 1]:
        return False
    words = range(first, stop)
    if all(tree.forms[word].islower() for word in words):
        return False
    return not any(
        tree.upos[word] == "VERB"
        and (tree.forms[word].islower() or tree.dependents(word, ("nsubj",)))
        for word in words
    )


def _is_minor(tree: Tree, word: int) -> bool:
    return tree.upos[word] not in NOMINAL or tree.relations[word] in _MODIFIERS


def _merged(stretches: list[Stretch]) -> list[Stretch]:
    """Make one of the stretches that overlap."""
    merged: list[Stretch] = []
    for first, stop in sorted(stretches):
        if merged and first < merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        else:
            merged.append((first, stop))
    return merged
