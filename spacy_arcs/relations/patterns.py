"""A user's own relations, as `DependencyMatcher` patterns."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import PathLike, read_json
from ..graph.enhanced import Graph
from ..trees import NONE
from .rules import Frame

Patterns = PathLike | Iterable[Mapping[str, Any]]


class PatternRules:
    def __init__(self) -> None:
        self.rules: list[dict[str, Any]] = []
        self._matcher: DependencyMatcher | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_matcher": None}

    def add(self, patterns: Patterns) -> None:
        """Add rules, from a list or a .json or .jsonl file. If one is faulty, none is added."""
        is_file = isinstance(patterns, str | os.PathLike)
        rules: Any = read_json(patterns) if is_file else patterns  # type: ignore[arg-type]
        if isinstance(rules, Mapping):
            rules = [rules]
        checked = []
        for number, rule in enumerate(rules if isinstance(rules, Iterable) else [rules], 1):
            try:
                checked.append(_check(rule))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                place = f"{patterns}, " * is_file
                raise InputError(f"{place}rule {number}: {error}") from None
        self.rules += checked
        self._matcher = None

    def find_frames(self, doc: Doc | Span, graph: Graph, tokens: Sequence[int]) -> Iterator[Frame]:
        """`tokens` has the index in `doc` of each of the graph's words."""
        if self._matcher is None or self._matcher.vocab is not doc.vocab:
            self._matcher = DependencyMatcher(doc.vocab)
            for index, rule in enumerate(self.rules):
                doc.vocab.strings.add(f"rule {index}", allow_transient=False)  # type: ignore[call-arg]
                self._matcher.add(f"rule {index}", [rule["pattern"]])
        word_of = {token: word for word, token in enumerate(tokens)}
        try:
            matches = self._matcher(doc.doc)
        except (re.error, AttributeError) as error:  # the matcher meets these only when it runs
            raise InputError(f"a relation pattern is faulty: {error}") from None
        for key, matched in matches:
            if not all(token in word_of for token in matched):  # whitespace, or outside a Span
                continue
            rule = self.rules[int(doc.vocab.strings[key].split()[1])]
            nodes = {
                node["RIGHT_ID"]: word_of[i]
                for node, i in zip(rule["pattern"], matched, strict=True)
            }
            word = nodes.get("predicate", NONE)
            obliques = [] if word == NONE else graph.arguments(word, ("obl", "iobj"))
            subjects, objects = (
                graph.with_conjuncts(nodes[role]) for role in ("subject", "object")
            )
            others = [other for other in obliques if other not in (*subjects, *objects)]
            predicate = rule.get("predicate") or graph.tree.lemma(word)
            yield Frame(rule["name"], predicate, word, subjects, objects, others, (), word)


def _check(rule: Any) -> dict[str, Any]:
    if not isinstance(rule, Mapping) or not {"name", "pattern"} <= rule.keys() <= {
        "name",
        "pattern",
        "predicate",
    }:
        raise ValueError('expected the keys "name", "pattern" and perhaps "predicate"')
    if not all(isinstance(rule.get(key, ""), str) for key in ("name", "predicate")):
        raise ValueError('"name" and "predicate" should be strings')
    DependencyMatcher(Vocab(), validate=True).add("rule", [rule["pattern"]])
    needed = {"subject", "object"} | (set() if rule.get("predicate") else {"predicate"})
    if missing := sorted(needed - {node["RIGHT_ID"] for node in rule["pattern"]}):
        raise ValueError(f"the pattern needs a node whose RIGHT_ID is {missing[0]!r}")
    return dict(rule)
