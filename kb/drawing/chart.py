"""The chart of two columns of a query's result: points if both hold numbers, and otherwise bars."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from kb.core.errors import BadInput, Error, TooLarge, quoted
from kb.drawing.picture import Picture
from kb.drawing.shapes import Box, Circle, Group, Line, Shape, Text, segment

MOST_POINTS, MOST_BARS = 2_000, 60
# With this width and size of text, a phone shows the text at 11 pixels or more.
_WIDTH, _SIZE, _LETTER = 460, 15, 8.4
_HEIGHT, _TOP, _BOTTOM, _BAR = 310, 34, 50, 24
_GREATEST = 1e150


class Column(NamedTuple):
    """A column of a result. If it `is_numeric`, `float` takes each value that is not None."""

    name: str
    values: Sequence[Any]
    is_numeric: bool


class Chart(NamedTuple):
    """A chart's picture and its scale. `has_scales` says that it could be linear or log."""

    picture: Picture
    scale: str
    has_scales: bool


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    stretch: Callable[[float], float]

    def share(self, value: float) -> float:
        low, high = self.stretch(self.ticks[0]), self.stretch(self.ticks[-1])
        return (self.stretch(value) - low) / (high - low)


def chart(across: Column, up: Column, scale: str | None = None, truncated: bool = False) -> Chart:
    """Draw one column against another, or raise an error that says why that cannot be done.

    Values that span more than three powers of ten get a logarithmic scale by default.
    """
    if scale and scale not in ("linear", "log"):
        raise BadInput(f"the scale is linear or log, not {quoted(scale)}")
    if not up.is_numeric:
        raise BadInput(f"the column {quoted(up.name)} does not hold numbers")
    rows = [(x, y) for x, y in zip(across.values, up.values, strict=True) if y is not None]
    as_points = across.is_numeric and all(x is not None for x, _ in rows)
    most, marks = (MOST_POINTS, "points") if as_points else (MOST_BARS, "bars")
    if len(rows) < 2:
        raise BadInput("a chart needs two rows that have a value")
    if len(rows) > most:
        raise TooLarge(f"a chart has at most {most:,} {marks}, and this would have {len(rows):,}")
    ys, xs = [float(y) for _, y in rows], [float(x) for x, _ in rows] if as_points else []
    if any(value and not 1 / _GREATEST < abs(value) < _GREATEST for value in (*xs, *ys)):
        raise TooLarge("a number is too large or too near to 0 for a chart")
    may_be_log = as_points and min(ys) > 0
    is_log = may_be_log and (scale == "log" if scale else max(ys) > 1000 * min(ys))
    axis = _logarithmic(ys) if is_log else _linear([0, *ys])
    title = f"{_word(up.name, 40)} by {_word(across.name, 40)}"
    title += ", for the rows shown" * truncated
    tips = [f"{_word(x, 60)}: {_word(y, 60)}" for x, y in rows]
    if as_points:
        shapes, height = _points(xs, ys, axis, tips), _HEIGHT
        heading = _word(up.name, 38) + " (logarithmic)" * is_log
        shapes.append(Text(_WIDTH / 2, _HEIGHT - 10, _word(across.name, 50), _SIZE))
    else:
        labels = [
            rounded(x) if across.is_numeric and x is not None else _word(x, 22) for x, _ in rows
        ]
        names = [Text(0, 0, each, _SIZE, anchor="end", powers=across.is_numeric) for each in labels]
        shapes = _bars(names, [y for _, y in rows], axis, tips)
        height, heading = (
            _TOP + _BAR * len(rows),
            f"{_word(up.name, 25)} by {_word(across.name, 25)}",
        )
    shapes.append(Text(2, 10, heading, _SIZE, anchor="start"))
    notes = ["The query has more rows than are drawn."] * truncated
    picture = Picture("chart", title, _WIDTH, height, shapes, notes=notes)
    return Chart(picture, "log" if is_log else "linear", may_be_log)


