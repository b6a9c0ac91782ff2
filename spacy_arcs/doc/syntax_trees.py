"""A parsed Doc as a `Tree` of its words. Whitespace is no word, and a fused token holds several."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from spacy import attrs
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..syntax.brackets import Stretch
from ..syntax.tree import Entity, Tree, plain_lemmas
from ..trees import ROOT, contract, shift
from .batch import NO_START, DocBatch
from .spans import SpanWindow, whole_sentences
from .words import Words, read_words, word_forms

_ADVICE = "Parse it with arc_parser, or read it with spacy_arcs.read_conllu."
# A Doc is refused if none of its words has one of these.
_REQUIRED = {"deprel": "parse", "upos": "UPOS tags", "lemma": "lemmas"}

# spaCy's values for ENT_IOB.
_INSIDE, _BEGINS = 1, 3

# Labels of spaCy's English and German pipelines that no version of UD has.
NOT_UD = frozenset(
    {"acomp", "agent", "attr", "dative", "npadvmod", "pcomp", "pobj", "poss", "prep", "prt"}
    | {"relcl", "mo", "nk", "oa", "sb"}
)


class DocTree(NamedTuple):
    """This holds a tree, and says which Token holds each of its words.

    "va au port" has four words in three Tokens:

        tree.forms  va  à   le  port
        tokens      0   1   1   2
        starts      0   3   3   6
        texts       va  au  au  port
    """

    tree: Tree
    tokens: list[int]  # the Token's index in the Doc
    starts: list[int]  # where the Token begins in the Doc's text
    texts: list[str]  # the Token's text

    def characters(self, first: int, stop: int) -> tuple[int, int]:
        """Return where the Tokens that hold these words begin and end in the Doc's text."""
        return self.starts[first], self.starts[stop - 1] + len(self.texts[stop - 1])

    def whole_tokens(self, head: int, first: int, stop: int) -> Stretch:
        """Drop from a stretch's ends any token that it has only part of, unless `head` is in that.

        So "le port" becomes "port" in "au port", whose "à" is no part of the phrase.
        """
        tokens = self.tokens
        while first > 0 and tokens[first - 1] == tokens[first] != tokens[head]:
            first += 1
        while stop < len(tokens) and tokens[stop] == tokens[stop - 1] != tokens[head]:
            stop -= 1
        return first, stop

    def top_words(self) -> dict[int, int]:
        """Map each Token to the word whose arc and tags it shows."""
        word_of = {token: word for word, token in enumerate(self.tokens)}
        if len(word_of) == len(self.tokens):
            return word_of
        tops, _ = contract(np.array(self.tree.heads), np.array(self.tokens))
        return dict(zip(word_of, tops.tolist(), strict=True))


class DocWords:
    """This holds the words of one Doc or Span, from which the tree of any sentence can be built."""

    def __init__(
        self,
        doclike: Doc | SpanWindow,
        labels: dict[str, list[str]],
        *,
        forms: list[str],
        heads: list[int],
        tokens: list[int],
        starts: list[int],
        texts: list[str],
        openings: list[int],
    ) -> None:
        """Each list has an item for each word, but `openings` has each sentence's first word."""
        blank = [""] * len(forms)
        self.forms = forms
        self.lemmas = plain_lemmas(forms, labels["lemma"]) if "lemma" in labels else blank
        self.upos = labels["upos"]
        self.first_token = doclike.span.start if isinstance(doclike, SpanWindow) else 0
        self.sentences = list(pairwise([*openings, len(forms)]))  # no arc leaves any of these
        self._doclike = doclike
        self._feats = labels.get("feats", blank)
        self._labels = labels["deprel"]
        self._heads = heads
        self._tokens = tokens
        self._starts = starts
        self._texts = texts

    @cached_property
    def entities(self) -> list[Entity]:
        return _read_entities(self._doclike, self._tokens)

    def tree(self, first: int, stop: int) -> DocTree:
        """Build the tree of these words, which are whole sentences, counting from the first."""
        its = slice(first, stop)
        heads, tokens, starts = self._heads[its], self._tokens[its], self._starts[its]
        if first:
            heads = [head - first if head > ROOT else head for head in heads]
        if self.first_token:
            tokens = [self.first_token + token for token in tokens]
        tree = Tree(
            self.forms[its],
            self.lemmas[its],
            self.upos[its],
            self._feats[its],
            heads,
            self._labels[its],
            self._entities_within(first, stop),
            starts,
        )
        return DocTree(tree, tokens, starts, self._texts[its])

    def _entities_within(self, first: int, stop: int) -> list[Entity]:
        low = bisect_right(self.entities, first, key=attrgetter("stop"))
        high = bisect_left(self.entities, stop, key=attrgetter("first"))
        return [
            Entity(max(start, first) - first, min(end, stop) - first, label)
            for start, end, label in self.entities[low:high]
        ]


