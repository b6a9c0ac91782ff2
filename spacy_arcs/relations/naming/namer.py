"""From an argument's word to the entity that it stands for, as a relation stores that."""

from ...syntax.kinds import entity_type
from ..relation import StoredEntity
from .mentions import Kind, LinkedSentence, Mention
from .names import SITES
from .reference import referent
from .wholes import unstated_whole

# "Two" and "first" name nothing, in "bought two of them" or "bought the first".
_COUNTS = frozenset({"CARDINAL", "ORDINAL"})


class Namer:
    """This finds the entities that the words of one sentence stand for."""

    def __init__(self, sentence: LinkedSentence, has_entities: bool) -> None:
        self.sentence = sentence
        self._has_entities = has_entities  # here or in the text before
        self._entities: dict[int, StoredEntity | None] = {}

    def entity(self, word: int) -> StoredEntity | None:
        if word not in self._entities:
            self._entities[word] = self._find(word) if self._has_entities else None
        return self._entities[word]

    def unstated_whole(self, stake: int, parties: list[int]) -> StoredEntity | None:
        """Return the firm that a stake is in, for a sentence that does not say."""
        if not self._has_entities:
            return None
        mention = self.sentence.mention
        whole = unstated_whole(mention(stake), list(map(mention, parties)))
        return self._stored(_best_tagged(whole)) if whole else None

    def _find(self, word: int) -> StoredEntity | None:
        mention = referent(self.sentence.mention(word))
        if mention.is_name:
            mention = _best_tagged(mention)
        return self._stored(mention)

    def _stored(self, mention: Mention) -> StoredEntity | None:
        entity, sentence = mention.entity, mention.sentence
        if entity is None or entity.label in _COUNTS:
            return None
        if entity.label == "PERCENT" and mention.tree.dependents(mention.word, ("nmod",)):
            return None  # "30% of the staff" stands for people
        if entity.label == "NORP" and mention.tree.upos[mention.word] == "ADJ":
            return None
        if entity.label in SITES and _ends_longer_name(mention):
            return None
        tokens = sentence.doc_tree.tokens
        span = sentence.place.doc[tokens[entity.first] : tokens[entity.stop - 1] + 1]
        shift = sentence.place.position.start - self.sentence.place.position.start
        return shift + span.start_char, shift + span.end_char, entity.label, span.text


def _ends_longer_name(mention: Mention) -> bool:
    """Recognise the place in "Zenith Europe", where the two words were tagged apart."""
    tree = mention.tree
    return any(
        entity_type(tree, word) == "ORG" for word in tree.dependents(mention.word, ("compound",))
    )


def _best_tagged(mention: Mention) -> Mention:
    """Where the tagger has missed or mistyped a name, find a mention that it had right."""
    is_mistyped = mention.label != "ORG" and mention.kind is Kind.ORGANISATION
    if mention.entity and not is_mistyped:
        return mention
    # "Zenith" may be short for "Zenith Labs", but "Zenith Labs" is not "Zenith".
    fuller = [other for other in mention.namesakes if len(other.name) >= len(mention.name)]
    fuller = [other for other in fuller if other.name == mention.name] or fuller
    if len({other.name for other in fuller}) != 1:
        return mention
    fallback = mention if mention.entity else fuller[0]
    return next((other for other in fuller if other.label == "ORG"), fallback)
