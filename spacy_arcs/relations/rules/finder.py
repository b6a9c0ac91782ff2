"""Which rule each word sets off."""

from collections.abc import Iterator

from ...syntax.enhanced import Graph
from ...syntax.tree import NOMINAL
from . import nouns, verbs
from .frame import Frame
from .triggers import Triggers


def find_frames(graph: Graph, triggers: Triggers | None) -> Iterator[Frame]:
    """Yield the frames of all the built-in rules, in the order of the words that set them off.

    If there are `triggers`, only those words do so, and any copula, whose adjective may be one.
    """
    tree = graph.tree
    for word, (upos, relation) in enumerate(zip(tree.upos, tree.relations, strict=True)):
        if relation == "cop":
            yield from verbs.copula(graph, word)
        elif triggers and not triggers.include(tree.lemma(word)):
            continue
        elif upos == "VERB":
            if relation == "amod" or verbs.is_hyphenated_participle(graph, word):
                yield from verbs.participle(graph, word)
            elif relation not in ("case", "compound", "mark"):
                yield from verbs.verb_frames(graph, word)
        elif upos in NOMINAL:
            if upos != "PRON":
                yield from nouns.noun_frames(graph, word)
            if relation == "appos" or tree.labels[word] == "nmod:desc":
                yield from nouns.apposition(graph, word)
            elif tree.labels[word] == "nmod:poss" and upos != "PRON":
                yield from nouns.possessive(graph, word)
