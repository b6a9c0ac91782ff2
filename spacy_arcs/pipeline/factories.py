"""Component factories.

spaCy imports this module, unguarded, whenever anyone creates a pipeline. So it imports only what
spaCy already has, and the components load inside the factories.
"""

from collections.abc import Callable
from typing import Any, Literal

from spacy.language import Language
from spacy.tokens import Token
from thinc.api import Model

DEFAULT_MODEL = {
    "@architectures": "spacy_arcs.ArcParser.v1",
    "tok2vec": {"@architectures": "spacy_arcs.GatedScanEncoder.v1"},
}


def get_confidence(token: Token) -> float | None:
    from ..doc.confidence import token_confidence

    return token_confidence(token)


# Here, so that Docs read from a DocBin have it in a pipeline with no parser too.
Token.set_extension("arc_confidence", getter=get_confidence, force=True)


@Language.factory(
    "arc_parser",
    assigns=[
        "token.head",
        "token.dep",
        "token.is_sent_start",
        "doc.sents",
        "token.pos",
        "token.tag",
        "token.morph",
        "token.lemma",
        "doc.ents",
        "token.ent_iob",
        "token.ent_type",
        "token._.arc_confidence",
    ],
    default_config={
        "model": DEFAULT_MODEL,
        "system": "arc-hybrid",
        "swap": None,
        "oracle": "dynamic",
        "loss": "likelihood",
        "exploration": 0.9,
        "exploration_ramp": [200, 200],
        "training_beam_width": 1,
        "beam_width": 1,
        "overwrite_sents": False,
        "overwrite_tags": False,
        "entities": None,
        "scorer": {"@scorers": "spacy_arcs.Scorer.v1"},
    },
    default_score_weights={
        "dep_uas": 0.5,
        "dep_las": 0.5,
        "dep_las_per_type": None,
        "sents_p": None,
        "sents_r": None,
        "sents_f": 0.0,
    },
)
def make_arc_parser(
    nlp: Language,
    name: str,
    model: Model,
    system: Literal["arc-standard", "arc-hybrid", "arc-eager"],
    swap: bool | None,
    oracle: Literal["dynamic", "static"],
    loss: Literal["likelihood", "margin"],
    exploration: float,
    exploration_ramp: list[int],
    training_beam_width: int,
    beam_width: int,
    overwrite_sents: bool,
    overwrite_tags: bool,
    entities: bool | None,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from ..parser.curriculum import Curriculum
    from .parser import ArcParser

    return ArcParser(
        nlp.vocab,
        model,
        name,
        system=system,
        swap=swap,
        curriculum=Curriculum(loss, oracle, exploration, exploration_ramp, training_beam_width),
        beam_width=beam_width,
        overwrite_sents=overwrite_sents,
        overwrite_tags=overwrite_tags,
        entities=entities,
        scorer=scorer,
    )
