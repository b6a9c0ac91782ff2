"""The results of `evaluate` and `inspect`, as plain text."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

_RATES = ("precision", "recall", "f1")
_RATE_NAMES = ("Precision", "Recall", "F1")
_BREAKDOWNS = {
    "by_entity_type": "Entities by type",
    "by_relation": "LAS by relation",
    "by_length": "LAS by arc length",
}
_MOST_LABELS_LISTED = 100


def format_scores(scores: dict[str, Any]) -> str:
    """Lay out what `evaluate` returns."""
    metrics = [[name, *_rates(score)] for name, score in scores.items() if name[0].isupper()]
    parts = [
        _align(["Metric", *_RATE_NAMES], metrics),
        f"Words are {_whose(scores['Words'])}, and sentences are {_whose(scores['Sentences'])}.\n"
        "Punctuation is counted, and relation subtypes are ignored.",
    ]
    types = scores.get("by_entity_type")
    if types and not any(score["system"] for score in types.values()):
        parts.append("The system predicted no entities. `parse --entities` writes them.")
    for key, title in _BREAKDOWNS.items():
        if key in scores:
            rows = [
                [name, *_rates(score), score["gold"], score["system"]]
                for name, score in scores[key].items()
            ]
            parts.append(_align([title, *_RATE_NAMES, "Gold", "System"], rows))
    if "confusions" in scores:
        rows = [[f"{row['gold']} -> {row['system']}", row["count"]] for row in scores["confusions"]]
        parts.append(_align(["Confusion (gold -> system)", "Count"], rows))
    if test := scores.get("against"):
        parts.append(
            f"LAS {100 * test['las']:.2f} against the other system's {100 * test['other_las']:.2f}:"
            f" {100 * test['difference']:+.2f} (95% interval {100 * test['low']:+.2f} to"
            f" {100 * test['high']:+.2f}; paired bootstrap, two-sided p = {test['p_value']:.4f})"
        )
    return "\n\n".join(parts)


def format_inspection(report: dict[str, Any]) -> str:
    """Lay out what `inspect` returns for one file."""
    lines = [report["file"]]
    if report["sizes"]:
        lines += _describe_words(report)
        if report["trees"]["whole"]:
            lines += _describe_trees(report)
    faults = report["faults"]
    lines += _entry("Faults", [f"{len(faults):,}"] if faults else [])
    lines += [f"    {fault}" for fault in faults]
    return "\n".join(lines)


def _rates(score: dict[str, float]) -> list[str]:
    return [f"{100 * score[key]:.2f}" for key in _RATES]


def _whose(score: dict[str, float]) -> str:
    return "the gold ones" if score["f1"] == 1 else "the system's own"


def _describe_words(report: dict[str, Any]) -> list[str]:
    n_words = report["sizes"]["words"]
    lines = _entry("Size", [item.replace("_", " ") for item in _counts(report["sizes"])])
    lengths = [item.replace("_", " ") for item in _counts(report["lengths"])]
    lines += _entry("Sentence length", lengths)
    annotated = report["annotated_words"].items()
    lines += _entry("Annotated", [f"{column} {count / n_words:.1%}" for column, count in annotated])
    for column, labels in report["labels"].items():
        listed = _counts(labels) if len(labels) <= _MOST_LABELS_LISTED else ["too many to list"]
        lines += _entry(f"{column} ({len(labels):,})", listed)
    if "entities" in report:
        lines += _entry(f"Entities ({len(report['entities']):,})", _counts(report["entities"]))
    return lines + _entry("Rare relations", report["rare_relations"])


def _describe_trees(report: dict[str, Any]) -> list[str]:
    trees = report["trees"]
    arcs = f"{trees['crossing_arcs']:,} ({trees['crossing_arcs'] / trees['arcs']:.2%})"
    share = trees["crossing"] / trees["whole"]
    spread = f"in {trees['crossing']:,} of {trees['whole']:,} trees ({share:.1%})"
    lines = _entry("Crossing arcs", [arcs, spread])
    title = "Coverage"
    for system, covered in report["coverage"].items():
        shares = f"{covered['trees']:7.2%} of trees, {covered['arcs']:7.2%} of arcs"
        lines += _entry(title, [f"{system:<18} {shares}"])
        title = ""
    return lines


def _counts(counts: dict[str, int]) -> list[str]:
    return [f"{name} {count:,}" for name, count in counts.items()]


def _entry(title: str, items: Iterable[str]) -> list[str]:
    """Wrap the items into lines, with the title in the margin of the first."""
    # No-break spaces keep each item on one line.
    text = ", ".join(item.replace(" ", "\xa0") for item in items) or "none"
    lines = []
    for line in textwrap.wrap(text, 80, break_long_words=False, break_on_hyphens=False):
        lines.append(f"  {title:<17}" + line.replace("\xa0", " "))
        title = ""
    return lines


def _align(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Set the rows in columns: the first to the left, and the others to the right."""
    cells = [list(map(str, row)) for row in [header, *rows]]
    name_width, *widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for name, *values in cells:
        lines.append("  ".join([name.ljust(name_width), *map(str.rjust, values, widths)]))
    return "\n".join(lines)
