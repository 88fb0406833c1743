"""Heaps, boards or an answer in words: for a terminal and a notebook."""

from collections.abc import Iterator
from functools import partial

from kb.nim import grid
from kb.nim.boards import Boards
from kb.nim.heaps import Heaps
from kb.nim.solve import NimAnswer, NotaktoAnswer, solve_nim, solve_notakto
from kb.text.report import Facts, Math, Report, Sketch, basis_row, verdict

_BOARDS_IN_A_ROW = 6


def report(shown: Heaps | Boards | NimAnswer | NotaktoAnswer, math: Math) -> Report:
    """The report on an answer. A theorem gives one at once for a position, in the usual play."""
    if isinstance(shown, (Heaps, Boards)):
        shown = solve_nim(shown) if isinstance(shown, Heaps) else solve_notakto(shown)
    if isinstance(shown, NimAnswer):
        pairs = enumerate(zip(shown.heaps, shown.winning_sizes, strict=True), 1)
        wins = [f"heap {n}: from {size} to {left}" for n, (size, left) in pairs if left is not None]
        name, more, sketches = f"({','.join(map(str, shown.heaps))})", [], []
    else:
        wins = [
            f"board {n}: square {' or '.join(map(str, each.winning_squares))}"
            for n, each in enumerate(shown.components, 1)
            if each.winning_squares
        ]
        count, boards = len(shown.boards), " ".join(shown.boards)
        name = math(boards, "boards") if 1 <= count <= 3 else f"The sum of {count:,} boards"
        value = shown.monoid_value
        more = [("monoid value", math(value, "monoid_value"))] if value else []
        sketches = list(_sketches(shown))
    play = "misère" if shown.play == "misere" else "normal"
    none = "none" if shown.legal_move_count else "none: the game is over"
    first, *rest = wins or [none if shown.outcome else "unknown"]
    rows = [basis_row(shown.basis), ("winning moves", first), *(("", move) for move in rest)]
    facts = Facts([*rows, ("nim-value", shown.nim_value), *more])
    headline = f"{name} {verdict(shown.outcome, f' in {play} play')}"
    return Report([headline, facts, *sketches], partial(_draw, shown))


def _draw(answer: NimAnswer | NotaktoAnswer) -> object:
    from kb.nim import figures

    if isinstance(answer, NimAnswer):
        return figures.heaps_figure(answer)
    return figures.boards_figure(answer)


def _sketches(answer: NotaktoAnswer) -> Iterator[Sketch]:
    """Draw the boards side by side, with each winning square shown by its number."""
    columns = []
    for n, each in enumerate(answer.components, 1):
        cells = [str(at) if at in each.winning_squares else x for at, x in enumerate(each.board, 1)]
        side, width = grid.side(each.board), len(str(len(cells)))
        cells = [cell.rjust(width) for cell in cells]
        lines = (" ".join(cells[first : first + side]) for first in range(0, len(cells), side))
        column = [f"board {n}", *lines, "dead" if each.dead else each.monoid_value or ""]
        columns.append([cell.ljust(max(10, side * (width + 1) + 2)) for cell in column])
    for first in range(0, len(columns), _BOARDS_IN_A_ROW):
        shown = columns[first : first + _BOARDS_IN_A_ROW]
        height = max(map(len, shown))
        padded = (each + [" " * len(each[0])] * (height - len(each)) for each in shown)
        yield Sketch([list(row) for row in zip(*padded, strict=True)])
