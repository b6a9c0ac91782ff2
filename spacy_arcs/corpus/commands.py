"""The Python side of the `parse` and `relations` commands."""

from collections.abc import Callable, Iterable
from typing import Unpack

from ..errors import InputError
from ..files import PathLike, check_output, choose_output_format
from ..transitions.beam import check_width
from .outputs.base import Output
from .outputs.conllu import ConlluOutput
from .outputs.doc_bin import DocBinOutput
from .outputs.json_lines import JsonLinesOutput
from .outputs.page import PageOutput
from .parsing import Keep
from .run import InputPaths, Options, Run, names_folder

# What `parse` can write; the first is the default. Each takes `enhanced`, `confidence` and
# `entities`.
PARSE_OUTPUTS: dict[str, Callable[[bool, bool, bool], Output]] = {
    "conllu": ConlluOutput,
    "jsonl": JsonLinesOutput,
    "spacy": DocBinOutput,
    "html": PageOutput,
}


def parse_corpus(
    inputs: InputPaths | None = None,
    output: PathLike | None = None,
    *,
    output_format: str | None = None,
    k_best: int | None = None,
    confidence: bool = False,
    enhanced: bool = False,
    entities: bool = False,
    keep_arcs: bool = False,
    keep_trees: bool = False,
    **options: Unpack[Options],
) -> None:
    """Parse files, folders, URLs or `texts` into a file, a folder of shards, or standard output.

    The keywords are the options of `spacy-arcs parse`. `model` may also be a loaded pipeline. Each
    of `texts` is a document, given as a string or as an (id, string) pair.
    """
    file = None if names_folder(output) else output
    chosen = choose_output_format(file, output_format, list(PARSE_OUTPUTS))
    if k_best:
        check_width("--k-best", k_best)
    if k_best and (keep_trees or chosen == "spacy"):
        raise InputError("--k-best goes with neither --keep-trees nor --to spacy")
    if chosen == "spacy" and options.get("compress"):
        raise InputError("a .spacy file is compressed already: leave out --compress")
    keep: Keep = "trees" if keep_trees else "nothing"
    if keep_arcs:
        keep = "arcs"
    kind = PARSE_OUTPUTS[chosen](enhanced, confidence, entities)
    Run(**options).process(inputs, output, kind, keep, k_best or None)


def extract_corpus_relations(
    inputs: InputPaths | None = None,
    output: PathLike | None = None,
    *,
    output_format: str | None = None,
    predicates: Iterable[str] | None = None,
    prepositional: bool = False,
    clausal: bool = False,
    min_confidence: float = 0.0,
    subject_types: Iterable[str] | None = None,
    object_types: Iterable[str] | None = None,
    patterns: PathLike | None = None,
    words: PathLike | None = None,
    **options: Unpack[Options],
) -> None:
    """Do as `parse_corpus` does, but write the relations, as JSON Lines or CSV."""
    from ..relations.extractor import RelationExtractor
    from ..relations.naming.entity_types import read_types
    from ..relations.predicates import read_predicates
    from .outputs.relation_table import RelationTableOutput
    from .outputs.relations import RelationOutput

    kinds = {kind.format: kind for kind in (RelationOutput, RelationTableOutput)}
    file = None if names_folder(output) else output
    chosen = choose_output_format(file, output_format, list(kinds))
    if not names_folder(output):
        check_output(output, filter(None, (patterns, words)))
    asked = None if predicates is None else tuple(sorted(read_predicates(predicates)))
    extractor = RelationExtractor(asked, min_confidence=min_confidence)  # which checks them
    extractor.initialize(patterns=patterns, words=words)
    kind = kinds[chosen](
        asked,
        prepositional,
        clausal,
        min_confidence,
        read_types("subject_types", subject_types),
        read_types("object_types", object_types),
        extractor.to_bytes(),
    )
    Run(**options).process(inputs, output, kind, "trees", None)
