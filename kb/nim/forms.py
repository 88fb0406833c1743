"""Notakto on boards of any size that is solved, by play.

Boards of up to 4×4 are played as their misère canonical forms, of which there are few.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count

from kb.core.budget import CLOCK, budget, tick
from kb.core.errors import OverBudget
from kb.nim import grid
from kb.quotients.game import Game, Sum, add


@cache
@budget(math.inf, 0)
def board_forms(*sides: int) -> tuple[Game, dict[int, list[Sum]]]:
    """Return a game with the boards of some sides, and by side the form of each `grid.marks`.

    The components are in order of birthday. The game is shared, so play sums on a `copy`.

    >>> len(board_forms(4)[0].options)
    127
    """
    found, forms = Game(is_impartial=True), {}
    for n in sides:
        lines = [grid.mask(line) for line in grid.lines(n)]
        squares = [1 << place for place in range(n * n)]
        of: list[Sum] = [()] * (1 << n * n)
        for marks in reversed(range(len(of))):
            if 0 not in [line & ~marks for line in lines]:
                of[marks] = found.component([of[marks | x] for x in squares if not marks & x])
        forms[n] = of
    game, renumbered = found.only(found.by_birthday())
    return game, {n: [renumbered[each] for each in of] for n, of in forms.items()}


@cache
def _nim_values(n: int) -> dict[Sum, int]:
    """Return the nim-value of each form of side n, which Conway's simplification keeps."""
    values: dict[Sum, int] = {(): 0}
    for k, (options, _) in enumerate(board_forms(n)[0].options):
        reached = set(map(values.__getitem__, options))
        values[k,] = next(value for value in count() if value not in reached)
    return values


def _large(board: str, squares: Sequence[int]) -> list[int]:
    """Return the `retrograde` entries of a large board, and of it with each square marked."""
    tick()
    with CLOCK.paused():
        from kb.nim import retrograde

    table, marks = retrograde.entries(board), grid.marks(board)
    return [int(table[each]) for each in (marks, *(marks | grid.mask([n]) for n in squares))]


@lru_cache(4096)
def nim_values(board: str) -> tuple[int, list[int]]:
    """Return the nim-value of a board, and that after each of its legal squares is marked."""
    n, squares = grid.side(board), grid.legal_squares(board)
    if n > grid.LARGEST_IN_A_SUM:
        own, *after = (entry >> 1 for entry in _large(board, squares))
        return own, after
    forms, values, marks = board_forms(n)[1][n], _nim_values(n), grid.marks(board)
    return values[forms[marks]], [values[forms[marks | 1 << each - 1]] for each in squares]


def misere_wins(boards: Sequence[str]) -> tuple[list[list[int]], OverBudget | None]:
    """Return each board's winning squares in misère play, and what cut the search short, if any.

    Raises OverBudget if not even the outcome is found.
    """
    sides = sorted(set(map(grid.side, boards)))
    if sides[-1] > grid.LARGEST_IN_A_SUM:
        (board,) = boards
        entries = _large(board, squares := grid.legal_squares(board))[1:]
        return [[n for n, entry in zip(squares, entries, strict=True) if entry & 1]], None
    shared, by_side = board_forms(*sides)

    def form(board: str) -> Sum:
        return by_side[grid.side(board)][grid.marks(board)]

    game, forms = shared.copy(), list(map(form, boards))
    trouble: OverBudget | None = None
    found: dict[str, list[int]] = {board: [] for board in boards}
    for board in found if game.wins_first(add(*forms)) else ():
        others = add(*forms[: boards.index(board)], *forms[boards.index(board) + 1 :])
        for square in grid.legal_squares(board):
            after = add(others, form(grid.mark(board, square)))
            try:
                if (not trouble or game.is_known(after)) and not game.wins_first(after):
                    found[board].append(square)
            except OverBudget as error:
                trouble = error.with_traceback(None)
    if trouble and not any(found.values()):
        raise trouble
    return [found[board] for board in boards], trouble
