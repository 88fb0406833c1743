"""A form's figures: `layout` places the game tree and the strip, and `drawing` draws them.

`notebook` shows them in Jupyter.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.subject import FigureKind, Parameter

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.misere.answers import FormAnswer


def _tree(answer: FormAnswer, given: Mapping[str, str]) -> Picture:
    from kb.misere.lookups.figures import drawing

    return drawing.printed_tree(given.get("form") or answer.position or answer.form, given)


def _strip(answer: FormAnswer, given: Mapping[str, str]) -> Picture:
    from kb.misere.lookups.figures import drawing

    return drawing.strip(answer, answer.position or answer.form or "G")


_OPTIONS = (
    Parameter("levels", "the moves to follow down the tree; by default, as many as fit", "2"),
    Parameter("labels", "show only the outcome in each node", "false"),
)
FIGURES = (FigureKind("tree", _tree, _OPTIONS, needs_verdicts=False), FigureKind("strip", _strip))
