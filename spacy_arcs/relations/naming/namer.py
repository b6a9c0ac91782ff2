"""From an argument's word to the entity that it stands for, as a relation stores that."""

from spacy.tokens import Span

from ...syntax.kinds import NOT_NAMES, entity_type
from ..relation import StoredEntity
from .mentions import Kind, LinkedSentence, Mention
from .names import SITES, is_definite, is_name_word, possessors
from .reference import referent
from .wholes import unstated_whole

# "Two" and "first" name nothing, in "bought two of them" or "bought the first".
_COUNTS = frozenset({"CARDINAL", "ORDINAL"})
_TOKENS_READ_AHEAD = 500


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
        if not mention.is_name:
            mention = _name_inside(mention) or mention
        if mention.is_name:
            mention = _best_tagged(mention)
            if not mention.entity:
                return self._tagged_later(mention)
        return self._stored(mention)

    def _tagged_later(self, mention: Mention) -> StoredEntity | None:
        """Find the next entity with the very words of a name that has not been tagged so far."""
        sentence = mention.sentence
        doc, tokens = sentence.place.doc, sentence.doc_tree.tokens
        name = doc[tokens[mention.name_words[0]] : tokens[mention.name_words[-1]] + 1]
        for token in doc[name.end : name.end + _TOKENS_READ_AHEAD]:
            if token.orth == name[0].orth and token.ent_iob_ == "B":
                stop = token.i + 1
                while stop < len(doc) and doc[stop].ent_iob_ == "I":
                    stop += 1
                span = doc[token.i : stop]
                if span.text == name.text and token.ent_type_ not in NOT_NAMES:
                    return self._located(span, token.ent_type_, sentence)
        return None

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
        return self._located(span, entity.label, sentence)

    def _located(self, span: Span, label: str, sentence: LinkedSentence) -> StoredEntity:
        shift = sentence.place.position.start - self.sentence.place.position.start
        return shift + span.start_char, shift + span.end_char, label, span.text


def _name_inside(mention: Mention) -> Mention | None:
    """Find Zenith in "the Zenith unit", where it takes the rest of the text to show that."""
    tree, lists, noun = mention.tree, mention.lists, mention.word
    is_owned = bool(possessors(tree, noun))
    is_unit = mention.lemma in lists.subsidiary_nouns
    is_listed = mention.lemma in lists.organisation_nouns or mention.lemma in lists.named_things
    if not (is_unit or is_listed) or mention.lemma in lists.local_nouns or mention.is_pronoun:
        return None
    if not (is_owned or is_definite(tree, lists, noun)) or tree.has(noun, "Number", "Plur"):
        return None
    words = [x for x in tree.dependents(noun, ("compound",)) if is_name_word(tree, x)]
    if len(words) != 1 or not {"PUNCT", "VERB"}.isdisjoint(tree.upos[words[0] : noun]):
        return None
    name = mention.sentence.mention(words[0])
    if is_unit and not is_owned:
        # The name may be the parent's, unless the text has called it a unit.
        is_own = any(other.description & lists.subsidiary_nouns for other in name.namesakes)
        is_new = not name.namesakes and name.label == "ORG" and mention.verb == ""
        is_plain = not tree.dependents(noun, ("amod",))  # "the former Zenith unit"
        return name if is_own or (is_new and is_plain) else None
    return name if name.kind is Kind.ORGANISATION or not name.entity else None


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
