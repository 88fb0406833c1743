"""A picture: shapes with a title and a legend."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kb.drawing import svg
from kb.drawing.dot import Graph
from kb.drawing.shapes import Group, Shape, Text

# Up to this width a picture's text can be read on a phone, which shows 358 pixels.
PHONE_WIDTH = 480

_MARGIN, _NARROWEST_LEGEND = 4, 470
_LEGEND_SIZE, _LETTER, _LINE = 13, 6.5, 18


class Key(NamedTuple):
    """An entry of a legend: a sample drawn in a square of side `size`, and what it means.

    In a file the square is drawn with the side `shown`. `latex` is the meaning in math mode.
    """

    shapes: Sequence[Shape]
    meaning: str
    size: int = 40
    shown: int = 26
    latex: str | None = None

    def swatch(self) -> str:
        """The sample as SVG, for the legend of a page."""
        attributes = {"class": "swatch", "aria-hidden": "true"}
        return svg.inline(self.shapes, self.size, self.size, attributes)


@dataclass(frozen=True)
class Picture:
    """A whole picture.

    `stem` names its file, and `title` says what it shows to those who cannot see it. `notes` are
    sentences that end the legend. `graph` is the same thing as a graph, if it is one, and
    `narrow` is the same thing for a phone, if this is too wide. `compact` is the same thing for
    TikZ, if a page would shrink this one past reading.
    """

    stem: str
    title: str
    width: float
    height: float
    shapes: Sequence[Shape]
    legend: Sequence[Key] = ()
    notes: Sequence[str] = ()
    graph: Graph | None = None
    narrow: Picture | None = None
    compact: Picture | None = None

    def __html__(self) -> str:
        """The picture on a page. The style sheet chooses between it and the narrow one."""
        versions = {"roomy": self, "narrow": self.narrow} if self.narrow else {"only": self}
        return "".join(
            svg.inline(
                each.shapes,
                each.width,
                each.height,
                {"class": name, "role": "group", "aria-label": self.title},
            )
            for name, each in versions.items()
        )

    def framed(self, legend: bool) -> Picture:
        """The picture with a margin, and with its legend drawn under it if that is wanted."""
        room = max(self.width, _NARROWEST_LEGEND)
        drawn, width, height = _legend(self.legend, self.notes, room) if legend else ([], 0, 0)
        whole, gap = max(width, self.width), 14 * bool(drawn)
        shapes = [
            Group(self.shapes, offset=(_MARGIN + (whole - self.width) / 2, _MARGIN)),
            Group(drawn, offset=(_MARGIN + (whole - width) / 2, _MARGIN + self.height + gap)),
        ]
        size = round(whole) + 2 * _MARGIN, round(self.height + gap + height) + 2 * _MARGIN
        return replace(self, width=size[0], height=size[1], shapes=shapes)


def _legend(
    keys: Sequence[Key], notes: Sequence[str], room: float
) -> tuple[list[Shape], float, float]:
    """The keys in rows and then the notes, with the width and the height that they take."""
    shapes: list[Shape] = []
    x = y = width = row = 0.0
    for key in keys:
        needed = key.shown + 6 + _LETTER * len(key.meaning)
        if x and x + needed > room:
            x, y = 0, y + row
        shapes.append(Group(key.shapes, offset=(x, y), scale=key.shown / key.size))
        middle = y + key.shown / 2
        shapes.append(
            Text(
                x + key.shown + 6,
                middle,
                key.meaning,
                _LEGEND_SIZE,
                anchor="start",
                latex=key.latex,
            )
        )
        x, width, row = x + needed + 16, max(width, x + needed), key.shown + 4
    y += row
    for note in notes:
        for line in textwrap.wrap(note, int(room / _LETTER), break_on_hyphens=False):
            shapes.append(Text(0, y + _LINE / 2, line, _LEGEND_SIZE, anchor="start"))
            y, width = y + _LINE, max(width, _LETTER * len(line))
    return shapes, width, y
