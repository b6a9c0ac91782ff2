"""A page of trees as the output of a run."""

from collections.abc import Iterable

from ..files import PathLike, writing
from ..render.tree_page import tree_figures, tree_page_around
from ..treebank.sentence import Sentence
from .outputs import ParseEncoder


class PageEncoder(ParseEncoder):
    """The pieces are CoNLL-U, and are drawn as they are written."""

    def write(self, pieces: Iterable[bytes], path: PathLike | None) -> None:
        blocks = (block for piece in pieces for block in piece.decode().split("\n\n") if block)
        with writing(path) as file:
            figures = (tree_figures([Sentence.from_text(block)]) for block in blocks)
            file.writelines(tree_page_around(figures))
