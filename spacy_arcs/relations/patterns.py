"""A user's own relations, as `DependencyMatcher` patterns."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Any

from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..doc.syntax_trees import DocTree
from ..errors import InputError
from ..files import PathLike, read_json
from ..syntax.enhanced import Graph
from ..trees import NONE
from .matching import ArcFollower
from .rules import Frame

Patterns = PathLike | Iterable[Mapping[str, Any]]


class PatternRules:
    """This holds checked rules, each with a "name", a "pattern" and perhaps a "predicate"."""

    def __init__(self) -> None:
        self.rules: list[dict[str, Any]] = []
        self._matcher: Any = None  # a Matcher of single words, for each node of each rule

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_matcher": None}

    def add(self, patterns: Patterns) -> None:
        """Add rules, from a list or a .json or .jsonl file. If one is faulty, none is added."""
        is_file = isinstance(patterns, str | os.PathLike)
        rules: Any = read_json(patterns) if is_file else patterns  # type: ignore[arg-type]
        if isinstance(rules, Mapping) or not isinstance(rules, Iterable):
            rules = [rules]
        checked = []
        for number, rule in enumerate(rules, 1):
            try:
                checked.append(_check(rule))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                place = f"{patterns}, " if is_file else ""
                raise InputError(f"{place}rule {number}: {error}") from None
        self.rules += checked
        self._matcher = None

    def find_frames(self, doc: Doc, doc_tree: DocTree, graph: Graph) -> Iterator[Frame]:
        """Yield a frame for each match of each rule."""
        word_of = doc_tree.top_words()
        follower = ArcFollower(doc, doc_tree.tree, word_of, graph.allowance)
        fitting: dict[int, set[int]] = defaultdict(set)
        for key, token in self._match_nodes(doc, doc_tree.tokens[0], doc_tree.tokens[-1] + 1):
            if token in word_of:  # it is not whitespace
                fitting[key].add(token)
        keys = count(1)
        for rule in self.rules:
            names = [node["RIGHT_ID"] for node in rule["pattern"]]
            fitting_by_node = [fitting[next(keys)] for _ in names]
            for words in follower.matches(rule["pattern"], fitting_by_node):
                yield _frame(graph, rule, dict(zip(names, words, strict=True)))

    def _match_nodes(self, doc: Doc, start: int, stop: int) -> list[tuple[int, int]]:
        """Pair each node's number, from 1 through all the rules, with each token that fits."""
        if self._matcher is None or self._matcher.vocab is not doc.vocab:
            self._matcher = Matcher(doc.vocab)
            nodes = chain.from_iterable(rule["pattern"] for rule in self.rules)
            for key, node in enumerate(nodes, 1):
                self._matcher.add(key, [[node["RIGHT_ATTRS"]]])
        try:
            matches = self._matcher(doc[start:stop])
        except (re.error, AttributeError) as error:  # the matcher meets these only when it runs
            raise InputError(f"a relation pattern is faulty: {error}") from None
        return [(key, start + first) for key, first, _ in matches]


def _frame(graph: Graph, rule: Mapping[str, Any], nodes: Mapping[str, int]) -> Frame:
    word = nodes.get("predicate", NONE)
    obliques = [] if word == NONE else graph.arguments(word, ("obl", "iobj"))
    subjects = graph.with_conjuncts(nodes["subject"])
    objects = graph.with_conjuncts(nodes["object"])
    graph.allowance.spend(subjects[0], len(subjects) + len(objects) + len(obliques))
    main = {*subjects, *objects}
    others = [other for other in obliques if other not in main]
    predicate = rule.get("predicate") or graph.tree.lemma(word)
    return Frame(rule["name"], predicate, word, subjects, objects, others, clause=word)


def _check(rule: Any) -> dict[str, Any]:
    if not isinstance(rule, Mapping) or rule.keys() - {"predicate"} != {"name", "pattern"}:
        raise ValueError('expected the keys "name", "pattern" and perhaps "predicate"')
    if not all(isinstance(rule.get(key, ""), str) for key in ("name", "predicate")):
        raise ValueError('"name" and "predicate" should be strings')
    DependencyMatcher(Vocab(), validate=True).add("rule", [rule["pattern"]])
    needed = {"subject", "object"}
    if not rule.get("predicate"):
        needed.add("predicate")
    if missing := sorted(needed - {node["RIGHT_ID"] for node in rule["pattern"]}):
        raise ValueError(f"the pattern needs a node whose RIGHT_ID is {missing[0]!r}")
    return dict(rule)
