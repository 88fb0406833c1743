"""Nim and Notakto: sums of heaps, and sums of tic-tac-toe boards on which both players mark X.

>>> solve_nim("2 3", play="misere").winning_moves
((2, 2),)
>>> answer = solve_notakto(".../.../...")
>>> answer.monoid_value, answer.winning_moves
('c', (('....X....',),))
"""

from typing import Any

from kb.nim.answers import NimAnswer, NotaktoAnswer
from kb.nim.boards import Boards
from kb.nim.heaps import Heaps
from kb.nim.solve import solve_nim, solve_notakto
from kb.text.display import MARKDOWN

__all__ = ["Boards", "Heaps", "NimAnswer", "NotaktoAnswer", "solve_nim", "solve_notakto"]


def _markdown(shown: Any) -> str:
    from kb.nim.lookups.figures.notebook import markdown

    return markdown(shown)


MARKDOWN[__name__] = _markdown
