"""The Python side of the `parse` and `relations` commands."""

from collections.abc import Iterable
from typing import Unpack

from ..errors import InputError
from ..files import PathLike, check_output, choose_output_format
from .outputs import PARSE_FORMATS, ParseEncoder
from .running import Options, Paths, Run, names_folder
from .streaming import GoldUse


def parse_corpus(
    inputs: Paths,
    output: PathLike | None = None,
    *,
    output_format: str | None = None,
    k_best: int | None = None,
    confidence: bool = False,
    enhanced: bool = False,
    keep_arcs: bool = False,
    keep_trees: bool = False,
    **options: Unpack[Options],
) -> None:
    """Parse files, folders or URLs into a file, a folder of shards, or standard output.

    docs/parsing.md and docs/scaling.md describe the options.
    """
    file = None if names_folder(output) else output
    chosen = choose_output_format(file, output_format, PARSE_FORMATS)
    if k_best and (keep_trees or chosen == "spacy"):
        raise InputError("--k-best goes with neither --keep-trees nor --to spacy")
    if chosen == "spacy" and options.get("compress"):
        raise InputError("a .spacy file is compressed already: leave out --compress")
    if chosen == "html" and enhanced:
        raise InputError("a page does not draw enhanced arcs: write conllu or jsonl")
    gold: GoldUse = "complete" if keep_arcs else "use" if keep_trees else "hide"
    if chosen == "html":
        from .pages import PageEncoder

        encoder: ParseEncoder = PageEncoder(chosen, confidence=True)
    else:
        encoder = ParseEncoder(chosen, enhanced, confidence)
    Run(**options).process(inputs, output, encoder, gold, k_best)


def extract_corpus_relations(
    inputs: Paths,
    output: PathLike | None = None,
    *,
    predicates: Iterable[str] | None = None,
    prepositional: bool = False,
    clausal: bool = False,
    min_confidence: float = 0.0,
    patterns: PathLike | None = None,
    words: PathLike | None = None,
    **options: Unpack[Options],
) -> None:
    """As `parse_corpus`, but write the relations, as JSON Lines."""
    from ..relations.extractor import RelationExtractor
    from .relations import RelationEncoder

    if not names_folder(output):
        choose_output_format(output, None, ["jsonl"])
        check_output(output, filter(None, (patterns, words)))
    extractor = RelationExtractor(
        predicates, prepositional=prepositional, clausal=clausal, min_confidence=min_confidence
    )
    extractor.initialize(patterns=patterns, words=words)
    Run(**options).process(inputs, output, RelationEncoder.of(extractor), "use", None)
