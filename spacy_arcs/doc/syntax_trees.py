"""A parsed Doc as a `Tree`, with a word for each Token that is not whitespace."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy import attrs
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..syntax.tree import Tree
from ..trees import ROOT

_ATTRS = [attrs.ORTH, attrs.LEMMA, attrs.POS, attrs.MORPH, attrs.DEP, attrs.IDX, attrs.HEAD]
_ADVICE = "Parse it with arc_parser, or read it with spacy_arcs.read_conllu."

# Labels of spaCy's English and German pipelines that no version of UD has.
_ENGLISH_LABELS = ("acomp", "agent", "attr", "dative", "npadvmod", "pcomp", "pobj", "poss", "prep")
NOT_UD = frozenset(map(get_string_id, (*_ENGLISH_LABELS, "prt", "relcl", "mo", "nk", "oa", "sb")))


class DocTree(NamedTuple):
    tree: Tree
    tokens: Sequence[int]  # each word's index in the Doc
    offsets: list[int]  # and where it begins in the text


def read_tree(doclike: Doc | Span, *, needs_lemmas: bool) -> DocTree:
    """For a Span, that of all the sentences that it touches."""
    if not isinstance(doclike, Doc | Span):
        raise TypeError(f"expected a parsed Doc or Span, not {type(doclike).__name__}")
    start = 0
    if isinstance(doclike, Span) and len(doclike):
        if doclike[0].has_dep():
            doclike = doclike.doc[doclike[0].sent.start : doclike[-1].sent.end]
        start = doclike.start
    table: Any = doclike.to_array(_ATTRS)  # type: ignore[union-attr]
    string: Any = doclike.vocab.strings.__getitem__
    forms = list(map(string, table[:, 0].tolist()))
    steps = table[:, -1].view(np.int64).tolist()
    heads = [token + step if step else ROOT for token, step in enumerate(steps)]
    tokens: Sequence[int] = range(len(forms))
    if isinstance(doclike, Span) or any(map(str.isspace, forms)):
        tokens = [token for token in tokens if not forms[token].isspace()]
        word_of = {token: word for word, token in enumerate(tokens)}
        table, forms = table[tokens], [forms[token] for token in tokens]
        heads = [word_of.get(heads[token], ROOT) for token in tokens]
        tokens = [start + token for token in tokens]
    lemmas, upos, feats, deps, offsets = table[:, 1:-1].T.tolist()
    if foreign := NOT_UD.intersection(deps):
        names = ", ".join(sorted(map(string, foreign)))
        raise InputError(f"this Doc has spaCy's own labels ({names}), not UD's. {_ADVICE}")
    needs = {"parse": deps, "UPOS tags": upos, "lemmas": lemmas if needs_lemmas else deps}
    for what, column in needs.items():
        if forms and not any(column):
            raise InputError(f"this Doc has no {what}. {_ADVICE}")
    name = {key: string(key) for key in {*upos, *feats, *deps}}.__getitem__
    upos, feats, labels = (list(map(name, column)) for column in (upos, feats, deps))
    tree = Tree(forms, list(map(string, lemmas)), upos, feats, heads, labels)
    return DocTree(tree, tokens, offsets)
