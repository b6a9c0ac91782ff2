"""Score pipelines on Universal NER's people, organisations and places, and time their entities.

    python benchmarks/entities.py GOLD.iob2 ... [--pipelines NAME ...] [--text FILE]

Each sentence is given as raw text. An entity is right if it has the gold characters and type. GPE
and FAC count as places, and a leading "the" and a final "'s" are ignored on both sides.

The share of time is that of `nlp.pipe` on raw text which is saved when `arc_parser` looks for no
entities. It is measured on the gold sentences, or on the paragraphs of `--text`.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from measuring import timed
from spacy.language import Language
from spacy.training import biluo_to_iob, iob_to_biluo

from spacy_arcs.pipeline.loading import load_pipeline
from spacy_arcs.treebank.entities import Entity, find_entities
from spacy_arcs.treebank.metrics import Score

TYPES = {"PER": "PER", "PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC", "FAC": "LOC"}
NAME = re.compile(r"\s*(?:the\s+)?(.+?)(?:\s*['\u2019]s)?\s*", re.I | re.S)
ROUNDS = 21


class Case(NamedTuple):
    text: str
    entities: list[Entity]  # by their characters


def read_cases(path: Path) -> Iterator[Case]:
    for block in re.split(r"\n\s*\n", path.read_text("utf-8").strip()):
        lines = block.split("\n")
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        forms = [row[1] for row in rows]
        texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
        text = texts[0] if texts else ""
        if "".join(text.split()) != "".join("".join(forms).split()):
            text = " ".join(forms)
        starts, stops = [], [0]
        for form in forms:
            starts.append(text.index(form, stops[-1]))
            stops.append(starts[-1] + len(form))
        # The way through BILUO mends an entity that opens with I-.
        entities = find_entities(biluo_to_iob(iob_to_biluo([row[2] for row in rows])))
        yield Case(text, [Entity(starts[a], stops[b], label) for a, b, label in entities])


def comparable(text: str, entities: list[Entity]) -> set[Entity]:
    found = set()
    for start, stop, label in entities:
        if label in TYPES and (match := NAME.fullmatch(text, start, stop)):
            found.add(Entity(*match.span(1), TYPES[label]))
    return found


def score(nlp: Language, cases: list[Case]) -> dict[str, Score]:
    gold, system = set(), set()
    for index, (case, doc) in enumerate(zip(cases, nlp.pipe(x.text for x in cases), strict=True)):
        predicted = [Entity(span.start_char, span.end_char, span.label_) for span in doc.ents]
        gold |= {(index, entity) for entity in comparable(case.text, case.entities)}
        system |= {(index, entity) for entity in comparable(case.text, predicted)}

    def score_of(*labels: str) -> Score:
        sides = gold & system, gold, system
        return Score(*(sum(entity.type in labels for _, entity in side) for side in sides))

    labels = "PER", "ORG", "LOC"
    return {"All": score_of(*labels)} | {label: score_of(label) for label in labels}


def print_share_of_time(nlp: Language, texts: list[str]) -> None:
    """Time both settings in turn, so that any other load on the machine falls on both alike."""
    parser = nlp.get_pipe("arc_parser")
    setting = parser.entities
    n_tokens = sum(map(len, nlp.pipe(texts)))

    def rate(entities: bool) -> float:
        parser.entities = entities
        return timed(lambda: list(nlp.pipe(texts)), n_tokens)

    rates = [(rate(True), rate(False)) for _ in range(ROUNDS)]
    parser.entities = setting
    low, share, high = quantiles(1 - with_them / without for with_them, without in rates)
    print(
        f"  Share of time: {share:.1%} (quartiles {low:.1%} and {high:.1%}), at "
        f"{median(with_them for with_them, _ in rates):,.0f} tokens/s"
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("gold", type=Path, nargs="+")
    arguments.add_argument("--pipelines", nargs="+", default=["spacy_arcs", "en_core_web_sm"])
    arguments.add_argument("--text", type=Path, help="plain text on which to measure the time")
    args = arguments.parse_args()
    cases = [case for path in args.gold for case in read_cases(path)]
    texts = args.text.read_text("utf-8").split("\n\n") if args.text else [x.text for x in cases]
    for name in args.pipelines:
        nlp = load_pipeline(name)
        print(name)
        for label, result in score(nlp, cases).items():
            print(
                f"  {label}: F1 {100 * result.f1:.1f} (precision {100 * result.precision:.1f}, "
                f"recall {100 * result.recall:.1f}, of {result.gold:,})"
            )
        if "arc_parser" in nlp.pipe_names:
            print_share_of_time(nlp, texts)


if __name__ == "__main__":
    main()
