"""One tic-tac-toe board: its lines, its moves and its symmetries.

A board of side n is n² characters of X and `.`, row by row, and its squares are numbered from 1.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from math import isqrt

EMPTY = "." * 9
SIDES = range(2, 6)
LINE_NAMES = {2: "two in a row", 3: "three in a row", 4: "four in a row", 5: "five in a row"}
PATTERN = "|".join(f"[X.]{{{n * n}}}" for n in SIDES)
# A board of a larger side is solved only alone.
LARGEST_IN_A_SUM = 4

_REMEMBERED = 4096


def side(board: str) -> int:
    """Return the number of squares in a row."""
    return isqrt(len(board))


def rows(board: str) -> list[str]:
    """Return the rows, from the top."""
    return [board[first : first + side(board)] for first in range(0, len(board), side(board))]


def in_rows(board: str) -> str:
    """Write a board with a slash between its rows."""
    return "/".join(rows(board))


@cache
def lines(n: int) -> tuple[range, ...]:
    """Return the squares of each row, column and diagonal of a board of side n."""
    across = (range(first, first + n) for first in range(1, n * n, n))
    down = (range(first, n * n + 1, n) for first in range(1, n + 1))
    return *across, *down, range(1, n * n + 1, n + 1), range(n, n * n, n - 1)


def mask(squares: Iterable[int]) -> int:
    """Return some squares as bits, with square 1 the lowest."""
    return sum(1 << square - 1 for square in squares)


def marks(board: str) -> int:
    """Return the marked squares as bits."""
    return mask(square for square, content in enumerate(board, 1) if content == "X")


@lru_cache(_REMEMBERED)
def is_dead(board: str) -> bool:
    """Whether the board has a full line, which takes it out of play."""
    return bool(full_lines(board))


def full_lines(board: str) -> list[range]:
    """Return the squares of each full line."""
    return [line for line in lines(side(board)) if all(board[n - 1] == "X" for n in line)]


@lru_cache(_REMEMBERED)
def legal_squares(board: str) -> tuple[int, ...]:
    """Return the empty squares of a live board. A dead board has none."""
    return () if is_dead(board) else tuple(n for n, x in enumerate(board, 1) if x == ".")


def mark(board: str, square: int) -> str:
    """Return the board with an X on that square."""
    return board[: square - 1] + "X" + board[square:]


@lru_cache(_REMEMBERED)
def canonical(board: str) -> str:
    """Return the greatest string among the board's eight symmetries.

    >>> canonical(".......XX")
    'XX.......'
    """
    n, images = side(board), []
    for _ in range(4):
        transposed = [board[column::n] for column in range(n)]
        board = "".join(reversed(transposed))
        images += [board, "".join(transposed)]
    return max(images)


@cache
def options(board: str) -> tuple[str, ...]:
    """Return the boards that one move reaches from a 3×3 board, up to symmetry, greatest first."""
    reached = {canonical(mark(board, square)) for square in legal_squares(board)}
    return tuple(sorted(reached, reverse=True))


@cache
def all_boards() -> tuple[str, ...]:
    """Return every 3×3 board up to symmetry, greatest first, so that each follows its options."""
    return tuple(
        board for board in map("".join, product("X.", repeat=9)) if board == canonical(board)
    )


@cache
def live_boards() -> tuple[str, ...]:
    """Return the boards of `all_boards` that have no three in a row."""
    return tuple(board for board in all_boards() if not is_dead(board))


def numbered() -> tuple[dict[str, int], list[tuple[int, ...]]]:
    """Return a number for each board, and the options of each number, for a search over sums.

    Every dead board is 0, and the live ones count from 1 in the order of `live_boards`.
    """
    number = dict.fromkeys(all_boards(), 0) | {b: n for n, b in enumerate(live_boards(), 1)}
    moves = [tuple(sorted({number[each] for each in options(b)})) for b in live_boards()]
    return number, [(), *moves]
