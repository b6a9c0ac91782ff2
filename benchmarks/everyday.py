"""Compare pipelines on everyday English: small cases, court opinions and awkward names.

    python benchmarks/everyday.py [PIPELINE ...] [--cases [FILE ...]] [--court DIR] [--names]

With no measure named, it runs those that need no other data: the cases and the names.

The cases and names in benchmarks/everyday/ are model-written and model-labelled. Each case has a
"kind", a "text", and one of these:

    lemmas      the lemmas of some of its words
    tokens      a run of tokens that must occur in it
    sentences   all of its sentences
    like        its ordinary spelling, whose words, UPOS tags and heads it must get

The court opinions are the JSON files of github.com/jsavelka/sbd_adjudicatory_dec, whose sentences
were marked by people: see Savelka, Walker, Grabmair and Ashley, "Sentence Boundary Detection in
Adjudicatory Decisions in the United States", TAL 58.2 (2017). They state no licence, and serve
only to measure.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc, Token

from spacy_arcs.pipeline.loading import load_pipeline

DATA = Path(__file__).parent / "everyday"
CONTEXTS = [
    "We read about {} last week.",
    'They call it "{}" in the report.',
    "They call it “{}” in the report.",
    "The first one ({}) was better.",
    "The first one [{}] was better.",
    "We looked at {}, and then went home.",
    "We studied {}'s history.",
    "{} was in the news.",
    "It rained. {} was in the news.",
    "We read about {}. Then we went home.",
    "Have you heard of {}?",
    "We read about {}.",
    "We read about {}",
]
EXCERPT_CHARACTERS = 50

Case = dict[str, Any]


class Result(NamedTuple):
    """One pipeline's column of a table, by row, and a description of each failure."""

    figures: dict[str, str]
    failures: list[str]


def measure_cases(nlp: Language, path: Path) -> Result:
    total: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    failures = []
    for case in srsly.read_jsonl(path):
        total[case["kind"]] += 1
        if fault := find_fault(nlp, case):
            failed[case["kind"]] += 1
            failures.append(f"{case['kind']}: {case['text']!r} gave {fault}")
    figures = {f"{kind} (of {count})": str(failed[kind]) for kind, count in total.items()}
    figures[f"all (of {total.total()})"] = str(failed.total())
    return Result(figures, failures)


def find_fault(nlp: Language, case: Case) -> str | None:
    """Describe what the pipeline gave, if it is not what the case expects."""
    if not case.keys() & {"lemmas", "tokens", "sentences", "like"}:
        raise ValueError(f"this case expects nothing: {case}")
    doc = nlp(case["text"])
    forms = [word.text for word in words_of(doc)]
    if "lemmas" in case:
        lemmas = {word.text: word.lemma_ for word in doc}
        wrong = {f: lemmas.get(f) for f, lemma in case["lemmas"].items() if lemmas.get(f) != lemma}
        if wrong:
            return str(wrong)
    if "tokens" in case:
        run = case["tokens"]
        if not any(forms[start : start + len(run)] == run for start in range(len(forms))):
            return f"{forms}, without {run}"
    if "sentences" in case:
        sentences = [sentence.text.strip() for sentence in doc.sents if sentence.text.strip()]
        if sentences != case["sentences"]:
            return str(sentences)
    if "like" in case:
        return find_difference(words_of(doc), words_of(nlp(case["like"])))
    return None


def find_difference(words: list[Token], ordinary: list[Token]) -> str | None:
    if [word.lower_ for word in words] != [word.lower_ for word in ordinary]:
        return f"the words {words}, not {ordinary}"
    differences = [
        f"{word} {word.pos_} under {word.head}, not {other.pos_} under {other.head}"
        for word, other in zip(words, ordinary, strict=True)
        if (word.pos, word.head.idx) != (other.pos, other.head.idx)
    ]
    return "; ".join(differences) or None


def words_of(doc: Doc) -> list[Token]:
    return [token for token in doc if not token.is_space]


