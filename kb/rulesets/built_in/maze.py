"""Maze, as assumed here: a token stands on the top left square of a board with walls.

Left slides it any distance down its column, and Right any distance along its row, but not through a
wall. A square is L if it has a wall below, R if it has one on its right, and X for both. The size
of a board is its number of squares. These rules have not been compared with a published statement.
"""

from collections.abc import Iterator
from itertools import product

from kb.rulesets.notation import read_board, write_board

EXAMPLE = ".L./R../..."


def left(board: str) -> Iterator[str]:
    while "/" in board and board[0] in ".R":
        board = board.partition("/")[2]
        yield board


def right(board: str) -> Iterator[str]:
    rows = board.split("/")
    while len(rows[0]) > 1 and rows[0][0] in ".L":
        rows = [row[1:] for row in rows]
        yield "/".join(rows)


def positions(squares: int) -> Iterator[str]:
    """Yield every board of this size that has no wall on its edge."""
    for rows in range(1, squares + 1):
        if squares % rows == 0:
            inner = squares // rows - 1
            marks = ([".LRX"] * inner + [".L", "/"]) * (rows - 1) + [".R"] * inner + ["."]
            yield from map("".join, product(*marks))


def read(text: str) -> str:
    return read_board(text, ".LRX", "maze")


write = write_board


def longest_play(board: str) -> int:
    return board.count("/") + len(board.partition("/")[0]) - 1
