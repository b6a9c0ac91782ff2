"""Count the sentences that wrongly give a deal as a fact, and those whose facts are missed.

    python benchmarks/facts.py [CASES.jsonl ...] [--model PIPELINE] [--failures]

Each line of a file has a "kind", a "text" and its "facts", each as [subject, predicate, object].
The cases in benchmarks/facts/, which are the default, are model-written and model-labelled.

A relation counts as a fact if it is asserted and not negated. Its arguments go by their entities,
or by their own words where they stand for none.
"""

import argparse
from collections import Counter
from pathlib import Path

import spacy
import srsly
from spacy.tokens import Doc

import spacy_arcs

PREDICATES = ["buy", "purchase", "acquire", "sell", "own"]
CASES = Path(__file__).with_name("facts") / "cases.jsonl"


def facts_in(doc: Doc) -> set[tuple[str, str, str]]:
    return {
        (
            (relation.subject_entity or relation.subject).text,
            relation.predicate,
            (relation.object_entity or relation.object).text,
        )
        for relation in spacy_arcs.extract_relations(doc, PREDICATES)
        if relation.asserted and not relation.negated
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=[CASES])
    parser.add_argument("--model", help="a pipeline's name or folder (default: the bundled one)")
    parser.add_argument("--failures", action="store_true", help="show each case that fails")
    options = parser.parse_args()

    nlp = spacy.load(options.model) if options.model else spacy_arcs.load()
    cases = [case for path in options.files for case in srsly.read_jsonl(path)]
    totals = Counter(case["kind"] for case in cases)
    failures: Counter[str] = Counter()
    for case, doc in zip(cases, nlp.pipe(case["text"] for case in cases), strict=True):
        stated, found = set(map(tuple, case["facts"])), facts_in(doc)
        has_failed = not stated <= found if stated else bool(found)
        failures[case["kind"]] += has_failed
        if has_failed and options.failures:
            print(f"{case['kind']}: {case['text']}  gave {sorted(found)}")

    print(
        f"State no fact, but give one: {failures.pop('no fact', 0)} of {totals.pop('no fact', 0)}"
    )
    print(f"State facts, and one is missed: {failures.total()} of {totals.total()}")
    for kind, total in totals.items():
        print(f"  {kind}: {failures[kind]} of {total}")


if __name__ == "__main__":
    main()
