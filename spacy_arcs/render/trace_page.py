"""A page that steps through derivations. trace.js brings it to life."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise
from typing import Any

from ..transitions.trace import Trace
from ..trees import ROOT
from .diagram import Diagram, Word
from .page import caption, document, scroller

_WORDS_IN_CELL = 5
_CONTROLS = (
    '<div class="controls">'
    '<button name="first" title="Home">« First</button>'
    '<button name="previous" title="Left arrow">‹ Previous</button>'
    '<button name="next" title="Right arrow">Next ›</button>'
    '<button name="last" title="End">Last »</button>'
    '<output></output><span class="facts">Keys: ← →</span></div>'
)


def trace_page(traces: Iterable[Trace]) -> Iterator[str]:
    """The pieces of one HTML file. A trace is read only when its piece is asked for."""
    return document("Parser steps", map(_figure, traces), script_name="trace.js")


def _figure(trace: Trace) -> str:
    words = [Word(form) for form in trace.words]
    for head, dependent, label in filter(None, (step.arc for step in trace.steps)):
        words[dependent] = words[dependent]._replace(head=head, label=label)
    diagram = Diagram(words)
    direction = diagram.direction()
    data = json.dumps(
        {"words": [*trace.words], "states": _states(trace)},
        ensure_ascii=False,
        separators=(",", ":"),
    )
    return (
        f'<figure class="trace {direction}" tabindex="0" data-trace="{escape(data)}">'
        f"{caption(' '.join(trace.words), filter(None, [trace.system, trace.note]), direction)}"
        f'{_CONTROLS}<div class="state" dir="{direction}"><h2>Stack</h2><h2>Buffer</h2>'
        '<ol class="stack"></ol><ol class="buffer"></ol></div>'
        '<div class="choice"><strong class="action"></strong><span class="moves"></span></div>'
        f"{scroller(diagram.to_svg(), direction)}"
        f'<div class="steps">{_table(trace)}</div></figure>\n'
    )


def _states(trace: Trace) -> list[dict[str, Any]]:
    """Each step, and the end. Whole stacks and buffers would grow as the square of the length."""
    sides = [(step.stack, step.buffer[::-1]) for step in trace.steps]
    stack, buffer = ((ROOT,) * (ROOT in side) for side in sides[0])
    states: list[dict[str, Any]] = [
        {"changes": [*map(_change, before, after)]}
        for before, after in pairwise([((), ()), *sides, (stack, buffer)])
    ]
    for state, step in zip(states, trace.steps, strict=False):
        state["move"], state["action"] = step.move, step.action
        state["chances"] = {move: round(p, 3) for move, p in step.probabilities.items()}
        if step.arc:
            state["word"] = step.arc.dependent
    return states


def _change(before: Sequence[int], after: Sequence[int]) -> list[int]:
    """How many words stay, followed by those that are put on top of them."""
    differences = (i for i, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    kept = next(differences, min(len(before), len(after)))
    return [kept, *after[kept:]]


def _table(trace: Trace) -> str:
    # Isolates keep right-to-left words from changing places. Plain spaces are left between words.
    names = ["\u2068" + word.replace(" ", "\xa0") + "\u2069" for word in trace.words]
    heading, *rows = replace(trace, words=names).table()
    lines = [_row("th", ["step", *heading])]
    for number, (stack, buffer, *rest) in enumerate(rows, 1):
        top, front = stack.rsplit(" ", _WORDS_IN_CELL), buffer.split(" ", _WORDS_IN_CELL)
        if len(top) > _WORDS_IN_CELL:
            top[0] = "[…"
        if len(front) > _WORDS_IN_CELL:
            front[-1] = "…]"
        step = str(number) if number < len(rows) else "end"
        lines.append(_row("td", [step, " ".join(top), " ".join(front), *rest]))
    return f"<table><thead>{lines[0]}</thead><tbody>{''.join(lines[1:])}</tbody></table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
