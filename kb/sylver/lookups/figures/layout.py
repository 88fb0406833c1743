"""The layout of a position's figure: a grid of integers, marked as named, winning and so on."""

from dataclasses import dataclass
from typing import Literal

from kb.core.budget import tick
from kb.sylver.answer import Answer
from kb.sylver.semigroup import frobenius, gaps

Mark = Literal["named", "eliminated", "legal", "winning", "open"]

FURTHEST = 10**12
_MOST_CELLS, _ENDLESS_CELLS = 240, 72
_WIDEST, _USUAL_WIDTH = 20, 12
_SIEVED = 1 << 20
_MOST_PRINTED, _MOST_SURROUNDED = 120, 5
_LONG_NUMBER = 10_000  # from here on, a row holds fewer numbers


@dataclass(frozen=True)
class Grid:
    """A grid of consecutive integers, each with its mark.

    `marks` are those of first, first + 1, and so on. `goes_on` if legal moves may lie beyond.
    """

    first: int
    columns: int
    marks: tuple[Mark, ...]
    goes_on: bool

    @property
    def last(self) -> int:
        return self.first + len(self.marks) - 1

    @property
    def previous(self) -> int | None:
        return max(1, self.first - len(self.marks)) if self.first > 1 else None


def grid(
    answer: Answer, first: int = 1, count: int | None = None, columns: int | None = None
) -> Grid:
    """The grid that starts at `first`, for an answer that has its generators.

    It has `count` numbers, and those that fill the last row.

    Where it can be, the width is a multiple of the least number named. Then everything below an
    eliminated number is eliminated too.
    """
    named, t = answer.generators or (), answer.frobenius
    wins = set(answer.winning_moves)
    if t is not None:
        wanted = max(t + 1, *named)
    else:
        wanted = max([_ENDLESS_CELLS, *(n for n in (*named, *wins) if n <= _MOST_CELLS)])
    wanted = min(wanted, _MOST_CELLS)
    columns = columns or _columns(named[0] if named else _USUAL_WIDTH, wanted)
    numbers = range(first, first + -(-(count or wanted) // columns) * columns)
    legal = _legal(named, numbers)
    doubtful = {each.move for each in answer.open_moves or ()}

    def mark(n: int) -> Mark:
        if n not in legal:
            return "named" if n in named else "eliminated"
        if n in wins:
            return "winning"
        is_beyond = answer.open_above is not None and n > answer.open_above
        return "open" if n in doubtful or is_beyond else "legal"

    return Grid(first, columns, tuple(map(mark, numbers)), t is None or t > numbers[-1])


def around_wins(answer: Answer, columns: int | None = None) -> list[Grid]:
    """The grids to print: one for a small position, or else the first rows and those near a win.

    The grids share their columns, and rows are left out between them.
    """
    whole, wins = grid(answer, columns=columns), sorted(answer.winning_moves)
    is_short = len(whole.marks) <= _MOST_PRINTED or not whole.goes_on
    if is_short and max(wins, default=0) <= whole.last:
        return [whole]
    width, reach = whole.columns, 2 if len(wins) <= 2 else 1
    if not columns and max(wins, default=0) >= _LONG_NUMBER:
        least = min(answer.generators or (), default=_WIDEST)
        width = _columns(least, 0) if least <= _USUAL_WIDTH else _USUAL_WIDTH // 2
    rows = set(range(2 if wins else -(-_MOST_PRINTED // width)))
    for win in wins[:_MOST_SURROUNDED]:
        row = (win - 1) // width
        rows.update(range(max(row - reach, 0), row + reach + 1))
    rows |= {row + 1 for row in rows if row + 2 in rows}
    starts = sorted(row for row in rows if row - 1 not in rows)
    stops = sorted(row + 1 for row in rows if row + 1 not in rows)
    return [
        grid(answer, start * width + 1, (stop - start) * width, width)
        for start, stop in zip(starts, stops, strict=True)
    ]


def _columns(least: int, cells: int) -> int:
    if least > _WIDEST:
        return _USUAL_WIDTH
    widths = range(least, max(least, _USUAL_WIDTH) + 1, least)
    return next((width for width in widths if width >= 4 and width**2 >= cells), widths[-1])


def _legal(named: tuple[int, ...], numbers: range) -> set[int]:
    within = [n for n in named if n < numbers.stop]
    if numbers.stop > _SIEVED:
        return {n for n in numbers if not frobenius.is_sum(n, within)}
    mask = (1 << numbers.stop) - 2
    for n in within:
        tick()
        mask = gaps.play(mask, n)
    return {numbers.start + n for n in gaps.bits(mask >> numbers.start)}
