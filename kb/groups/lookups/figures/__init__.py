"""A group's figures: `layout` places the structure diagram, and `drawing` draws both.

`notebook` shows them in Jupyter.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.subject import FigureKind, Parameter
from kb.text.flags import truth

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.groups.answers import GroupAnswer


def _structure(answer: GroupAnswer, given: Mapping[str, str]) -> Picture:
    from kb.groups.lookups import facts
    from kb.groups.lookups.figures import drawing

    game, merge = drawing.game_of(given), truth(given.get("merge"), "merge", default=True)
    return drawing.structure(facts.renamed(answer, answer.element_names), game, merge)


def _cayley(answer: GroupAnswer, given: Mapping[str, str]) -> Picture:
    from kb.groups.lookups import facts
    from kb.groups.lookups.figures import drawing

    return drawing.cayley(facts.renamed(answer, answer.element_names))


_OPTIONS = (
    Parameter("chosen", "the elements chosen so far", "r^2,e"),
    Parameter("table", "a Cayley table in CSV, in place of INPUT", "0,1\n1,0"),
    Parameter("convention", "gap to read Dn as GAP does, with order n", "geometric"),
)
_GAME = Parameter("game", "gen, the default, or dng", "dng")
_MERGE = Parameter("merge", "draw each class apart, even in a large diagram", "false")
FIGURES = (
    FigureKind("structure", _structure, (_GAME, _MERGE, *_OPTIONS), {"diagram": "true"}),
    FigureKind("cayley", _cayley, _OPTIONS),
)