def _points(xs: list[float], ys: list[float], up: _Axis, tips: list[str]) -> list[Shape]:
    across, floor = _linear(xs), _HEIGHT - _BOTTOM
    x_labels, y_labels = _tick_labels(across), _tick_labels(up)
    widest = _LETTER * max(map(len, x_labels))
    left, right = max(12 + _LETTER * max(map(len, y_labels)), widest / 2), _WIDTH - widest / 2 - 2
    # Where the labels would touch, only some ticks get one.
    every = math.ceil((widest + 10) * (len(across.ticks) - 1) / (right - left))

    def x_of(value: float) -> float:
        return left + across.share(value) * (right - left)

    def y_of(value: float) -> float:
        return floor - up.share(value) * (floor - _TOP)

    shapes: list[Shape] = []
    for tick, label in zip(up.ticks, y_labels, strict=True):
        shapes.append(segment(left, y_of(tick), right, y_of(tick), "rule"))
        shapes.append(_number(left - 8, y_of(tick), label, "end"))
    shapes += (segment(x_of(tick), floor, x_of(tick), floor + 4) for tick in across.ticks)
    for tick, label in zip(across.ticks[::every], x_labels[::every], strict=True):
        shapes.append(_number(x_of(tick), floor + 17, label, "middle"))
    shapes.append(segment(left, floor, right, floor))
    points = [(x_of(x), y_of(y)) for x, y in zip(xs, ys, strict=True)]
    if all(a < b for a, b in pairwise(xs)):
        shapes.append(Line(points, stroke="accent", weight=1.5))
    radius = 3.5 if len(points) <= 100 else 2
    for point, tip in zip(points, tips, strict=True):
        shapes.append(Group([Circle(*point, radius, fill="accent")], tip))
    return shapes


def _bars(labels: list[Text], values: list[Any], axis: _Axis, tips: list[str]) -> list[Shape]:
    figures = [rounded(value) for value in values]
    left = 12 + _LETTER * max(len(each.words) for each in labels)
    room = _WIDTH - left - 10 - _LETTER * max(map(len, figures))
    shapes: list[Shape] = []
    for place, (label, value, tip) in enumerate(zip(labels, values, tips, strict=True)):
        y = _TOP + _BAR * (place + 0.5)
        start, end = sorted(left + room * axis.share(each) for each in (0, float(value)))
        shapes.append(replace(label, x=left - 8, y=y))
        shapes.append(Group([Box(start, y - 8, max(end - start, 1), 16, fill="accent")], tip))
        shapes.append(_number(end + 6, y, figures[place], "start"))
    return shapes


def _number(x: float, y: float, label: str, anchor: Literal["start", "middle", "end"]) -> Text:
    return Text(x, y, label, _SIZE, "faint", anchor, powers=True)


def _word(value: object, longest: int) -> str:
    """A value as text. A long one loses its end."""
    text = "null" if value is None else " ".join(str(value).split())
    text = text.lower() if isinstance(value, bool) else text
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


def rounded(value: Any, digits: int = 4) -> str:
    """A number to so many significant digits, but with its whole part in full if that is short.

    >>> [rounded(each) for each in (1 / 3, 1950428, -2.5, 2**70, 1e-9, 99999.99)]
    ['0.3333', '1,950,428', '−2.5', '1.181×10^21', '10^-9', '100,000']
    """
    exact = Decimal(str(value))
    if not exact or -4 <= exact.adjusted() < 9:
        places = max(digits - 1 - exact.adjusted(), 0)
        whole, _, fraction = f"{exact or 0:,.{places}f}".partition(".")
        return f"{whole}.{fraction.rstrip('0')}".rstrip(".").replace("-", "−")
    mantissa, _, exponent = f"{exact:.{digits - 1}e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".").replace("-", "−")
    return f"{mantissa}×".removeprefix("1×") + f"10^{int(exponent)}"


def _tick_labels(axis: _Axis) -> list[str]:
    """Return the labels of an axis's ticks.

    Ticks are round already, so the digits only shed the errors of floating point.
    """
    if axis.stretch is math.log10 and not 1e-4 <= axis.ticks[0] < axis.ticks[-1] <= 1e6:
        return [f"10^{round(math.log10(tick))}" for tick in axis.ticks]
    return [rounded(tick, 9) for tick in axis.ticks]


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


@dataclass
class Picker:
    """The form that chooses a chart: the columns on offer, those chosen, and the chart or error.

    `refusal` says why there is no chart, if one was tried.
    """

    columns: dict[str, Column]
    across: str
    up: str
    chart: Chart | None = None
    refusal: Error | None = None


def picker(
    columns: Sequence[Column],
    across: str | None,
    up: str | None,
    scale: str | None,
    truncated: bool,
) -> Picker | None:
    """Return the chart form for a result. A result of two columns is drawn by default."""
    numeric = [each.is_numeric for each in columns]
    if len(columns) < 2 or len(columns[0].values) < 2 or not any(numeric):
        return None
    named: dict[str, Column] = {}
    for place, each in enumerate(columns, 1):
        named[f"{each.name} (column {place})" if each.name in named else each.name] = each
    is_wanted = across or up or numeric[1:] == [True]
    up = up or next(name for name in reversed(named) if named[name].is_numeric)
    found = Picker(named, across or next(name for name in named if name != up), up)
    if is_wanted:
        try:
            found.chart = chart(_column(named, found.across), _column(named, up), scale, truncated)
        except Error as error:
            found.refusal = error
    return found


def _column(columns: Mapping[str, Column], name: str) -> Column:
    if name not in columns:
        raise BadInput(f"the result has no column {quoted(name)}")
    return columns[name]
