"""Running a pipeline over a gold file's words or text, and scoring the result."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language

from ..corpus.commands import parse_corpus
from ..corpus.kept_entities import finds_entities
from ..treebank.evaluation import evaluate
from ..treebank.reader import marks_entities


def score_input(nlp: Language, gold: Path, text: str | None = None) -> dict[str, Any]:
    """Parse `text`, or else the gold words and sentences, as `spacy-arcs parse` would."""
    entities = marks_entities(gold) and finds_entities(nlp)
    with TemporaryDirectory() as scratch:
        system = Path(scratch, "system.conllu")
        parse_corpus(
            gold if text is None else None, system, texts=text, model=nlp, entities=entities
        )
        return evaluate(gold, system, by_relation=True)
