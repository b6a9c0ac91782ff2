"""The matches of a `DependencyMatcher` pattern, found by following its arcs.

spaCy's own matcher tries every combination of the words that fit the nodes, which for three nodes
takes time in the cube of a sentence's length, however few the matches.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ..syntax.allowance import Allowance
from ..syntax.tree import Tree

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
    """This matches patterns in the part of a Doc that a tree covers.

    A pattern speaks of the Doc's own Tokens and arcs. Those are not always the tree's, which has
    the words of a fused token and mends UD 1. So all is done by Token, and `word_of` leads back.
    """

    def __init__(
        self, doc: Doc, tree: Tree, word_of: Mapping[int, int], allowance: Allowance
    ) -> None:
        self._word_of = word_of
        self._allowance = allowance
        self._roots = {token: tree.roots[word] for token, word in word_of.items()}
        self._heads: dict[int, int] = {}  # a root has none
        self._children: dict[int, list[int]] = defaultdict(list)
        self._sentences: dict[int, list[int]] = defaultdict(list)  # by root
        for token, word in word_of.items():
            self._sentences[self._roots[token]].append(token)
            head = doc[token].head.i
            if head in word_of and head != token and self._roots[token] != word:
                self._heads[token] = head
                self._children[head].append(token)

    def matches(
        self, pattern: Sequence[Mapping[str, Any]], fitting: Sequence[set[int]]
    ) -> Iterator[tuple[int, ...]]:
        """Yield a word for each node. `fitting` has the Tokens that each node's attributes allow.

        A match grows by a node at a time. For `verb > subject, verb > object` it begins as (verb,),
        becomes (verb, subject) for each fitting child of that verb, and then takes an object.
        """
        names = [node["RIGHT_ID"] for node in pattern]
        followed: dict[tuple[int, int], list[int]] = {}  # by the node, and the Token it starts at
        # This is a stack, so all goes on it in reverse, to come off in the order of the text.
        pending: list[tuple[int, ...]] = [(token,) for token in sorted(fitting[0], reverse=True)]
        while pending:
            match = pending.pop()
            index = len(match)
            if index == len(pattern):
                yield tuple(self._word_of[token] for token in match)
                continue
            left = match[names.index(pattern[index]["LEFT_ID"])]
            if (index, left) not in followed:
                related = self._related(left, pattern[index]["REL_OP"])
                followed[index, left] = sorted(fitting[index].intersection(related), reverse=True)
            self._allowance.spend(self._word_of[left], len(followed[index, left]))
            pending += [(*match, token) for token in followed[index, left]]

    def _related(self, token: int, rel_op: str) -> list[int]:
        """Apply an operator. In ">++", the kind ">" means children, and "++" to the right."""
        rel_op = _SYNONYMS.get(rel_op, rel_op)
        kind = rel_op.rstrip("+-")
        place = rel_op.removeprefix(kind)
        if kind in ("$", "sentence") and place in ("+", "-"):
            kin = self._adjacent_kin(token, kind)
        else:
            kin = self._kin(token, kind)
        self._allowance.spend(self._word_of[token], len(kin))
        is_placed = _PLACES[place]
        return [other for other in kin if is_placed(other - token)]

    def _kin(self, token: int, kind: str) -> list[int]:
        heads = self._heads
        if kind == "<":
            return [heads[token]] if token in heads else []
        if kind == ">":
            return self._children[token]
        if kind == "<<":
            ancestors = []
            while token in heads:
                token = heads[token]
                ancestors.append(token)
            return ancestors
        if kind == ">>":
            descendants = list(self._children[token])
            for other in descendants:  # the list grows as it is read
                descendants += self._children[other]
            return descendants
        if kind == "$":
            return self._children[heads.get(token, token)]  # to spaCy, a root is its own head
        return self._sentences[self._roots[token]]

    def _adjacent_kin(self, token: int, kind: str) -> list[int]:
        """Try just the two neighbours, rather than every sibling or the whole sentence."""
        neighbours = token - 1, token + 1
        if kind == "$":
            head = self._heads.get(token, token)
            return [other for other in neighbours if self._heads.get(other) == head]
        return [other for other in neighbours if self._roots.get(other) == self._roots[token]]
