"""The figures of Nim and Notakto: `heaps` of stones and `boards`, also in a `notebook`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.subject import FigureKind, Parameter

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.nim.answers import NimAnswer, NotaktoAnswer


def _heaps(answer: NimAnswer, given: Mapping[str, str]) -> Picture:
    from kb.nim.lookups.figures import heaps

    return heaps.figure(answer)


def _boards(answer: NotaktoAnswer, given: Mapping[str, str]) -> Picture:
    from kb.nim.lookups.figures import boards

    return boards.figure(answer)


_OPTIONS = (Parameter("play", "normal or misere", "misere"),)
HEAPS = (FigureKind("heaps", _heaps, _OPTIONS),)
BOARDS = (FigureKind("boards", _boards, _OPTIONS),)
