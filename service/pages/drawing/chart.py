"""A chart of two columns: points if both hold numbers, and bars if the second does."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from kb.text.messages import short
from service.pages.cells import Result
from service.pages.drawing.svg import Picture, Shape, box, circle, line, path, text, titled

MOST_POINTS, MOST_BARS = 2_000, 60
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 560, 300, 76, 32, 30, 46
_BAR = 24
_GREATEST = 1e150


@dataclass(frozen=True)
class Chart:
    """A result's picture, on a linear or a logarithmic scale.

    `other_scale` is the scale that the values could also be shown on, if any.
    """

    picture: Picture
    scale: str
    other_scale: str | None


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    stretch: Callable[[float], float]

    def share(self, value: float) -> float:
        low, high = self.stretch(self.ticks[0]), self.stretch(self.ticks[-1])
        return (self.stretch(value) - low) / (high - low)


def chart(result: Result, scale: str | None = None) -> Chart | None:
    """The chart of a result, or None if it has none.

    Values that span more than three powers of ten get a logarithmic scale by default.
    """
    if len(result.columns) != 2 or not result.numeric[1]:
        return None
    rows = [(x, y) for x, y in result.rows if y is not None]
    as_points = result.numeric[0] and all(x is not None for x, _ in rows)
    if not 2 <= len(rows) <= (MOST_POINTS if as_points else MOST_BARS):
        return None
    ys, xs = [float(y) for _, y in rows], [float(x) for x, _ in rows] if as_points else []
    if any(value and not 1 / _GREATEST < abs(value) < _GREATEST for value in (*xs, *ys)):
        return None
    may_be_log = as_points and min(ys) > 0
    is_log = may_be_log and (scale == "log" if scale else max(ys) > 1000 * min(ys))
    axis = _logarithmic(ys) if is_log else _linear([0, *ys])
    names = [short(name, 40) for name in result.columns]
    title = f"{names[1]} by {names[0]}" + ", for the rows shown" * result.truncated
    notes = [f"{short('null' if x is None else x, 40)}: {short(y, 40)}" for x, y in rows]
    if as_points:
        shapes, height = _points(xs, ys, axis, notes), _HEIGHT
        heading = names[1] + " (logarithmic)" * is_log
        shapes.append(text(2, 9, heading, size=14, anchor="start"))
        shapes.append(text((_LEFT + _WIDTH - _RIGHT) / 2, _HEIGHT - 10, names[0], size=14))
    else:
        shapes, height = _bars(rows, ys, axis, notes), _TOP + _BAR * len(rows)
        shapes.append(text(2, 9, title, size=14, anchor="start"))
    other = ("linear" if is_log else "log") if may_be_log else None
    return Chart(
        Picture("chart", title, _WIDTH, height, shapes), "log" if is_log else "linear", other
    )


def _points(xs: list[float], ys: list[float], up: _Axis, notes: list[str]) -> list[Shape]:
    across, floor = _linear(xs), _HEIGHT - _BOTTOM

    def x_of(value: float) -> float:
        return _LEFT + across.share(value) * (_WIDTH - _LEFT - _RIGHT)

    def y_of(value: float) -> float:
        return floor - up.share(value) * (floor - _TOP)

    shapes = []
    for tick in up.ticks:
        shapes.append(line(_LEFT, y_of(tick), _WIDTH - _RIGHT, y_of(tick), stroke="rule"))
        shapes.append(
            text(_LEFT - 8, y_of(tick), _figure(tick), size=13, fill="faint", anchor="end")
        )
    for tick in across.ticks:
        shapes.append(line(x_of(tick), floor, x_of(tick), floor + 4))
        shapes.append(text(x_of(tick), floor + 14, _figure(tick), size=13, fill="faint"))
    shapes.append(line(_LEFT, floor, _WIDTH - _RIGHT, floor))
    points = [(x_of(x), y_of(y)) for x, y in zip(xs, ys, strict=True)]
    if all(a < b for a, b in pairwise(xs)):
        outline = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
        shapes.append(path(outline, stroke="accent", stroke_width=1.5))
    radius = 3.5 if len(points) <= 100 else 2
    for point, note in zip(points, notes, strict=True):
        shapes.append(titled(note, circle(*point, radius, fill="accent")))
    return shapes


def _bars(
    rows: list[tuple[object, object]], ys: list[float], axis: _Axis, notes: list[str]
) -> list[Shape]:
    names = [short("null" if x is None else x, 24) for x, _ in rows]
    left = 16 + 8.5 * max(map(len, names))
    room = _WIDTH - left - 90
    shapes = []
    for place, (name, value, note) in enumerate(zip(names, ys, notes, strict=True)):
        y = _TOP + _BAR * (place + 0.5)
        start, end = sorted(left + room * axis.share(each) for each in (0, value))
        shapes.append(text(left - 8, y, name, size=14, anchor="end"))
        shapes.append(titled(note, box(start, y - 8, max(end - start, 1), 16, rx=2, fill="accent")))
        figure = short(rows[place][1], 11)
        shapes.append(text(end + 6, y, figure, size=13, fill="faint", anchor="start"))
    return shapes


def _linear(values: list[float]) -> _Axis:
    """An axis with round ticks that span the values.

    >>> _linear([3, 26]).ticks
    [0, 5, 10, 15, 20, 25, 30]
    """
    low, high = min(values), max(values)
    span = max(high - low, abs(high) * 1e-5) or 1
    unit = 10 ** math.floor(math.log10(span / 6))
    step = next(unit * k for k in (1, 2, 5, 10, 20) if span / (unit * k) <= 6)
    if all(value == int(value) for value in values):
        step = max(step, 1)
    first = math.floor(low / step)
    return _Axis(
        [k * step for k in range(first, max(math.ceil(high / step), first + 1) + 1)], float
    )


def _logarithmic(values: list[float]) -> _Axis:
    low = math.floor(math.log10(min(values)))
    high = max(math.ceil(math.log10(max(values))), low + 1)
    step = -(-(high - low) // 8)
    return _Axis([10.0**k for k in range(low, high + step, step)], math.log10)


def _figure(value: float) -> str:
    return f"{int(value):,}" if value == int(value) and abs(value) < 1e7 else f"{value:.7g}"
