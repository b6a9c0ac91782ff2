"""A plot of the dev scores over a training run, as SVG."""

import math
from typing import Any

# Each score has a name, a colour and a drop for its label. The labels sit above and below the
# lines' ends, since LAS never exceeds UAS.
_SERIES = {"dep_uas": ("UAS", "#0072b2", -3), "dep_las": ("LAS", "#d55e00", 12)}
_WIDTH, _HEIGHT = 640, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 540, 40, 340


def plot_learning_curve(history: list[dict[str, Any]]) -> str:
    """Plot UAS and LAS against the step, from the entries of a run's history.json."""
    # Step 0 is an untrained model, whose score would squash the rest against the top.
    points = [point for point in history if point["step"]] or history
    scores = [100 * point[key] for point in points for key in _SERIES]
    x_ticks = _ticks(0, points[-1]["step"])
    y_ticks = _ticks(min(scores), max(scores))

    def x(step: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * step / x_ticks[-1], 1)

    def y(score: float) -> float:
        share = (score - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)

    parts = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>',
        _text(_LEFT, 22, "Dev scores during training", "start"),
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 44, "Training step", "middle"),
        *(_text(x(tick), _BOTTOM + 20, f"{tick:,}", "middle") for tick in x_ticks),
    ]
    for tick in y_ticks:
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, y(tick) + 4, str(tick), "end"))
    for key, (name, colour, drop) in _SERIES.items():
        line = [(x(point["step"]), y(100 * point[key])) for point in points]
        coordinates = " ".join(f"{a},{b}" for a, b in line)
        parts.append(f'<polyline points="{coordinates}" fill="none" stroke="{colour}"/>')
        parts += [f'<circle cx="{a}" cy="{b}" r="3" fill="{colour}"/>' for a, b in line]
        label = f"{name} {100 * points[-1][key]:.2f}"
        end_x, end_y = line[-1]
        parts.append(_text(end_x + 8, end_y + drop, label, "start", colour))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _ticks(low: float, high: float) -> range:
    """Return at most nine round whole numbers that enclose the values.

    For 71.3 and 84.9 they are 70, 72 and so on to 86.
    """
    sizes = (factor * 10**power for power in range(12) for factor in (1, 2, 5))
    size = next(size for size in sizes if (high - low) / size <= 7)
    first = math.floor(low / size)
    return range(first * size, max(math.ceil(high / size), first + 1) * size + 1, size)


def _text(x: float, y: float, content: str, anchor: str, colour: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{content}</text>'
