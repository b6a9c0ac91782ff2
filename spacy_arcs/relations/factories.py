"""The factory of `arc_relations`. Like `pipeline.factories`, it must stay light to import."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory(
    "arc_relations",
    requires=["token.head", "token.dep", "token.pos", "token.lemma"],
    assigns=["doc._.relations"],
    default_config={
        "predicates": None,
        "prepositional": False,
        "clausal": False,
        "min_confidence": 0.0,
    },
)
def make_arc_relations(
    nlp: Language,
    name: str,
    predicates: list[str] | None,
    prepositional: bool,
    clausal: bool,
    min_confidence: float,
) -> Any:
    from ..pipeline.noun_chunks import follow_ud_labels
    from .extractor import RelationExtractor, get_relations

    follow_ud_labels(nlp.vocab)
    # Only here, or it would clash with other plugins in pipelines that never use this one.
    Doc.set_extension("relations", getter=get_relations, force=True)
    return RelationExtractor(
        predicates, prepositional=prepositional, clausal=clausal, min_confidence=min_confidence
    )
