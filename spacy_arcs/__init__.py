"""Fast transition-based Universal Dependencies parsing for spaCy.

Every `spacy.blank` imports this module through an entry point, so it imports nothing heavy:
the public functions load on first use.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .about import __version__

if TYPE_CHECKING:
    from spacy.language import Language

    from .corpus.commands import extract_corpus_relations, parse_corpus
    from .corpus.saved_docs import read_docs
    from .doc.constraints import constrain
    from .doc.noun_chunks import follow_ud_labels, noun_chunks
    from .errors import InputError
    from .formats.conversion import convert
    from .formats.from_conllu import read_conllu
    from .formats.to_conllu import to_conllu, to_tokenlists
    from .pipeline.k_best import k_best
    from .pipeline.tracing import trace
    from .relations.extractor import extract_relations
    from .relations.relation import Relation
    from .render.pictures import draw, draw_errors
    from .training.run import train
    from .treebank.evaluation import evaluate
    from .treebank.review import review

__all__ = [
    "InputError",
    "Relation",
    "__version__",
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
    "review",
    "to_conllu",
    "to_tokenlists",
    "trace",
    "train",
]

_HOMES = {
    "InputError": ".errors",
    "Relation": ".relations.relation",
    "constrain": ".doc.constraints",
    "convert": ".formats.conversion",
    "draw": ".render.pictures",
    "draw_errors": ".render.pictures",
    "evaluate": ".treebank.evaluation",
    "extract_corpus_relations": ".corpus.commands",
    "extract_relations": ".relations.extractor",
    "follow_ud_labels": ".doc.noun_chunks",
    "k_best": ".pipeline.k_best",
    "noun_chunks": ".doc.noun_chunks",
    "parse_corpus": ".corpus.commands",
    "read_conllu": ".formats.from_conllu",
    "read_docs": ".corpus.saved_docs",
    "review": ".treebank.review",
    "to_conllu": ".formats.to_conllu",
    "to_tokenlists": ".formats.to_conllu",
    "trace": ".pipeline.tracing",
    "train": ".training.run",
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
