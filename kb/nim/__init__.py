"""Nim and Notakto: sums of heaps, and sums of tic-tac-toe boards on which both players mark X.

>>> solve_nim("2 3", play="misere").winning_moves
((2, 2),)
>>> answer = solve_notakto(".../.../...")
>>> answer.monoid_value, answer.winning_moves
('c', (('....X....',),))
"""

from kb.nim.boards import Boards
from kb.nim.heaps import Heaps
from kb.nim.solve import NimAnswer, NotaktoAnswer, solve_nim, solve_notakto

__all__ = ["Boards", "Heaps", "NimAnswer", "NotaktoAnswer", "solve_nim", "solve_notakto"]
