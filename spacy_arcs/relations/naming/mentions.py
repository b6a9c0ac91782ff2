"""The things that each sentence mentions, as candidates for what a later word refers to."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cached_property

from ...doc.syntax_trees import DocTree
from ...syntax.kinds import PEOPLE, VALUES, entity_type
from ...syntax.tree import NOMINAL, Tree
from ...syntax.word_lists import WordLists
from ...trees import ROOT
from .names import SITES, describing_nouns, has_marker, is_name_word, own_entity
from .places import Place

# How many sentences back a name or a description is remembered.
MEMORY = 20
# A longer sentence is a list or a table, and to compare all its mentions would take too long.
_LONGEST_SENTENCE = 200

_INSIDE_MENTIONS = frozenset({"compound", "flat", "fixed", "goeswith", "amod", "expl"})


class Kind(Enum):
    ORGANISATION = auto()
    PERSON = auto()
    PLACE = auto()
    UNSURE = auto()  # it may be a firm, but it may as well be a person or a product
    THING = auto()


class LinkedSentence:
    """This is a sentence with the text before it, which is read only if something refers back."""

    def __init__(
        self,
        place: Place,
        doc_tree: DocTree,
        lists: WordLists,
        read_previous: Callable[[], "LinkedSentence | None"],
    ) -> None:
        self.place = place
        self.doc_tree = doc_tree
        self.tree = doc_tree.tree
        self.lists = lists
        self.words = range(len(doc_tree.tokens))
        self.is_readable = len(self.words) <= _LONGEST_SENTENCE
        self._read_previous = read_previous
        self._mentions: dict[int, Mention] = {}

    def mention(self, word: int) -> "Mention":
        if word not in self._mentions:
            self._mentions[word] = Mention(self, word)
        return self._mentions[word]

    @cached_property
    def previous(self) -> "LinkedSentence | None":
        return self._read_previous()

    def and_earlier(self, n_earlier: int) -> Iterator["LinkedSentence"]:
        """Yield this sentence and then those before it, as far as one that is too long."""
        sentence: LinkedSentence | None = self
        for distance in range(n_earlier + 1):
            if sentence and distance:
                sentence = sentence.previous
            if sentence is None or not sentence.is_readable:
                return
            yield sentence

    @cached_property
    def mentions(self) -> list["Mention"]:
        """List a mention for the head of each noun phrase, apart from dates and amounts."""
        tree = self.tree
        return [
            self.mention(word)
            for word in self.words
            if _heads_mention(tree, word) or _is_firm_before_subject(tree, self.lists, word)
        ]

    @cached_property
    def names(self) -> list["Mention"]:
        """List a mention for each entity that is a name, though it may only modify a word."""
        tree = self.tree
        return [
            self.mention(word)
            for word in tree.entity_of
            if is_name_word(tree, word) and not _is_inside_entity(tree, word)
        ]


class Mention:
    """This is a name, a pronoun or a noun, with what its own sentence says of it."""

    def __init__(self, sentence: LinkedSentence, word: int) -> None:
        self.sentence = sentence
        self.tree = tree = sentence.tree
        self.lists = sentence.lists
        self.word = word
        self.lemma = tree.lemma(word)
        self.form = tree.forms[word].lower()
        self.is_name = is_name_word(tree, word)
        self.is_pronoun = tree.upos[word] in ("PRON", "DET")
        self.entity = own_entity(tree, word)
        self.label = self.entity.label if self.entity else ""
        self.name_words = self._find_name_words() if self.is_name else []
        self.name = self._find_name() if self.is_name else ()
        self.referents: dict[int, Mention] = {}  # what it refers to, by the steps allowed

    def _find_name(self) -> tuple[str, ...]:
        """Give the words of its name in lower case, without any "the", "'s" or "Inc."."""
        tree, lists = self.tree, self.lists
        words = [
            tree.forms[word].lower().rstrip(".")
            for word in self.name_words
            if tree.upos[word] not in ("DET", "PART", "PUNCT")
        ]
        return tuple(word for word in words if word not in lists.company_suffixes) or (self.form,)

    def _find_name_words(self) -> list[int]:
        tree = self.tree
        if self.entity:
            return list(range(self.entity.first, self.entity.stop))
        parts = tree.dependents(self.word, ("compound", "flat"))
        return sorted([self.word, *(word for word in parts if tree.upos[word] == "PROPN")])

    @cached_property
    def _nouns(self) -> list[int]:
        """List the nouns that its sentence describes it with."""
        if not self.sentence.is_readable:
            return []
        words = self.name_words if self.is_name else [self.word]
        return [noun for word in words for noun in describing_nouns(self.tree, self.lists, word)]

    @property
    def is_described(self) -> bool:
        """Say whether it is a name that comes with a noun for a firm, as "brewer Zenith" does."""
        lemmas = {_plain_lemma(self.tree, noun) for noun in self._nouns}
        return self.is_name and _kind_of_nouns(self.lists, lemmas) is Kind.ORGANISATION

    @cached_property
    def description(self) -> set[str]:
        """Give the lemmas of its name and of all that describes it, with one word for a trade."""
        tree, trades = self.tree, self.lists.trades
        found = {_plain_lemma(tree, word) for word in [self.word, *self.name_words, *self._nouns]}
        for noun in self.word, *self._nouns:
            found |= modifiers(tree, noun)
        return {trades.get(lemma, lemma) for lemma in found}

    @cached_property
    def is_plural(self) -> bool:
        tree = self.tree
        if self.is_pronoun:
            return self.form in self.lists.plural_pronouns
        is_joined = any(
            tree.upos[word] in NOMINAL and not _is_inside_entity(tree, word)
            for word in tree.dependents(self.word, ("conj",))
        )
        is_joined = is_joined and not tree.dependents(self.word, ("cop",))
        return is_joined or (not self.is_name and tree.has(self.word, "Number", "Plur"))

    @cached_property
    def kind(self) -> Kind:
        """Say what it is. A name may be mistyped, so the text's own words count for more."""
        if self.is_pronoun:
            return Kind.PERSON if self.form in self.lists.personal_pronouns else Kind.THING
        if not self.is_name:
            return self._kind_of_noun()
        if self._stated_kind:
            return self._stated_kind
        if self.label == "ORG":
            return Kind.ORGANISATION
        # "China" is no short form of "China Oil", though "Roy" is one of "Ann Roy".
        is_exact = self.label in SITES or self.label == "NORP"
        others = [other for other in self.namesakes if not is_exact or other.name == self.name]
        for other in others:
            if other._stated_kind:
                return other._stated_kind
        mentions = [self, *others]
        if 2 * sum(other.label == "ORG" for other in mentions) >= len(mentions):
            return Kind.ORGANISATION
        if any(other.label in PEOPLE and len(other.name) > 1 for other in mentions):
            return Kind.PERSON
        if self.label in SITES:
            return Kind.PLACE
        return Kind.THING if self.label in ("EVENT", "LAW", "LANGUAGE") else Kind.UNSURE

    def _kind_of_noun(self) -> Kind:
        lists = self.lists
        if self.lemma in lists.public_bodies:
            return Kind.ORGANISATION
        if kind := _kind_of_nouns(lists, {self.lemma}):
            return kind
        verbs = lists.speaking_verbs, lists.trade_verbs
        if self.lemma in lists.party_nouns or any(self.verb in lemmas for lemmas in verbs):
            return Kind.UNSURE
        return Kind.THING

    @cached_property
    def verb(self) -> str:
        """Give the lemma of the active verb whose subject it is, or else ""."""
        tree = self.tree
        return tree.lemma(tree.heads[self.word]) if tree.labels[self.word] == "nsubj" else ""

    @cached_property
    def _stated_kind(self) -> Kind | None:
        """Give what its sentence shows a name to be, as in "Mr Roy" or "Zenith's profits"."""
        tree, lists = self.tree, self.lists
        if kind := _kind_of_nouns(lists, {_plain_lemma(tree, noun) for noun in self._nouns}):
            return kind
        lemmas = [_plain_lemma(tree, word) for word in self.name_words]
        if lemmas[-1] in lists.company_suffixes or lemmas[-1] in lists.organisation_nouns:
            return Kind.ORGANISATION
        if self.label == "ORG":
            return None
        before = {self.lemma, *lemmas[:1], *modifiers(tree, self.word)}
        if self.label in PEOPLE:
            if before & lists.person_nouns or before & lists.titles:
                return Kind.PERSON
            if self.verb in lists.personal_verbs:
                return Kind.PERSON
        elif self.label and self.label not in SITES and self.verb in lists.speaking_verbs:
            return Kind.ORGANISATION  # products do not speak
        first = self.name_words[0]
        is_modified = first > 0 and tree.heads[first - 1] in self.name_words
        if is_modified and tree.forms[first - 1] in lists.organisation_nouns:
            return Kind.ORGANISATION
        head = tree.heads[self.word]
        is_single = len(self.name) == 1 and self.label not in SITES
        if is_single and tree.relations[self.word] in ("compound", "nmod") and head > ROOT:
            is_marked = has_marker(tree, self.word, lists.stake_prepositions)
            is_held = tree.lemma(head) in lists.stake_nouns or tree.lemma(head) in lists.stock_nouns
            is_listed = tree.relations[self.word] == "compound" and tree.relations[head] == "nsubj"
            if tree.lemma(head) in lists.company_attributes:
                return Kind.ORGANISATION
            if is_held and (is_marked or (is_listed and tree.has(head, "Number", "Plur"))):
                return Kind.ORGANISATION
        return None

    @cached_property
    def namesakes(self) -> list["Mention"]:
        """List the entities with the same name, in this sentence and then in earlier ones."""
        return [
            other
            for sentence in self.sentence.and_earlier(MEMORY)
            for other in sentence.names
            if other is not self and self.is_same(other)
        ]

    def is_same(self, other: "Mention") -> bool:
        """Say whether two mentions are one, or have one name, which either may have shortened."""
        short, long = self.name, other.name
        if not (short and long):
            return self is other
        if short[0] != long[0] and short[-1] != long[-1]:
            return False
        if len(short) > len(long):
            short, long = long, short
        return short in (long[: len(short)], long[-len(short) :])