def measure_court(nlp: Language, folder: Path) -> Result:
    figures, failures = {}, []
    total: Counter[str] = Counter()
    for path in sorted(folder.glob("*.json")):
        counts: Counter[str] = Counter()
        for opinion in srsly.read_json(path).values():
            text = opinion["text"]
            gold = starts_of(text, [(s["start"], s["end"]) for s in opinion["annotations"]])
            found = starts_of(text, [(s.start_char, s.end_char) for s in nlp(text).sents])
            counts.update(right=len(gold & found), gold=len(gold), found=len(found))
            for start in sorted(gold ^ found):
                fault = "missed" if start in gold else "extra"
                before = text[max(start - EXCERPT_CHARACTERS, 0) : start]
                failures.append(f"{fault}: {before!r} | {text[start:][:EXCERPT_CHARACTERS]!r}")
        figures[f"F1 in {path.stem}"] = f"{f_score(counts):.1f}"
        total += counts
    figures["precision"] = f"{100 * total['right'] / total['found']:.1f}"
    figures["recall"] = f"{100 * total['right'] / total['gold']:.1f}"
    figures[f"F1 (of {total['gold']:,} starts)"] = f"{f_score(total):.1f}"
    return Result(figures, failures)


def starts_of(text: str, spans: list[tuple[int, int]]) -> set[int]:
    """Find the first character of each span that is not a space."""
    return {end - len(text[start:end].lstrip()) for start, end in spans if text[start:end].strip()}


def f_score(counts: Counter[str]) -> float:
    return 200 * counts["right"] / (counts["gold"] + counts["found"])


def measure_names(nlp: Language) -> Result:
    names = (DATA / "names.txt").read_text(encoding="utf-8").splitlines()
    failures = []
    for name in names:
        pattern = nlp.make_doc(name)
        matcher = PhraseMatcher(nlp.vocab)
        matcher.add("NAME", [pattern])
        missed = [doc for doc in nlp.pipe(texts_with(name)) if not matcher(doc)]
        if missed:
            failures.append(f"{list(pattern)} in {len(missed)} texts, such as {list(missed[0])}")
    return Result({f"in any context (of {len(names)})": str(len(failures))}, failures)


def texts_with(name: str) -> Iterator[str]:
    """Put the name in each context, where a writer would not double its stop or possessive."""
    for context in CONTEXTS:
        before, after = context.split("{}")
        if name.endswith((".", "!")):
            after = after.removeprefix(".")
        if name.endswith("'s"):
            after = after.removeprefix("'s")
        yield before + name + after


def print_table(title: str, results: dict[str, Result], show: bool) -> None:
    rows = [[title, *results]]
    for label in next(iter(results.values())).figures:
        rows.append([f"  {label}", *(result.figures[label] for result in results.values())])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *figures in rows:
        print(label.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")
    if show:
        for pipeline, result in results.items():
            for failure in result.failures:
                print(f"{pipeline}: {failure}")
    print(flush=True)


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pipelines", nargs="*", default=["spacy_arcs", "en_core_web_sm"])
    parser.add_argument("--cases", nargs="*", type=Path, metavar="FILE", help="count failed cases")
    parser.add_argument("--court", type=Path, metavar="DIR", help="score sentence starts")
    parser.add_argument("--names", action="store_true", help="count names that a pattern misses")
    parser.add_argument("--show", action="store_true", help="list the failures")
    arguments = parser.parse_args()
    if arguments.court and not any(arguments.court.glob("*.json")):
        parser.error(f"{arguments.court} holds no JSON files")
    if arguments.cases is None and not arguments.court and not arguments.names:
        arguments.cases, arguments.names = [], True
    if arguments.cases == []:
        arguments.cases = [DATA / "cases.jsonl"]
    return arguments


def main() -> None:
    arguments = read_arguments()
    pipelines = {name: load_pipeline(name) for name in arguments.pipelines}
    for path in arguments.cases or []:
        results = {name: measure_cases(nlp, path) for name, nlp in pipelines.items()}
        print_table(f"Failures in {path.name}", results, arguments.show)
    if arguments.court:
        results = {name: measure_court(nlp, arguments.court) for name, nlp in pipelines.items()}
        print_table("Sentence starts in court opinions", results, arguments.show)
    if arguments.names:
        results = {name: measure_names(nlp) for name, nlp in pipelines.items()}
        print_table("Names that a pattern misses", results, arguments.show)


if __name__ == "__main__":
    main()
