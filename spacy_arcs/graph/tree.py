"""A sentence, or a run of them, as lists that rules can walk quickly."""

from collections.abc import Container, Iterator
from functools import lru_cache

from ..treebank.sentence import DEPREL, FEATS, FORM, LEMMA, UPOS, Sentence
from ..trees import ROOT

NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})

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
        self.top_down: list[
            int
        ] = []  # every word, each after its head; a cycle's words are left out
        for word, head in enumerate(heads):
            (self.children[head] if head > ROOT else self.top_down).append(word)
        for word in self.top_down:
            self.top_down += self.children[word]

    @classmethod
    def from_sentence(cls, sentence: Sentence) -> "Tree":
        columns = list(map(list, zip(*sentence.words(), strict=True)))
        values = (columns[index] for index in (FORM, LEMMA, UPOS, FEATS))
        return cls(*values, heads=sentence.heads(), labels=columns[DEPREL])  # type: ignore[misc]

    def dependents(self, head: int, relations: Container[str]) -> list[int]:
        """Those attached by one of `relations`, whatever its subtype."""
        return [word for word in self.children[head] if self.relations[word] in relations]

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
