"""A sentence, or a run of them, as lists that rules can walk quickly."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

from ..treebank.sentence import DEPREL, FEATS, FORM, LEMMA, UPOS, Sentence
from ..trees import ROOT
from .brackets import Brackets

NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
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


class Tree:
    """Each list has an item for each word. `heads` is as `trees` describes."""

    def __init__(
        self,
        forms: list[str],
        lemmas: list[str],
        upos: list[str],
        feats: list[str],
        heads: list[int],
        labels: list[str],
    ) -> None:
        self.forms, self.lemmas, self.upos, self.feats = forms, lemmas, upos, feats
        self.heads = heads
        self.labels = list(map(_FROM_UD_1.get, labels, labels))
        self.relations = list(map(without_subtype, self.labels))
        # UD 1 hangs a conjunction from the first conjunct, and UD 2 from the one that follows it.
        following: dict[int, int] = {}
        for word in range(len(heads) - 1, -1, -1) if "cc" in self.relations else ():
            if self.relations[word] == "conj":
                following[heads[word]] = word
            elif self.relations[word] == "cc" and heads[word] < word:
                heads[word] = following.get(heads[word], heads[word])
        self.children: list[list[int]] = [[] for _ in heads]
        # Every word, each after its head. A cycle's words are left out.
        self.top_down: list[int] = []
        for word, head in enumerate(heads):
            (self.children[head] if head > ROOT else self.top_down).append(word)
        self.roots = roots = list(range(len(heads)))  # that of each word's sentence
        for word in self.top_down:
            self.top_down += self.children[word]
            if heads[word] > ROOT:
                roots[word] = roots[heads[word]]
        self._dependents: dict[tuple[int, Relations], list[int]] = {}

    @classmethod
    def from_sentence(cls, sentence: Sentence) -> "Tree":
        columns = list(map(list, zip(*sentence.words(), strict=True)))
        values = (columns[index] for index in (FORM, LEMMA, UPOS, FEATS))
        return cls(*values, heads=sentence.heads(), labels=columns[DEPREL])  # type: ignore[misc]

    @cached_property
    def brackets(self) -> Brackets:
        return Brackets(self.forms, self.upos, self.roots)

    @cached_property
    def sentence_lengths(self) -> Counter[int]:
        """Count the words under each root."""
        return Counter(self.roots)

    @cached_property
    def ranks(self) -> tuple[list[int], list[int]]:
        """Number the words depth first. Return each one's rank, and the rank after its subtree."""
        sizes, ranks, n_ranked = [1] * len(self.heads), [0] * len(self.heads), 0
        for word in reversed(self.top_down):
            if self.heads[word] > ROOT:
                sizes[self.heads[word]] += sizes[word]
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
        """Return those attached by one of `relations`, whatever its subtype. Do not change it."""
        children = self.children[head]
        if len(children) <= WIDE:
            return [word for word in children if self.relations[word] in relations]
        if (head, relations) not in self._dependents:
            found = [word for word in children if self.relations[word] in relations]
            self._dependents[head, relations] = found
        return self._dependents[head, relations]

    def chain_tops(self, relation: str) -> dict[int, int]:
        """Map each word attached by `relation` to its nearest ancestor that is not."""
        tops: dict[int, int] = {}
        if relation not in self.relations:
            return tops
        for word in self.top_down:
            if self.relations[word] == relation and (head := self.heads[word]) > ROOT:
                tops[word] = tops.get(head, head)
        return tops

    def subtree(self, head: int) -> Iterator[int]:
        """In no fixed order. Unlike spaCy's, it is right where arcs cross."""
        pending = [head]
        while pending:
            yield (word := pending.pop())
            pending += self.children[word]

    def lemma(self, word: int) -> str:
        """In lower case; the form's if there is none."""
        lemma = self.lemmas[word]
        return (self.forms[word] if lemma in ("", "_") else lemma).lower()

    def has(self, word: int, feature: str, value: str) -> bool:
        return (feature, value) in _feature_values(self.feats[word])


@lru_cache(maxsize=2**12)
def without_subtype(label: str) -> str:
    return label.partition(":")[0]


@lru_cache(maxsize=2**14)
def _feature_values(feats: str) -> frozenset[tuple[str, str]]:
    pairs = (item.partition("=") for item in feats.split("|"))
    return frozenset((name, value) for name, _, values in pairs for value in values.split(","))
