"""The factory of `arc_relations`. Every `import spacy` loads this, so it must stay light."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc


def register_extension(*, force: bool = False) -> None:
    """Make `doc._.relations` exist. Another plugin's extension of that name yields only to `force`.

    Importing does not do it, or it would clash with such plugins in pipelines that never use ours.
    """
    from .extractor import get_relations

    if force or not Doc.has_extension("relations"):
        Doc.set_extension("relations", getter=get_relations, force=True)


@Language.factory(
    "arc_relations",
    requires=["token.head", "token.dep", "token.pos", "token.lemma"],
    assigns=["doc._.relations"],
    default_config={
        "predicates": None,
        "prepositional": False,
        "clausal": False,
        "min_confidence": 0.0,
        "subject_types": None,
        "object_types": None,
    },
)
def make_arc_relations(
    nlp: Language,
    name: str,
    predicates: list[str] | None,
    prepositional: bool,
    clausal: bool,
    min_confidence: float,
    subject_types: list[str] | str | None,
    object_types: list[str] | str | None,
) -> Any:
    from ..doc.noun_chunks import follow_ud_labels
    from .extractor import RelationExtractor

    follow_ud_labels(nlp.vocab)
    register_extension(force=True)
    extractor = RelationExtractor(
        predicates,
        prepositional=prepositional,
        clausal=clausal,
        min_confidence=min_confidence,
        subject_types=subject_types,
        object_types=object_types,
    )
    extractor.name = name
    extractor.set_error_handler(nlp.default_error_handler)
    return extractor
