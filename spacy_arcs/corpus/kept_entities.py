"""The entities of CoNLL-U whose annotation is kept: the file's own, or else the model's."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from spacy.attrs import DEP
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..doc.entities import ATTRIBUTES

# What an output wants of a sentence that keeps its annotation. With "none", `NER=` is not even
# read. With "own", it gets the entities of its file. With "all", it gets the model's if the file
# has none, and with "fitting" too, but only if the model seems to know the language.
EntityNeed = Literal["none", "own", "fitting", "all"]

# The share of a treebank's relations on which a model of its language agrees with it, at least.
_LEAST_AGREEMENT = 0.5


def finds_entities(nlp: Language) -> bool:
    """Ask a pipeline by trying it, since any of its components may set entities."""
    return nlp("Owls hunt.").has_annotation("ENT_IOB")


def knows_language(parsed: Sequence[Doc], gold: Sequence[Doc]) -> bool:
    """Judge a model by its parses of a treebank, because CoNLL-U does not name its language."""
    pairs = (pair for pair in zip(parsed, gold, strict=True) if len(pair[0]) == len(pair[1]))
    agrees = [ours.to_array(DEP) == theirs.to_array(DEP) for ours, theirs in pairs]
    return not agrees or bool(np.concatenate(agrees).mean() >= _LEAST_AGREEMENT)


def copy_entities(source: Doc, target: Doc) -> None:
    """Replace the entities of `target` by those of another Doc with the same text."""
    if len(source) == len(target):
        values: Any = source.to_array(ATTRIBUTES)
        target.from_array(ATTRIBUTES, values)
        return
    # A component has merged or split the Tokens of one of them.
    spans = (
        target.char_span(entity.start_char, entity.end_char, entity.label, alignment_mode="expand")
        for entity in source.ents
    )
    target.set_ents(filter_spans(filter(None, spans)))
