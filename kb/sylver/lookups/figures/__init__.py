"""The figure of a position: `layout` marks the numbers, and `drawing` gives them shapes.

`notebook` shows them in Jupyter.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.subject import FigureKind, Parameter

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.sylver.answer import Answer


def _grid(answer: Answer, given: Mapping[str, str]) -> Picture:
    from kb.sylver.lookups.figures import drawing

    return drawing.figure(answer, given)


_OPTIONS = (
    Parameter("first", "the least number to draw", "61"),
    Parameter("last", "the greatest number to draw, with the rest of its row", "120"),
    Parameter("columns", "the numbers in a row", "8"),
    Parameter("citations", "use no published result", "false"),
    Parameter("book", "use none of the proved results that ship", "false"),
)
FIGURES = (FigureKind("grid", _grid, _OPTIONS),)
