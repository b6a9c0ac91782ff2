"""Running a pipeline over a gold file's words or text, and scoring the result."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language

from ..corpus.outputs import write_parses
from ..corpus.streaming import parse_files
from ..treebank.evaluation import evaluate


def score_input(nlp: Language, gold: Path, text: str | None = None) -> dict[str, Any]:
    """Parse `text`, or else the gold words and sentences, as `spacy-arcs parse` would."""
    with TemporaryDirectory() as scratch:
        raw, system = Path(scratch, "raw.txt"), Path(scratch, "system.conllu")
        raw.write_text(text or "", encoding="utf-8")
        write_parses(parse_files(nlp, [gold if text is None else raw], gold="drop"), system)
        return evaluate(gold, system, by_relation=True)
