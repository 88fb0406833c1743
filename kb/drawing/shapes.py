"""The shapes that every picture is made of. Lengths are in CSS pixels, and y grows downwards."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]

# Each colour by name, as it is on the pages and in black and white.
_COLOURS = {
    "ink": ("1c2530", "000000"), "faint": ("5d6977", "444444"), "line": ("a9b3bf", "777777"),
    "rule": ("dfe3e8", "cccccc"), "paper": ("ffffff", "ffffff"), "wash": ("f3f5f7", "ececec"),
    "accent": ("1a5aa8", "000000"), "accent-wash": ("e0ecfb", "dddddd"),
    "N": ("17663a", "000000"), "N-wash": ("dff2e5", "ffffff"),
    "P": ("855400", "000000"), "P-wash": ("fbeecb", "ffffff"),
    "L": ("1a5aa8", "000000"), "L-wash": ("e0ecfb", "ffffff"),
    "R": ("a8292f", "000000"), "R-wash": ("fbe3e2", "ffffff"),
}  # fmt: skip

# Splitting a text by it puts the exponents in the odd places.
EXPONENT = re.compile(r"\^(-?[0-9]+)")


def rgb(name: str, colour: bool) -> str:
    """The six hexadecimal digits of a named colour, or of the grey that stands for it."""
    return _COLOURS[name][not colour]


@dataclass(frozen=True, kw_only=True)
class Painted:
    """The paint of a shape. `fill` and `stroke` name colours, and `weight` is the line's width."""

    fill: str | None = None
    stroke: str | None = None
    weight: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Box(Painted):
    """A rectangle, from its top left corner. `radius` rounds the corners."""

    x: float
    y: float
    width: float
    height: float
    radius: float = 0


@dataclass(frozen=True)
class Circle(Painted):
    """A circle, from its centre."""

    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Line(Painted):
    """Straight segments through some points. One that has a fill is a closed polygon."""

    points: Sequence[Point]


@dataclass(frozen=True)
class Curve(Painted):
    """A quadratic Bézier curve."""

    start: Point
    control: Point
    end: Point


@dataclass(frozen=True)
class Text:
    """One line of text, centred on y.

    With `powers`, `^2` in it is an exponent. `latex` is the same text for LaTeX's math mode.
    """

    x: float
    y: float
    words: str
    size: float = 14
    fill: str = "ink"
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False
    powers: bool = False
    latex: str | None = None

    @property
    def baseline(self) -> float:
        """The y coordinate of the text's baseline.

        Found by arithmetic, since not every converter knows SVG's `dominant-baseline`.
        """
        return self.y + 0.35 * self.size


@dataclass(frozen=True)
class Group:
    """Shapes that belong together. They are scaled, and then moved by `offset`.

    `title` is their tooltip, and on a page they are a link to `address`.
    """

    shapes: Sequence[Shape]
    title: str | None = None
    address: object | None = None
    offset: Point = (0, 0)
    scale: float = 1


Shape = Box | Circle | Line | Curve | Text | Group


def segment(
    x1: float, y1: float, x2: float, y2: float, stroke: str = "line", weight: float = 1
) -> Line:
    """A line between two points."""
    return Line([(x1, y1), (x2, y2)], stroke=stroke, weight=weight)


def nowhere(*_: object) -> None:
    """Return no address. It is the link of every move in a picture that is not on a page."""
