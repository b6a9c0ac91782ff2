"""The results of `evaluate` and `inspect`, as plain text."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

_RATES = ("precision", "recall", "f1")
_RATE_NAMES = ("Precision", "Recall", "F1")
_MOST_LABELS_LISTED = 100


def format_scores(scores: dict[str, Any]) -> str:
    def rates(score: dict[str, float]) -> list[str]:
        return [f"{100 * score[key]:.2f}" for key in _RATES]

    metrics = [[name, *rates(score)] for name, score in scores.items() if name[0].isupper()]
    words, sentences = (
        "the gold ones" if scores[name]["f1"] == 1 else "the system's own"
        for name in ("Words", "Sentences")
    )
    parts = [
        _table(["Metric", *_RATE_NAMES], metrics),
        f"Words are {words}, and sentences are {sentences}.\n"
        "Punctuation is counted, and relation subtypes are ignored.",
    ]
    for key, title in ("by_relation", "LAS by relation"), ("by_length", "LAS by arc length"):
        if key in scores:
            rows = [[name, *rates(s), s["gold"], s["system"]] for name, s in scores[key].items()]
            parts.append(_table([title, *_RATE_NAMES, "Gold", "System"], rows))
    if "confusions" in scores:
        rows = [[f"{c['gold']} -> {c['system']}", c["count"]] for c in scores["confusions"]]
        parts.append(_table(["Confusion (gold -> system)", "Count"], rows))
    if test := scores.get("against"):
        parts.append(
            f"LAS {100 * test['las']:.2f} against the other system's {100 * test['other_las']:.2f}:"
            f" {100 * test['difference']:+.2f} (95% interval {100 * test['low']:+.2f} to"
            f" {100 * test['high']:+.2f}; paired bootstrap, two-sided p = {test['p_value']:.4f})"
        )
    return "\n\n".join(parts)


def format_inspection(report: dict[str, Any]) -> str:
    lines = [report["file"]]

    def add(title: str, items: Iterable[str]) -> None:
        # No-break spaces keep each item on one line.
        text = ", ".join(item.replace(" ", "\xa0") for item in items) or "none"
        wrapped = textwrap.wrap(text, 80, break_long_words=False, break_on_hyphens=False)
        for index, line in enumerate(wrapped):
            lines.append(f"  {'' if index else title:<17}" + line.replace("\xa0", " "))

    def counts(mapping: dict[str, int]) -> list[str]:
        return [f"{name} {count:,}" for name, count in mapping.items()]

    if report["sizes"]:
        n_words, trees = report["sizes"]["words"], report["trees"]
        add("Size", (item.replace("_", " ") for item in counts(report["sizes"])))
        add("Sentence length", (item.replace("_", " ") for item in counts(report["lengths"])))
        add("Annotated", (f"{k} {n / n_words:.1%}" for k, n in report["annotated_words"].items()))
        for column, labels in report["labels"].items():
            listed = counts(labels) if len(labels) <= _MOST_LABELS_LISTED else []
            add(f"{column} ({len(labels):,})", listed or ["too many to list"] * bool(labels))
        add("Rare relations", report["rare_relations"])
        if trees["whole"]:
            arcs = f"{trees['crossing_arcs']:,} ({trees['crossing_arcs'] / trees['arcs']:.2%})"
            share = f"{trees['crossing'] / trees['whole']:.1%}"
            add(
                "Crossing arcs",
                [arcs, f"in {trees['crossing']:,} of {trees['whole']:,} trees ({share})"],
            )
            for index, (system, covered) in enumerate(report["coverage"].items()):
                shares = f"{covered['trees']:7.2%} of trees, {covered['arcs']:7.2%} of arcs"
                add("" if index else "Coverage", [f"{system:<18} {shares}"])
    add("Faults", [f"{len(report['faults']):,}"] if report["faults"] else [])
    return "\n".join(lines + [f"    {fault}" for fault in report["faults"]])


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, others)]) for name, *values in cells
    )
