"""Shapes as a TikZ picture, which needs no library and fits the page of an article."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kb.drawing.shapes import (
    EXPONENT,
    Box,
    Circle,
    Curve,
    Group,
    Line,
    Painted,
    Point,
    Shape,
    Text,
    rgb,
)
from kb.text.latex import escaped

# In points. The class `article` has a text of 345 by 550, and a caption needs some of that.
_WIDEST, _TALLEST = 340, 500
_POINTS_A_PIXEL = 0.66
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def scale(width: float, height: float) -> float:
    """The points that a pixel becomes in a picture of this size."""
    return min(_POINTS_A_PIXEL, _WIDEST / width, _TALLEST / height)


def file(
    shapes: Iterable[Shape], width: float, height: float, comments: Iterable[str], colour: bool
) -> str:
    r"""A `tikzpicture` for `\input`, under some lines of comment."""
    writer = _Writer(set(), scale(width, height))
    body = list(writer.all(shapes))
    lines = [
        *(f"% {' '.join(each.split())}" for each in comments),
        r"% It needs \usepackage{tikz}.",
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line cap=round, line join=round,",
        r"  every node/.style={inner sep=0pt, outer sep=0pt,"
        r" font=\normalfont\fontsize{10}{12}\selectfont}]",
        *(
            rf"\definecolor{{kb-{n}}}{{HTML}}{{{rgb(n, colour).upper()}}}"
            for n in sorted(writer.used)
        ),
        rf"\useasboundingbox (0,0) rectangle {writer.at((width, height))};",
        *body,
        r"\end{tikzpicture}%",
    ]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class _Writer:
    """Writes shapes in points, and notes the colours `used`.

    It does the scaling itself, since TeX's arithmetic overflows at 16,384.
    """

    used: set[str]
    scale: float
    origin: Point = (0, 0)

    def at(self, point: Point) -> str:
        return "({:.2f},{:.2f})".format(*self._moved(point))

    def _moved(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def _length(self, pixels: float) -> str:
        return f"{pixels * self.scale:.2f}pt"

    def all(self, shapes: Iterable[Shape]) -> Iterator[str]:
        for shape in shapes:
            match shape:
                case Box(x, y, width, height, radius):
                    outline = f"{self.at((x, y))} rectangle {self.at((x + width, y + height))}"
                    corners = [f"rounded corners={self._length(radius)}"] * bool(radius)
                    yield self._path(outline, shape, *corners)
                case Circle(x, y, radius):
                    outline = f"{self.at((x, y))} circle[radius={self._length(radius)}]"
                    yield self._path(outline, shape)
                case Line(points):
                    corners = [*map(self.at, points), *["cycle"] * bool(shape.fill)]
                    yield self._path(" -- ".join(corners), shape)
                case Curve(start, (x, y), end):
                    # The cubic curve that is this quadratic one.
                    a, b = (self.at(((p + 2 * x) / 3, (q + 2 * y) / 3)) for p, q in (start, end))
                    outline = f"{self.at(start)} .. controls {a} and {b} .. {self.at(end)}"
                    yield self._path(outline, shape)
                case Text():
                    yield self._node(shape)
                case Group():
                    origin, factor = self._moved(shape.offset), self.scale * shape.scale
                    yield from replace(self, scale=factor, origin=origin).all(shape.shapes)

    def _colour(self, name: str) -> str:
        self.used.add(name)
        return f"kb-{name}"

    def _path(self, outline: str, paint: Painted, *more: str) -> str:
        options = [f"fill={self._colour(paint.fill)}"] if paint.fill else []
        if paint.stroke:
            options.append(f"draw={self._colour(paint.stroke)}")
            options.append(f"line width={self._length(paint.weight)}")
        if paint.dashed:
            options.append(f"dash pattern=on {self._length(3)} off {self._length(4)}")
        return rf"\path[{', '.join([*options, *more])}] {outline};"

    def _node(self, text: Text) -> str:
        if text.latex is not None:
            # TikZ misreads a \boldmath that is outside a group of its own.
            words = rf"{{\boldmath${text.latex}$}}" if text.bold else f"${text.latex}$"
        else:
            pieces = map(escaped, EXPONENT.split(text.words) if text.powers else [text.words])
            words = "".join(f"$^{{{p}}}$" if i % 2 else p for i, p in enumerate(pieces))
            words = r"\bfseries " * text.bold + words
        options = f"anchor={_ANCHORS[text.anchor]}, text={self._colour(text.fill)}"
        options += f", scale={text.size * self.scale / 10:.3f}"
        return rf"\node[{options}] at {self.at((text.x, text.baseline))} {{{words}}};"
