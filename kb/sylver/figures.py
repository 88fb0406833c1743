"""The figure of a position: a grid of integers, marked named, eliminated, legal or winning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kb.core.arithmetic import is_prime
from kb.core.budget import tick
from kb.core.errors import BadInput, OverBudget
from kb.drawing.picture import PHONE_WIDTH, Key, Picture
from kb.drawing.shapes import Box, Circle, Group, Shape, Text, nowhere, segment
from kb.sylver import frobenius, gaps
from kb.sylver.answer import Answer
from kb.text.flags import whole_number
from kb.text.messages import counted, short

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


def lay_out(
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
        if n in wins or (not named and n >= 5 and is_prime(n)):  # by Hutchings's Theorem
            return "winning"
        is_beyond = answer.open_above is not None and n > answer.open_above
        return "open" if n in doubtful or is_beyond else "legal"

    return Grid(first, columns, tuple(map(mark, numbers)), t is None or t > numbers[-1])


def around_wins(answer: Answer, columns: int | None = None) -> list[Grid]:
    """The grids to print: one for a small position, or else the first rows and those near a win.

    The grids share their columns, and rows are left out between them.
    """
    whole, wins = lay_out(answer, columns=columns), sorted(answer.winning_moves)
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
        lay_out(answer, start * width + 1, (stop - start) * width, width)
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


_SIDE, _GAP, _ELISION, _DIGITS = 40, 2, 26, 16
_MOST_COLUMNS, _MOST_NUMBERS = 60, 2_000

_MEANINGS: dict[Mark, str] = {
    "winning": "wins",
    "legal": "legal",
    "open": "legal, and still open",
    "named": "named",
    "eliminated": "eliminated",
}


def figure(answer: Answer, given: Mapping[str, str]) -> Picture:
    """Draw the numbers from `first` to `last` if either is given, or else those around the wins."""
    if answer.generators is None:
        raise OverBudget(f"the position cannot be drawn: {answer.basis.detail}")
    columns = whole_number(given, "columns", 0, _MOST_COLUMNS) or None
    first, last = (whole_number(given, name, 0, FURTHEST) for name in ("first", "last"))
    if not (first or last):
        return _picture(answer, around_wins(answer, columns), nowhere, elisions=True)
    first = first or 1
    if last and not first <= last < first + _MOST_NUMBERS:
        raise BadInput(f"last must be from {first} to {first + _MOST_NUMBERS - 1}, not {last}")
    grid = lay_out(answer, first, last and last - first + 1, columns)
    return _picture(answer, [grid], nowhere, elisions=True)


def board(answer: Answer, first: int) -> list[Grid]:
    """The grids of a page: the one from `first`, and under the first one those near later wins."""
    grid = lay_out(answer, first)
    beyond = [win for win in answer.winning_moves if grid.last < win <= FURTHEST]
    if first > 1 or not beyond or "winning" in grid.marks:
        return [grid]
    width = grid.columns
    start = max((beyond[0] - 1) // width - 1, grid.last // width) * width + 1
    return [grid, lay_out(answer, start, 3 * width, width)]


def with_ledger(grid: Grid, statuses: Mapping[int, str]) -> Grid:
    """The grid, with each legal move that a ledger lists marked as that says."""
    marks: dict[str, Mark] = {"wins": "winning", "open": "open", "loses": "legal"}
    numbered = enumerate(grid.marks, grid.first)
    return replace(grid, marks=tuple(marks.get(statuses.get(n, ""), mark) for n, mark in numbered))


def playable(answer: Answer, grids: Sequence[Grid], address_of: Callable[[int], object]) -> Picture:
    """Draw grids for a page, with each legal move linked. A phone gets shorter rows."""
    picture = _picture(answer, grids, address_of, len(grids) > 1)
    if picture.width <= PHONE_WIDTH:
        return picture
    most = PHONE_WIDTH // _width(grids[-1])
    # With a divisor of the width, the eliminated numbers still form a pattern.
    columns = next((n for n in range(most, most // 2, -1) if grids[0].columns % n == 0), most)
    narrow = [replace(grid, columns=columns) for grid in grids]
    return replace(picture, narrow=_picture(answer, narrow, address_of, len(grids) > 1))


def _width(grid: Grid) -> int:
    return max(_SIDE, 7 + 11 * len(str(grid.last)))


def _picture(
    answer: Answer,
    grids: Sequence[Grid],
    address_of: Callable[[int], object],
    elisions: bool = False,
) -> Picture:
    """Draw grids one under another. With `elisions`, dots stand for the rows left out."""
    width, columns, label = _width(grids[-1]), grids[0].columns, short(answer.position)
    shapes: list[Shape] = []
    y = 0
    for grid in grids:
        if elisions and grid.first > 1:
            shapes += _dots(columns * width / 2, y)
            y += _ELISION
        for place, mark in enumerate(grid.marks):
            n, (row, column) = grid.first + place, divmod(place, columns)
            drawn = _cell(mark, str(n), column * width, y + row * _SIDE, width)
            if mark in ("named", "eliminated"):
                shapes.append(Group(drawn, f"{n} is {_MEANINGS[mark]}"))
            else:
                note = {"winning": ", which wins", "open": ", which is open"}.get(mark, "")
                shapes.append(Group(drawn, f"Name {n}{note}", address_of(n)))
        y += -(-len(grid.marks) // columns) * _SIDE
    if elisions and grids[-1].goes_on:
        shapes += _dots(columns * width / 2, y)
        y += _ELISION
    ranges = ", ".join(f"{grid.first} to {grid.last}" for grid in grids)
    marks = {mark for grid in grids for mark in grid.marks}
    legend = [Key(_cell(mark, "n"), _MEANINGS[mark]) for mark in _MEANINGS if mark in marks]
    title = f"The numbers {ranges} in the position {label}"
    notes = _notes(answer, grids)
    return Picture(f"sylver-{label}", title, columns * width, y, shapes, legend, notes)


def _notes(answer: Answer, grids: Sequence[Grid]) -> list[str]:
    """What the grid alone does not say, and a reader might wrongly assume."""
    notes = []
    drawn = sum(grid.marks.count("winning") for grid in grids)
    if (left_out := len(answer.winning_moves) - drawn) > 0:
        notes.append(f"These rows leave out {counted(left_out, 'winning move')}.")
    if answer.winning_moves_complete:
        notes.append(f"{'No other' if answer.winning_moves else 'No'} move wins.")
    elif answer.outcome is None and answer.open_moves is not None:
        notes.append("Every legal move that is not marked as open loses.")
    else:
        notes.append("A legal move that is not ringed may still win.")
    if cited := answer.basis.assumes:
        notes.append(f"This rests on published results for {short(', '.join(cited), 200)}.")
    return notes


def _dots(x: float, y: float) -> list[Shape]:
    return [Circle(x, y + _ELISION / 2 + step, 1.4, fill="ink") for step in (-6, 0, 6)]


def _cell(mark: Mark, digits: str, x: float = 0, y: float = 0, width: float = _SIDE) -> list[Shape]:
    """The shapes of one cell. Each mark has an outline of its own, so it needs no colour."""
    frame = Box(x + _GAP, y + _GAP, width - 2 * _GAP, _SIDE - 2 * _GAP, radius=4)
    centre, middle = x + width / 2, y + _SIDE / 2
    number = Text(centre, middle, digits, _DIGITS)
    match mark:
        case "named":
            return [replace(frame, fill="ink"), replace(number, fill="paper")]
        case "eliminated":
            reach = 3 + 4 * len(digits)
            return [
                replace(frame, fill="wash"),
                replace(number, fill="faint"),
                segment(centre - reach, middle + 5, centre + reach, middle - 5),
            ]
        case "winning":
            ring = replace(frame, radius=_SIDE / 2 - _GAP, fill="N-wash", stroke="N", weight=2.5)
            return [ring, replace(number, fill="N", bold=True)]
        case "open":
            return [replace(frame, fill="P-wash", stroke="P", weight=1.5, dashed=True), number]
        case "legal":
            return [replace(frame, fill="paper", stroke="faint"), number]
