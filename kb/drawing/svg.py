"""Shapes as SVG.

A shape carries its colours as attributes, so a file needs no style sheet. On a page it also has a
class for each, through which the page's style sheet applies the dark theme.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

from kb.drawing.shapes import EXPONENT, Box, Circle, Curve, Group, Line, Painted, Shape, Text, rgb

_FONT = "Helvetica, Arial, sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def inline(
    shapes: Iterable[Shape], width: float, height: float, attributes: Mapping[str, str]
) -> str:
    """An `svg` element for a page, with links."""
    return _root(width, height, attributes, _Writer(colour=True, on_page=True).all(shapes))


def file(shapes: Iterable[Shape], width: float, height: float, title: str, colour: bool) -> str:
    """A file that stands alone. It has a white ground, so that it reads in a dark viewer too."""
    drawn = _Writer(colour, on_page=False).all([Box(0, 0, width, height, fill="paper"), *shapes])
    root = _root(width, height, {"xmlns": "http://www.w3.org/2000/svg"}, _title(title) + drawn)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n'


def _root(width: float, height: float, attributes: Mapping[str, str], inside: str) -> str:
    size = {"width": width, "height": height, "viewBox": f"0 0 {width:g} {height:g}"}
    style = {"font-family": _FONT, "stroke-linecap": "round", "stroke-linejoin": "round"}
    return _element("svg", {**attributes, **size, **style}, inside)


@dataclass(frozen=True)
class _Writer:
    colour: bool
    on_page: bool

    def all(self, shapes: Iterable[Shape]) -> str:
        return "".join(map(self._one, shapes))

    def _one(self, shape: Shape) -> str:
        match shape:
            case Box(x, y, width, height, radius):
                place = {"x": x, "y": y, "width": width, "height": height, "rx": radius or None}
                return self._painted("rect", place, shape)
            case Circle(x, y, radius):
                return self._painted("circle", {"cx": x, "cy": y, "r": radius}, shape)
            case Line(points):
                outline = "L".join(f"{x:.1f} {y:.1f}" for x, y in points) + "z" * bool(shape.fill)
                return self._painted("path", {"d": f"M{outline}"}, shape)
            case Curve(start, control, end):
                outline = "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(
                    *start, *control, *end
                )
                return self._painted("path", {"d": outline}, shape)
            case Text():
                return self._text(shape)
            case Group():
                return self._group(shape)

    def _painted(self, tag: str, place: Mapping[str, object], paint: Painted) -> str:
        line = {
            "stroke-width": None if paint.weight == 1 else paint.weight,
            "stroke-dasharray": "3 4" if paint.dashed else None,
        }
        return _element(tag, {**place, **line, **self._colours(paint.fill, paint.stroke)})

    def _colours(self, fill: str | None, stroke: str | None) -> dict[str, str]:
        named = {role: name for role, name in (("fill", fill), ("stroke", stroke)) if name}
        written = {role: f"#{rgb(name, self.colour)}" for role, name in named.items()}
        if self.on_page:
            written["class"] = " ".join(f"{role}-{name}" for role, name in named.items())
        return {"fill": "none"} | written

    def _text(self, text: Text) -> str:
        attributes = {
            "x": text.x,
            "y": text.baseline,
            "font-size": text.size,
            "text-anchor": text.anchor,
            "font-weight": "bold" if text.bold else None,
        }
        inside, *rest = map(_escaped, EXPONENT.split(text.words) if text.powers else [text.words])
        rise = 0.35 * text.size
        for exponent, after in zip(rest[::2], rest[1::2], strict=True):
            inside += _element("tspan", {"dy": -rise, "font-size": 0.7 * text.size}, exponent)
            inside += _element("tspan", {"dy": rise}, after) if after else ""
        return _element("text", attributes | self._colours(text.fill, None), inside)

    def _group(self, group: Group) -> str:
        inside = (_title(group.title) if group.title else "") + self.all(group.shapes)
        attributes: dict[str, object] = {}
        if (group.offset, group.scale) != ((0, 0), 1):
            x, y = group.offset
            attributes["transform"] = f"translate({x:.1f} {y:.1f}) scale({group.scale:g})"
        if not self.on_page or group.address is None:
            return _element("g", attributes, inside)
        link = {"href": group.address, "aria-label": group.title, "rel": "nofollow"}
        return _element("a", attributes | link, inside)


def _title(title: str) -> str:
    return _element("title", {}, _escaped(title))


def _element(tag: str, attributes: Mapping[str, object], inside: str = "") -> str:
    written = "".join(
        f' {name}="{round(value, 1) if isinstance(value, (int, float)) else _escaped(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{inside}</{tag}>"


def _escaped(value: object) -> str:
    return escape(_NOT_XML.sub("\ufffd", str(value)))
