"""From an argument's word to the entity that it stands for, as a relation stores that."""

from functools import partial

from ...doc.syntax_trees import DocTree, TreeReader
from ...errors import InputError
from ...syntax.kinds import entity_type
from ...syntax.word_lists import WordLists
from ..relation import StoredEntity
from .mentions import Context, Kind, Mention
from .names import PLACES
from .places import Place
from .reference import referent

# "Two" and "first" name nothing, in "bought two of them" or "bought the first".
_COUNTS = frozenset({"CARDINAL", "ORDINAL"})
_TOKENS_READ_BACK = 100

LABEL_NAMES = ("deprel", "upos", "feats", "lemma")


class Namer:
    """This finds the entities that the words of one tree stand for."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._entities: dict[int, StoredEntity | None] = {}

    def entity(self, word: int) -> StoredEntity | None:
        if word not in self._entities:
            self._entities[word] = self._find(word) if self.context.may_have_entities else None
        return self._entities[word]

    def _find(self, word: int) -> StoredEntity | None:
        mention = referent(self.context.mention(word))
        if mention.is_name:
            mention = _best_tagged(mention)
        return self._stored(mention)

    def _stored(self, mention: Mention) -> StoredEntity | None:
        entity, context = mention.entity, mention.context
        if entity is None or entity.label in _COUNTS:
            return None
        if entity.label == "PERCENT" and context.tree.dependents(mention.word, ("nmod",)):
            return None  # "30% of the staff" stands for people
        if entity.label == "NORP" and context.tree.upos[mention.word] == "ADJ":
            return None
        if entity.label in PLACES and _ends_longer_name(mention):
            return None
        tokens = context.doc_tree.tokens
        span = context.place.doc[tokens[entity.first] : tokens[entity.stop - 1] + 1]
        shift = context.place.position.start - self.context.place.position.start
        return shift + span.start_char, shift + span.end_char, entity.label, span.text


def _ends_longer_name(mention: Mention) -> bool:
    """Recognise the place in "Zenith Europe", where the two words were tagged apart."""
    tree = mention.context.tree
    return any(
        entity_type(tree, word) == "ORG" for word in tree.dependents(mention.word, ("compound",))
    )


def _best_tagged(mention: Mention) -> Mention:
    """Where the tagger has missed or mistyped a name, find a mention that it had right."""
    is_mistyped = mention.label != "ORG" and mention.kind is Kind.ORGANISATION
    if mention.entity and not is_mistyped:
        return mention
    # "Zenith" may be short for "Zenith Labs", but "Zenith Labs" is not "Zenith".
    fuller = [other for other in mention.namesakes() if len(other.name) >= len(mention.name)]
    fuller = [other for other in fuller if other.name == mention.name] or fuller
    if len({other.name for other in fuller}) != 1:
        return mention
    fallback = mention if mention.entity else fuller[0]
    return next((other for other in fuller if other.label == "ORG"), fallback)


def context_in_doc(place: Place, doc_tree: DocTree, lang: str, lists: WordLists) -> Context:
    """Join a tree to the sentences before it in its Doc, which only a Span's tree has."""
    first = doc_tree.tokens[0] if doc_tree.tokens else 0
    read_earlier = partial(_read_before, place, first, lang, lists) if first else None
    return Context(place, doc_tree, lang, lists, read_earlier)


def _read_before(place: Place, stop: int, lang: str, lists: WordLists) -> Context | None:
    doc = place.doc
    while stop > 0 and doc[stop - 1].is_space:
        stop -= 1
    if stop == 0:
        return None
    span = doc[max(stop - _TOKENS_READ_BACK, 0) : stop]
    try:
        doc_tree = TreeReader([span], LABEL_NAMES).tree(0)
    except InputError:  # that part has not been parsed
        return None
    return context_in_doc(place, doc_tree, lang, lists)
