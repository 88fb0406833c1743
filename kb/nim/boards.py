"""A position of X-only tic-tac-toe, whose misère version is Notakto: a sum of boards."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import xor

from kb.core.errors import BadInput
from kb.nim import forms, grid
from kb.nim.notation import Play, check_sizes, parse_boards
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
        """Make a position from boards, each 4, 9, 16 or 25 characters of X and `.`."""
        for number, board in enumerate(grids, 1):
            if not isinstance(board, str) or not re.fullmatch(grid.PATTERN, board):
                raise BadInput(f"board {number} is not 4, 9, 16 or 25 characters, each X or .")
        return cls(check_sizes(grids))

    @classmethod
    def parse(cls, text: str) -> Boards:
        """Read a position as people type it, such as `X../.X./...` or `2*.........`."""
        return cls(parse_boards(text))

    @property
    def label(self) -> str:
        """The boards, separated by spaces, or `{}` if there are none."""
        # Four boards of 2×2 with no slash would read as the rows of one.
        return " ".join(x if len(x) > 4 else grid.in_rows(x) for x in self.grids) or "{}"

    @property
    def is_standard(self) -> bool:
        """Whether every board is 3×3, so that the misère quotient solves the sum."""
        return all(len(board) == len(grid.EMPTY) for board in self.grids)

    @property
    def canonical(self) -> Boards:
        """The position as it is stored: each live board's greatest symmetry, greatest first."""
        live = [grid.canonical(board) for board in self.grids if not grid.is_dead(board)]
        return Boards(tuple(sorted(live, reverse=True)))

    @property
    def nim_value(self) -> int:
        """The nim-sum of the boards' nim-values, by the Sprague-Grundy theorem."""
        return reduce(xor, (forms.nim_values(board)[0] for board in self.grids), 0)

    @property
    def monoid_value(self) -> str | None:
        """The element of the misère quotient, by its published name, if all boards are 3×3."""
        return quotient().name(*self.grids) if self.is_standard else None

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
        if not 1 <= square <= len(before):
            raise BadInput(f"there is no such square; they are 1 to {len(before)}, row by row")
        if grid.is_dead(before):
            line = grid.LINE_NAMES[grid.side(before)]
            raise BadInput(f"board {board} has {line}, so it is out of play")
        if square not in grid.legal_squares(before):
            raise BadInput(f"square {square} of board {board} is already marked")
        return Boards((*self.grids[: board - 1], grid.mark(before, square), *self.grids[board:]))

    def winning_squares(self, play: Play) -> tuple[tuple[int, ...], ...]:
        """Return, for each board, the squares whose marking leaves a P-position."""
        if play == "misere" and not self.is_standard:
            found, trouble = forms.misere_wins(self.grids)
            if trouble:
                raise trouble
            return tuple(map(tuple, found))
        wins = self._normal_wins() if play == "normal" else self._misere_wins()
        return tuple(map(tuple, wins))

    def _normal_wins(self) -> Iterator[list[int]]:
        total = self.nim_value
        for board in self.grids:
            own, after = forms.nim_values(board)
            pairs = zip(grid.legal_squares(board), after, strict=True)
            yield [square for square, value in pairs if value == total ^ own]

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
