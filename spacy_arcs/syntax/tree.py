"""A sentence, or a run of them, as lists that rules can walk quickly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..treebank.sentence import Row, head_index
from ..trees import ROOT
from .brackets import Brackets

NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
HYPHENS = frozenset("-‐‑")
# A head with more dependents than this remembers its answers, since each of them may ask.
WIDE = 16

Relations = tuple[str, ...] | frozenset[str]

_FROM_UD_1 = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "name": "flat",
    "mwe": "fixed",
    "ROOT": "root",
}


class Entity(NamedTuple):
    """This is a named entity, as a stretch of words with its type."""

    first: int
    stop: int
    label: str


class Tree:
    """Each list has an item for each word, and a word is known by its index in them.

    In "She bought it", `heads` is [1, ROOT, 1] and `children` is [[], [0, 2], []]. A word's *label*
    may have a subtype, as in "nsubj:pass". Its *relation* is the label without that: "nsubj".
    """

    def __init__(
        self,
        forms: Sequence[str],
        lemmas: Sequence[str],
        upos: Sequence[str],
        feats: Sequence[str],
        heads: list[int],
        labels: Sequence[str],
        entities: Sequence[Entity] = (),
        starts: Sequence[int] = (),
    ) -> None:
        self.forms = forms
        self.lemmas = lemmas  # as `plain_lemmas` gives them
        self.lemma = lemmas.__getitem__
        self.upos = upos
        self.feats = feats
        self.heads = heads
        self.labels = labels
        self.entities = entities  # in the order of the text
        self.starts = starts  # where each word begins in the text, if that is known
        if not _FROM_UD_1.keys().isdisjoint(labels):
            self.labels = [_FROM_UD_1.get(label, label) for label in labels]
        self.relations = list(map(without_subtype, self.labels))
        if "cc" in self.relations:
            self._move_conjunctions()
        children: list[list[int]] = [[] for _ in heads]
        # This lists every word after its head. The words of a cycle are left out.
        top_down: list[int] = []
        for word, head in enumerate(heads):
            if head > ROOT:
                children[head].append(word)
            else:
                top_down.append(word)
        for word in top_down:  # the list grows as it is read
            top_down += children[word]
        self.children = children
        self.top_down = top_down
        self._dependents: dict[tuple[int, Relations], list[int]] = {}

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> "Tree":
        """Build the tree of a CoNLL-U sentence from the rows of its words."""
        _, forms, lemmas, upos, _, feats, heads, labels, _, _ = zip(*rows, strict=True)
        indices = list(map(head_index, heads))
        return cls(forms, plain_lemmas(forms, lemmas), upos, feats, indices, labels)

    def changed(
        self,
        heads: list[int],
        labels: Sequence[str],
        upos: Sequence[str],
        entities: Sequence[Entity],
    ) -> "Tree":
        """Return a tree of the same words, with other arcs, tags and entities."""
        return Tree(self.forms, self.lemmas, upos, self.feats, heads, labels, entities, self.starts)

    def _move_conjunctions(self) -> None:
        """Hang each conjunction from the conjunct after it, where UD 1 has it on the first."""
        heads, relations = self.heads, self.relations
        next_conjunct: dict[int, int] = {}  # by the first conjunct
        for word in reversed(range(len(heads))):
            if relations[word] == "conj":
                next_conjunct[heads[word]] = word
            elif relations[word] == "cc" and heads[word] < word:
                heads[word] = next_conjunct.get(heads[word], heads[word])

    @cached_property
    def roots(self) -> list[int]:
        """Give the root of each word's sentence."""
        heads = self.heads
        roots = list(range(len(heads)))
        for word in self.top_down:
            if heads[word] > ROOT:
                roots[word] = roots[heads[word]]
        return roots

    @cached_property
    def entity_of(self) -> dict[int, Entity]:
        """Map each word that is in a named entity to that entity."""
        return {
            word: entity for entity in self.entities for word in range(entity.first, entity.stop)
        }

    @cached_property
    def brackets(self) -> Brackets:
        return Brackets(self.forms, self.upos, self.roots)

    @cached_property
    def sentence_lengths(self) -> Counter[int]:
        """Count the words under each root."""
        return Counter(self.roots)

    @cached_property
    def ranks(self) -> tuple[list[int], list[int]]:
        """Number the words depth first. Return each one's rank, and the rank after its subtree.

        "The firm grew" is walked as grew, firm, The. So its ranks are [2, 1, 0], and every subtree
        ends at 3. A word is in a subtree if its rank is from that of the top up to that end.
        """
        sizes = [1] * len(self.heads)
        for word in reversed(self.top_down):
            if self.heads[word] > ROOT:
                sizes[self.heads[word]] += sizes[word]
        ranks = [0] * len(self.heads)
        n_ranked = 0
        for word in self.top_down:
            if self.heads[word] <= ROOT:
                ranks[word] = n_ranked
                n_ranked += sizes[word]
            rank = ranks[word] + 1
            for child in self.children[word]:
                ranks[child] = rank
                rank += sizes[child]
        return ranks, [rank + size for rank, size in zip(ranks, sizes, strict=True)]

    def sentence_length(self, word: int) -> int:
        return self.sentence_lengths[self.roots[word]]

    def dependents(self, head: int, relations: Relations) -> list[int]:
        """Return the children that one of `relations` attaches. Do not change the list."""
        children = self.children[head]
        if not children:
            return children
        is_wide = len(children) > WIDE
        if is_wide and (head, relations) in self._dependents:
            return self._dependents[head, relations]
        found = []
        for word in children:  # for so few, a loop is quicker than a comprehension
            if self.relations[word] in relations:
                found.append(word)
        if is_wide:
            self._dependents[head, relations] = found
        return found

    def chain_tops(self, relation: str) -> dict[int, int]:
        """Map each word attached by `relation` to its nearest ancestor that is not."""
        tops: dict[int, int] = {}
        if relation not in self.relations:
            return tops
        for word in self.top_down:
            if self.relations[word] == relation and self.heads[word] > ROOT:
                head = self.heads[word]
                tops[word] = tops.get(head, head)
        return tops

    def subtree(self, head: int) -> Iterator[int]:
        """Yield a word and all below it, in no fixed order. Arcs may cross."""
        pending = [head]
        while pending:
            word = pending.pop()
            yield word
            pending += self.children[word]

    def is_joined(self, word: int) -> bool:
        """Say whether a word follows the one before it with no space between."""
        if not (self.starts and word):
            return False
        return self.starts[word - 1] + len(self.forms[word - 1]) == self.starts[word]

    def follows_hyphen(self, word: int) -> bool:
        """Recognise the "owned" of "state-owned"."""
        return self.is_joined(word) and self.forms[word - 1] in HYPHENS and self.is_joined(word - 1)

    def is_singular_clause(self, head: int) -> bool:
        """Say whether a clause's verb shows that its subject is singular, as "bought" does not."""
        verb = next(iter(self.dependents(head, ("aux", "cop"))), head)
        shows_number = self.has(verb, "Tense", "Pres") or self.lemma(verb) == "be"
        is_bare = self.forms[verb] == self.lemma(verb)  # "own" is not singular, whatever its tag
        return shows_number and not is_bare and self.has(verb, "Number", "Sing")

    def has(self, word: int, feature: str, value: str) -> bool:
        return (feature, value) in _feature_values(self.feats[word])


def plain_lemmas(forms: Sequence[str], lemmas: Sequence[str]) -> list[str]:
    """Return each lemma in lower case, or the form where a word has no lemma."""
    if "" in lemmas or "_" in lemmas:
        pairs = zip(forms, lemmas, strict=True)
        lemmas = [form if lemma in ("", "_") else lemma for form, lemma in pairs]
    return list(map(str.lower, lemmas))


@lru_cache(maxsize=2**12)
def without_subtype(label: str) -> str:
    return label.partition(":")[0]


@lru_cache(maxsize=2**14)
def _feature_values(feats: str) -> frozenset[tuple[str, str]]:
    """Turn "PronType=Int,Rel" into {("PronType", "Int"), ("PronType", "Rel")}."""
    pairs: set[tuple[str, str]] = set()
    for item in feats.split("|"):
        name, _, values = item.partition("=")
        pairs.update((name, value) for value in values.split(","))
    return frozenset(pairs)
