"""Clobber: Left moves an x onto an o beside, above or below it, and removes the o.

Right moves an o onto an x likewise. The positions of size n are the full boards of n squares, with
no more rows than columns.
"""

from collections.abc import Iterator
from itertools import product

from kb.rulesets.grids import least_image, regions, stride
from kb.rulesets.notation import read_board

EXAMPLE = "xox/ox."
DEAD_ENDING = True  # Either both players have a move, or neither has.


def left(board: str) -> Iterator[str]:
    return _captures(board, "x", "o")


def right(board: str) -> Iterator[str]:
    return _captures(board, "o", "x")


def _captures(board: str, own: str, other: str) -> Iterator[str]:
    step = stride(board)
    for i, mark in enumerate(board):
        if mark == own:
            for j in i - step, i - 1, i + 1, i + step:
                if 0 <= j < len(board) and board[j] == other:
                    after = list(board)
                    after[i], after[j] = ".", own
                    yield "".join(after)


def positions(squares: int) -> Iterator[str]:
    for rows in range(1, squares + 1):
        if squares % rows == 0 and rows * rows <= squares:
            lines = map("".join, product("xo", repeat=squares // rows))
            yield from map("/".join, product(lines, repeat=rows))


def parts(board: str) -> list[str]:
    return [group for group in regions(board, ".") if "x" in group and "o" in group]


normalize = least_image


def read(text: str) -> str:
    return read_board(text, ".xo", "clobber")


def longest_play(board: str) -> int:
    return board.count("x") + board.count("o")