def modifiers(tree: Tree, noun: int) -> set[str]:
    """Return the lemmas of the adjectives and nouns before a noun, and of their own."""
    words = list(tree.dependents(noun, ("amod", "compound", "flat")))
    words += [word for word in tree.children[noun] if tree.labels[word] == "nmod:desc"]
    for word in words:  # the list grows as it is read
        words += tree.dependents(word, ("amod", "compound", "obl"))  # "Oslo-based"
    return {_plain_lemma(tree, word) for word in words}


def _plain_lemma(tree: Tree, word: int) -> str:
    return tree.lemma(word).rstrip(".")


def _kind_of_nouns(lists: WordLists, lemmas: set[str]) -> Kind | None:
    if lemmas & lists.organisation_nouns or lemmas & lists.subsidiary_nouns:
        return Kind.ORGANISATION
    if lemmas & lists.person_nouns or lemmas & lists.titles:
        return Kind.PERSON
    return None


def _is_firm_before_subject(tree: Tree, lists: WordLists, word: int) -> bool:
    """Recognise Zenith in "Zenith shares rose", which is as much about it as "Zenith's" is."""
    if tree.relations[word] != "compound" or not is_name_word(tree, word):
        return False
    noun = tree.heads[word]
    if noun <= ROOT or tree.relations[noun] != "nsubj" or _is_inside_entity(tree, word):
        return False
    lemma = tree.lemma(noun)
    actors = lists.subsidiary_nouns, lists.party_nouns, lists.person_nouns
    is_figure = lemma in lists.company_attributes and not any(lemma in nouns for nouns in actors)
    return (is_figure or lemma in lists.stock_nouns) and entity_type(tree, word) not in SITES


def _heads_mention(tree: Tree, word: int) -> bool:
    if tree.upos[word] not in NOMINAL or tree.relations[word] in _INSIDE_MENTIONS:
        return False
    is_description = tree.labels[word] == "nmod:desc"
    return not (
        is_description or entity_type(tree, word) in VALUES or _is_inside_entity(tree, word)
    )


def _is_inside_entity(tree: Tree, word: int) -> bool:
    """Say whether a word hangs from another word of its entity."""
    entity, head = tree.entity_of.get(word), tree.heads[word]
    return entity is not None and head > ROOT and entity.first <= head < entity.stop