class TreeReader:
    """This reads the words of many Docs at once, and builds each Doc's tree when asked for it.

    For a Span, it reads all the sentences that the Span touches. It reads the labels that
    `label_names` names, of which "deprel" and "upos" must be two, and leaves the others blank.
    """

    def __init__(self, doclikes: Sequence[Doc | Span], label_names: Sequence[str]) -> None:
        self._docs: list[Any] = list(map(_readable, doclikes))
        batch = DocBatch(self._docs)
        words = read_words(batch)
        token_of = words.token_of
        bounds = token_of.searchsorted(batch.token_bounds)
        positions = batch.positions[token_of]
        doc_of = batch.doc_at[positions]
        self._bounds = bounds.tolist()
        # These lists have an item for each word. Heads and tokens count from their Doc's start.
        self._heads = shift(words.heads, -bounds[doc_of]).tolist()
        self._tokens = (positions - batch.bounds[doc_of]).tolist()
        self._openings = (words.starts != NO_START).nonzero()[0].tolist()
        self._starts = batch.offsets[token_of].tolist()
        self._labels = _label_strings(batch, words, label_names)
        self._forms = self._texts = word_forms(batch, words)
        if words.fused_forms:
            self._texts = list(map(batch.form, token_of.tolist()))

    def words(self, index: int) -> DocWords:
        """Return the words of the Doc with this index, or refuse it if it has no UD parse."""
        first, stop = self._bounds[index : index + 2]
        its = slice(first, stop)
        labels = {name: strings[its] for name, strings in self._labels.items()}
        if first < stop:
            _check_labels(labels)
        low, high = bisect_left(self._openings, first), bisect_left(self._openings, stop)
        return DocWords(
            self._docs[index],
            labels,
            forms=self._forms[its],
            heads=self._heads[its],
            tokens=self._tokens[its],
            starts=self._starts[its],
            texts=self._texts[its],
            openings=[word - first for word in self._openings[low:high]],
        )

    def tree(self, index: int) -> DocTree:
        """Build one tree of all the sentences of the Doc with this index."""
        words = self.words(index)
        return words.tree(0, len(words.forms))


def _label_strings(batch: DocBatch, words: Words, names: Sequence[str]) -> dict[str, list[str]]:
    """Turn the words' labels from ids into strings, looking each different id up once."""
    strings, index_of = batch.strings(np.concatenate([words.labels[name] for name in names]))
    rows = np.array(strings, object)[index_of].reshape(len(names), -1)
    return dict(zip(names, rows.tolist(), strict=True))


def _read_entities(doclike: Doc | SpanWindow, tokens: list[int]) -> list[Entity]:
    """Return the entities as stretches of words. `tokens` has the Token of each word."""
    source: Any = doclike.span if isinstance(doclike, SpanWindow) else doclike
    marks, types = source.to_array([attrs.ENT_IOB, attrs.ENT_TYPE]).T
    runs: list[list[int]] = []  # each has its first Token, and the one after its last
    for token in types.nonzero()[0].tolist():
        if runs and runs[-1][1] == token and marks[token] == _INSIDE:
            runs[-1][1] += 1
        elif marks[token] in (_INSIDE, _BEGINS):
            runs.append([token, token + 1])
    strings = doclike.vocab.strings
    entities = [
        Entity(bisect_left(tokens, start), bisect_left(tokens, end), strings[types[start]])
        for start, end in runs
    ]
    return [entity for entity in entities if entity.first < entity.stop]  # not just whitespace


def _readable(doclike: Doc | Span) -> Doc | SpanWindow:
    if isinstance(doclike, Doc):
        return doclike
    if not isinstance(doclike, Span):
        raise TypeError(f"expected a parsed Doc or Span, not {type(doclike).__name__}")
    if len(doclike) and doclike[0].has_dep():
        return SpanWindow(whole_sentences(doclike))
    return SpanWindow(doclike)


def _check_labels(labels: dict[str, list[str]]) -> None:
    if foreign := NOT_UD.intersection(labels["deprel"]):
        names = ", ".join(sorted(foreign))
        raise InputError(f"this Doc has spaCy's own labels ({names}), not UD's. {_ADVICE}")
    for name, description in _REQUIRED.items():
        if name in labels and not any(labels[name]):
            raise InputError(f"this Doc has no {description}. {_ADVICE}")
