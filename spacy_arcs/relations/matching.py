"""The matches of a `DependencyMatcher` pattern, found by following its arcs.

spaCy's own matcher tries every combination of the words that fit the nodes, which for three nodes
takes time in the cube of a sentence's length, however few the matches.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ..syntax.enhanced import Graph
from ..trees import ROOT

# An operator names the kin to look among, and perhaps how far from the first word they must lie.
_SYNONYMS = {".": "sentence+", ".*": "sentence++", ";": "sentence-", ";*": "sentence--"}
_PLACES: dict[str, Callable[[int], bool]] = {
    "": lambda distance: True,
    "+": lambda distance: distance == 1,
    "++": lambda distance: distance > 0,
    "-": lambda distance: distance == -1,
    "--": lambda distance: distance < 0,
}


class ArcFollower:
    def __init__(self, doc: Doc, graph: Graph, tokens: Sequence[int]) -> None:
        """`tokens` has the index in `doc` of each of the graph's words."""
        self._tokens, self._roots, self._allowance = tokens, graph.tree.roots, graph.allowance
        self.word_of = {token: word for word, token in enumerate(tokens)}
        # A pattern speaks of the Doc's own arcs, which a Tree changes for UD 1.
        self._heads = [ROOT] * len(tokens)
        self._children: dict[int, list[int]] = defaultdict(list)
        self._sentences: dict[int, list[int]] = defaultdict(list)
        for word, token in enumerate(tokens):
            self._sentences[self._roots[word]].append(word)
            head = self.word_of.get(doc[token].head.i, word)
            if head != word and self._roots[word] != word:
                self._heads[word] = head
                self._children[head].append(word)

    def matches(
        self, pattern: Sequence[Mapping[str, Any]], fitting: Sequence[set[int]]
    ) -> Iterator[tuple[int, ...]]:
        """Yield a word for each node. `fitting` has the words that each node's attributes allow."""
        names = [node["RIGHT_ID"] for node in pattern]
        followed: dict[tuple[int, int], list[int]] = {}
        pending: list[tuple[int, ...]] = [(word,) for word in sorted(fitting[0], reverse=True)]
        while pending:
            match = pending.pop()
            if (index := len(match)) == len(pattern):
                yield match
                continue
            left = match[names.index(pattern[index]["LEFT_ID"])]
            if (index, left) not in followed:
                related = self._related(left, pattern[index]["REL_OP"])
                followed[index, left] = sorted(fitting[index].intersection(related), reverse=True)
            self._allowance.spend(left, len(followed[index, left]))
            pending += [(*match, word) for word in followed[index, left]]

    def _related(self, word: int, rel_op: str) -> list[int]:
        rel_op = _SYNONYMS.get(rel_op, rel_op)
        kind = rel_op.rstrip("+-")
        place = rel_op.removeprefix(kind)
        kin = self._kin(word, kind, is_adjacent=len(place) == 1)
        self._allowance.spend(word, len(kin))
        is_placed, tokens = _PLACES[place], self._tokens
        return [other for other in kin if is_placed(tokens[other] - tokens[word])]

    def _kin(self, word: int, kind: str, *, is_adjacent: bool) -> list[int]:
        heads, roots = self._heads, self._roots
        if kind == "<":
            return [] if heads[word] == ROOT else [heads[word]]
        if kind == ">":
            return self._children[word]
        if kind == "<<":
            ancestors = []
            while (word := heads[word]) != ROOT:
                ancestors.append(word)
            return ancestors
        if kind == ">>":
            descendants = [*self._children[word]]
            for other in descendants:
                descendants += self._children[other]
            return descendants
        neighbours = [other for other in (word - 1, word + 1) if 0 <= other < len(heads)]
        if kind == "$":
            head = word if heads[word] == ROOT else heads[word]  # to spaCy, a root is its own head
            if is_adjacent:
                return [other for other in neighbours if heads[other] == head]
            return self._children[head]
        if is_adjacent:
            return [other for other in neighbours if roots[other] == roots[word]]
        return self._sentences[roots[word]]
