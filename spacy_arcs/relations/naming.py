"""Which entity an argument stands for."""

from spacy.tokens import Doc, Span

from ..doc.syntax_trees import DocTree
from ..syntax.enhanced import Graph
from .relation import entity_at


class Namer:
    """This finds the entities that the words of one tree stand for."""

    def __init__(self, doc: Doc, doc_tree: DocTree, graph: Graph) -> None:
        self.doc = doc
        self.doc_tree = doc_tree
        self.graph = graph

    def entity(self, word: int) -> Span | None:
        tree = self.graph.tree
        for other in word, *tree.dependents(word, ("appos",)):
            if entity := entity_at(self.doc[self.doc_tree.tokens[other]]):
                return entity
        return None
