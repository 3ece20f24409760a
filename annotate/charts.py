"""Line and bar charts as inline SVG.

The stylesheet colours them by class. Without it, as in the admin, presentation attributes stand in.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

Format = Callable[[float], str]

_CHARACTER = 7  # An ample width for one character of a label.
_LONGEST_LABEL = 22
_MOST_DOTS = 24
_TICK_PITCH = 4
_LABEL_GAP = 14
#: Legible on white and on black. Dashes tell lines apart where colour does not.
_COLOURS = ("#5b78e8", "#b87800", "#2a9660", "#9a62e0", "#1592a2", "#d95050")
_DASHES = ("none", "7 4", "2 3", "10 3 2 3", "4 4", "12 4")


@dataclass(frozen=True)
class Line:
    name: str
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Bars:
    """One value for each of a chart's labels; None leaves a gap."""

    name: str
    values: Sequence[float | None]


class Event(NamedTuple):
    """Something that happened at a place on the x axis. A `minor` one gives way to the others where they crowd."""

    x: float
    label: str
    detail: str
    minor: bool = False


class _Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)


def plain(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def line_chart(
    title: str,
    lines: Sequence[Line],
    *,
    x_format: Format = plain,
    y_format: Format = plain,
    x_label: str = "",
    from_zero: bool = True,
    events: Sequence[Event] = (),
    width: int = 640,
    height: int = 240,
) -> SafeString:
    """Lines over an x axis of whole numbers (steps, versions, days). Empty if there is no finite point.

    `title` is the chart's accessible name, and is not drawn.
    """
    lines = [Line(line.name, [(x, y) for x, y in line.points if math.isfinite(y)]) for line in lines]
    points = [point for line in lines for point in line.points]
    if not points:
        return SafeString("")
    xs, ys = zip(*points, strict=True)
    y_ticks = _ticks(min(0, *ys) if from_zero else min(ys), max(ys), whole=all(y == int(y) for y in ys))
    left = 12 + _CHARACTER * max(len(y_format(tick)) for tick in y_ticks)
    bottom = height - (42 if x_label else 26)
    xs += tuple(event.x for event in events)
    across = _Scale(min(xs), max(xs), left + 6, width - 28)
    top = (36 if len(lines) > 1 else 12) + (24 if events else 0)
    up = _Scale(y_ticks[0], y_ticks[-1], bottom, top)
    x_ticks = [tick for tick in _ticks(min(xs), max(xs), whole=True) if min(xs) <= tick <= max(xs)]
    series = _series([line.name for line in lines], left)
    for drawn, line in zip(series, lines, strict=True):
        drawn["path"] = " ".join(f"{across(x)},{up(y)}" for x, y in line.points)
        dotted = line.points if len(line.points) <= _MOST_DOTS else ()
        drawn["dots"] = [(across(x), up(y), f"{x_format(x)}: {y_format(y)}") for x, y in dotted]
    ends = [(line.name, line.points[0], line.points[-1]) for line in lines if line.points]
    context = {
        "summary": " ".join(
            f"{name}: from {y_format(y0)} at {x_format(x0)} to {y_format(y1)} at {x_format(x1)}."
            for name, (x0, y0), (x1, y1) in ends
        ),
        "x_ticks": [(across(tick), x_format(tick)) for tick in x_ticks],
        "y_ticks": [(up(tick), y_format(tick)) for tick in y_ticks],
        "x_label": x_label,
        "left": left,
        "bottom": bottom,
        "legend": len(lines) > 1,
        "top": top,
        "depth": bottom - top,
        "events": _placed(events, across, width),
    }
    return _render(
        "charts/event_chart.html" if events else "charts/line_chart.html", title, series, width, height, context
    )


def _placed(events: Sequence[Event], across: _Scale, width: int) -> list[dict[str, Any]]:
    """Each gets a tick, which those that fall together share. A line and a label go to as many as have room."""
    crowds: dict[tuple[bool, float], list[Event]] = defaultdict(list)
    for event in events:
        crowds[event.minor, across(event.x) // _TICK_PITCH].append(event)
    taken: list[tuple[float, float]] = []
    ticks = []
    for _, crowd in sorted(crowds.items(), key=lambda item: (item[0][0], -item[0][1])):
        last = crowd[-1]
        half = _CHARACTER * len(last.label) / 2
        middle = min(max(across(last.x), half), width - half)
        roomy = all(abs(middle - other) >= half + its_half + _LABEL_GAP for other, its_half in taken)
        if roomy:
            taken.append((middle, half))
        details = [each.detail for each in crowd]
        if len(details) > 3:
            details[1:-1] = [f"… {len(details) - 2:,} more …"]
        label = {"label": last.label, "middle": middle} if roomy else {}
        ticks.append({"x": across(last.x), "minor": last.minor, "detail": "\n".join(details), **label})
    return ticks[::-1]


def bar_chart(
    title: str, labels: Sequence[str], bars: Sequence[Bars], *, value_format: Format = plain, width: int = 640
) -> SafeString:
    """Horizontal bars from zero, grouped by label, each with its value written out. Empty if there is no value."""
    values = [value for each in bars for value in each.values if value is not None]
    if not values:
        return SafeString("")
    shown = [label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…" for label in labels]
    left = 12 + _CHARACTER * max(map(len, shown))
    length = _Scale(0, max(*values, 1e-9), 0, width - left - 16 - _CHARACTER * len(value_format(max(values))))
    # A series with no value takes no room. The others keep their colours, and the legend still names them.
    looks = zip(_series([each.name for each in bars], left), bars, strict=True)
    filled = [(drawn, each) for drawn, each in looks if any(value is not None for value in each.values)]
    top, pitch = (30 if len(bars) > 1 else 4), 16 * len(filled) + 10
    said = []
    for number, (drawn, each) in enumerate(filled):
        drawn["bars"] = []
        for row, (label, value) in enumerate(zip(labels, each.values, strict=True)):
            if value is not None:
                drawn["bars"].append((top + row * pitch + number * 16, length(max(value, 0)), value_format(value)))
                said.append(f"{label}, {each.name}: {value_format(value)}.")
    context = {
        "summary": " ".join(said),
        "labels": [(top + row * pitch + 8 * len(filled) - 1, label) for row, label in enumerate(shown)],
        "left": left,
        "legend": len(bars) > 1,
    }
    series = [drawn for drawn, _ in filled]
    return _render("charts/bar_chart.html", title, series, width, top + pitch * len(labels) - 6, context)


def _ticks(low: float, high: float, *, whole: bool) -> list[float]:
    """About five round numbers that enclose the range."""
    rough = ((high - low) or abs(high) or 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough), 1 if whole else 0)
    return [round(number * step, 12) for number in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _series(names: Sequence[str], left: int) -> list[dict[str, Any]]:
    """Each series' look, and its place in the legend."""
    series = []
    for number, name in enumerate(names):
        look = number % len(_COLOURS)
        series.append({"name": name, "number": look + 1, "colour": _COLOURS[look], "dash": _DASHES[look], "x": left})
        left += 48 + _CHARACTER * len(name)
    return series


def _render(
    template: str, title: str, series: list[dict[str, Any]], width: int, height: int, context: dict[str, Any]
) -> SafeString:
    return render_to_string(template, {"title": title, "series": series, "width": width, "height": height, **context})
