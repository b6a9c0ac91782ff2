"""A tree that is being mended."""

from ...trees import NONE, ROOT
from ..kinds import is_name
from ..tree import Tree
from ..word_lists import WordLists

# A word is not moved under one that lies deeper than this, since each move checks for a cycle.
_DEEPEST = 50


class Draft:
    """Each repair looks at the tree as it was given, and writes to these copies of its lists."""

    def __init__(self, tree: Tree, lists: WordLists) -> None:
        self.tree = tree
        self.lists = lists
        self.heads = list(tree.heads)
        self.labels = list(tree.labels)
        self.upos = list(tree.upos)

    def move(self, word: int, head: int, label: str) -> None:
        """Hang a word from a new head, unless that head is below it."""
        above = head
        for _ in range(_DEEPEST):
            if above == word:
                return
            if above <= ROOT:
                self.heads[word], self.labels[word] = head, label
                return
            above = self.heads[above]

    def name_before(self, word: int) -> int:
        """Return the head of the name that ends just before a word, or before its comma."""
        tree = self.tree
        last = word - 2 if tree.forms[word - 1] == "," else word - 1
        if last < 0 or tree.roots[last] != tree.roots[word] or not is_name(tree, last, self.lists):
            return NONE
        return tree.heads[last] if tree.relations[last] == "flat" else last

    def name_before_comma(self, word: int) -> int:
        """Return the head of the name from which a comma sets off this word's phrase."""
        comma = self.comma_before(word)
        return NONE if comma == NONE else self.name_before(comma + 1)

    def comma_before(self, word: int) -> int:
        """Return the comma that opens this word's phrase or stands just before it, or NONE."""
        forms = self.tree.forms
        first = self.opening(word)
        comma = first if forms[first] == "," else first - 1
        return comma if 0 < comma < word and forms[comma] == "," else NONE

    def opening(self, word: int) -> int:
        """Return the first word of the phrase that a word heads."""
        children = self.tree.children
        first = word
        for _ in range(_DEEPEST):
            if not children[first] or children[first][0] > first:
                break
            first = children[first][0]
        return first
