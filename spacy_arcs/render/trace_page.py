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
    """Yield the parts of one HTML file. A trace is read only when its part is asked for."""
    return document("Parser steps", map(_figure, traces), script_name="trace.js")


def _figure(trace: Trace) -> str:
    words = [Word(form) for form in trace.words]
    for step in trace.steps:
        if arc := step.arc:
            words[arc.dependent] = words[arc.dependent]._replace(head=arc.head, label=arc.label)
    diagram = Diagram(words)
    direction = diagram.direction()
    facts = [fact for fact in (trace.system, trace.note) if fact]
    data = json.dumps(
        {"words": [*trace.words], "states": _states(trace)},
        ensure_ascii=False,
        separators=(",", ":"),
    )
    return (
        f'<figure class="trace {direction}" tabindex="0" data-trace="{escape(data)}">'
        f"{caption(' '.join(trace.words), facts, direction)}"
        f'{_CONTROLS}<div class="state" dir="{direction}"><h2>Stack</h2><h2>Buffer</h2>'
        '<ol class="stack"></ol><ol class="buffer"></ol></div>'
        '<div class="choice"><strong class="action"></strong><span class="moves"></span></div>'
        f"{scroller(diagram.to_svg(), direction)}"
        f'<div class="steps">{_step_rows(trace)}</div></figure>\n'
    )


def _states(trace: Trace) -> list[dict[str, Any]]:
    """Describe the state before each step, and at the end, by how it differs from the last.

    Whole stacks and buffers would grow as the square of the length. The buffer is reversed, so
    that it too changes at its end.
    """
    stacks = [step.stack for step in trace.steps]
    buffers = [step.buffer[::-1] for step in trace.steps]
    states: list[dict[str, Any]] = [
        {"changes": [stack_change, buffer_change]}
        for stack_change, buffer_change in zip(_changes(stacks), _changes(buffers), strict=True)
    ]
    for state, step in zip(states, trace.steps, strict=False):
        state["move"] = step.move
        state["action"] = step.action
        state["chances"] = {move: round(p, 3) for move, p in step.probabilities.items()}
        if step.arc:
            state["word"] = step.arc.dependent
    return states


def _changes(piles: Sequence[Sequence[int]]) -> list[list[int]]:
    """Follow a stack or a buffer from nothing to the end, when only the root can be left in it."""
    last = [ROOT] if ROOT in piles[0] else []
    return [_change(before, after) for before, after in pairwise([[], *piles, last])]


def _change(before: Sequence[int], after: Sequence[int]) -> list[int]:
    """Return how many words stay, followed by those that are put on top of them.

    From [4, 5, 6] to [4, 6], one word stays and 6 is put on it, which is written [1, 6].
    """
    differences = (i for i, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    kept = next(differences, min(len(before), len(after)))
    return [kept, *after[kept:]]


def _step_rows(trace: Trace) -> str:
    # Isolates keep right-to-left words from changing places. Plain spaces are left between words.
    names = ["\u2068" + word.replace(" ", "\xa0") + "\u2069" for word in trace.words]
    heading, *rows = replace(trace, words=names).table()
    lines = [_row("th", ["step", *heading])]
    for number, (stack, buffer, *rest) in enumerate(rows, 1):
        top = stack.rsplit(" ", _WORDS_IN_CELL)
        front = buffer.split(" ", _WORDS_IN_CELL)
        if len(top) > _WORDS_IN_CELL:
            top[0] = "[…"
        if len(front) > _WORDS_IN_CELL:
            front[-1] = "…]"
        step = str(number) if number < len(rows) else "end"
        lines.append(_row("td", [step, " ".join(top), " ".join(front), *rest]))
    return f"<table><thead>{lines[0]}</thead><tbody>{''.join(lines[1:])}</tbody></table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    content = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)
    return f"<tr>{content}</tr>"
