"""Fast transition-based Universal Dependencies parsing for spaCy.

Every `spacy.blank` imports this module through an entry point, so it imports nothing heavy:
the public functions load on first use.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

    from .errors import InputError
    from .pipeline.alternatives import k_best
    from .pipeline.constraints import constrain
    from .pipeline.conversion import convert
    from .pipeline.from_conllu import read_conllu
    from .pipeline.noun_chunks import follow_ud_labels, noun_chunks
    from .pipeline.to_conllu import to_conllu, to_tokenlists
    from .pipeline.tracing import trace
    from .pipeline.training import train
    from .relations.extractor import extract_relations
    from .relations.relation import Relation
    from .render.pictures import draw, draw_errors
    from .scaling.corpus import extract_corpus_relations, parse_corpus
    from .scaling.saved_docs import read_docs
    from .treebank.evaluation import evaluate

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Relation",
    "constrain",
    "convert",
    "draw",
    "draw_errors",
    "evaluate",
    "extract_corpus_relations",
    "extract_relations",
    "follow_ud_labels",
    "k_best",
    "load",
    "noun_chunks",
    "parse_corpus",
    "read_conllu",
    "read_docs",
    "to_conllu",
    "to_tokenlists",
    "trace",
    "train",
]

_HOMES = {
    "InputError": ".errors",
    "Relation": ".relations.relation",
    "constrain": ".pipeline.constraints",
    "convert": ".pipeline.conversion",
    "draw": ".render.pictures",
    "draw_errors": ".render.pictures",
    "evaluate": ".treebank.evaluation",
    "extract_corpus_relations": ".scaling.corpus",
    "extract_relations": ".relations.extractor",
    "follow_ud_labels": ".pipeline.noun_chunks",
    "k_best": ".pipeline.alternatives",
    "noun_chunks": ".pipeline.noun_chunks",
    "parse_corpus": ".scaling.corpus",
    "read_conllu": ".pipeline.from_conllu",
    "read_docs": ".scaling.saved_docs",
    "to_conllu": ".pipeline.to_conllu",
    "to_tokenlists": ".pipeline.to_conllu",
    "trace": ".pipeline.tracing",
    "train": ".pipeline.training",
}


def load(**options: Any) -> "Language":
    """Load the bundled English pipeline. Takes the keywords of `spacy.load`."""
    import spacy

    return spacy.load(Path(__file__).parent / "pretrained" / "en", **options)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
