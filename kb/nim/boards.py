"""A position of X-only tic-tac-toe, whose misère version is Notakto: a sum of boards."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import xor

from kb.core.errors import BadInput
from kb.nim import grid
from kb.nim.notation import Play, parse_boards
from kb.nim.quotient import quotient
from kb.text.report import Displayed


@dataclass(frozen=True)
class Boards(Displayed):
    """A disjunctive sum of boards, in which a move marks one square of one live board.

    The boards keep the order given, dead ones included.

    >>> Boards.parse("2*.........").play(board=2, square=5).label
    '......... ....X....'
    """

    grids: tuple[str, ...]

    @classmethod
    def of(cls, *grids: str) -> Boards:
        """Make a position from boards, each nine characters of X and `.`."""
        for number, board in enumerate(grids, 1):
            if not isinstance(board, str) or not re.fullmatch("[X.]{9}", board):
                raise BadInput(f"board {number} is not nine characters, each X or .")
        return cls(grids)

    @classmethod
    def parse(cls, text: str) -> Boards:
        """Read a position as people type it, such as `X../.X./...` or `2*.........`."""
        return cls(parse_boards(text))

    @property
    def label(self) -> str:
        """The boards, separated by spaces, or `{}` if there are none."""
        return " ".join(self.grids) or "{}"

    @property
    def canonical(self) -> Boards:
        """The position as it is stored: each live board's greatest symmetry, greatest first."""
        live = [grid.canonical(board) for board in self.grids if not grid.is_dead(board)]
        return Boards(tuple(sorted(live, reverse=True)))

    @property
    def nim_value(self) -> int:
        """The nim-sum of the boards' nim-values, by the Sprague-Grundy theorem."""
        return reduce(xor, map(grid.nim_value, self.grids), 0)

    @property
    def monoid_value(self) -> str:
        """The position's element of the misère quotient, as Plambeck and Whitehead name it."""
        return quotient().name(*self.grids)

    def legal_moves(self) -> Iterator[tuple[int, int]]:
        """Yield each move as the numbers of a live board and an empty square, both from 1."""
        for number, board in enumerate(self.grids, 1):
            for square in grid.legal_squares(board):
                yield number, square

    def play(self, board: int, square: int) -> Boards:
        """Return the position after a square of a board is marked. Both count from 1."""
        if not 1 <= board <= len(self.grids):
            raise BadInput(f"there is no such board; they are numbered 1 to {len(self.grids)}")
        before = self.grids[board - 1]
        if square not in grid.SQUARES:
            raise BadInput("there is no such square; they are numbered 1 to 9, row by row")
        if grid.is_dead(before):
            raise BadInput(f"board {board} has three in a row, so it is out of play")
        if square not in grid.legal_squares(before):
            raise BadInput(f"square {square} of board {board} is already marked")
        return Boards((*self.grids[: board - 1], grid.mark(before, square), *self.grids[board:]))

    def winning_squares(self, play: Play) -> tuple[tuple[int, ...], ...]:
        """Return, for each board, the squares whose marking leaves a P-position."""
        wins = self._normal_wins() if play == "normal" else self._misere_wins()
        return tuple(map(tuple, wins))

    def _normal_wins(self) -> Iterator[list[int]]:
        total = self.nim_value
        for board in self.grids:
            others = total ^ grid.nim_value(board)
            squares = grid.legal_squares(board)
            yield [n for n in squares if grid.nim_value(grid.mark(board, n)) == others]

    def _misere_wins(self) -> Iterator[list[int]]:
        monoid = quotient().monoid
        values = list(map(monoid.value, self.grids))
        # A monoid has no division, so the others are multiplied afresh, once for each value.
        without = {}
        for value in set(values):
            place = values.index(value)
            without[value] = monoid.product(values[:place] + values[place + 1 :])
        for board, value in zip(self.grids, values, strict=True):
            times_others = monoid.table[without[value]]
            yield [
                square
                for square in grid.legal_squares(board)
                if times_others[monoid.value(grid.mark(board, square))] in monoid.p_elements
            ]
